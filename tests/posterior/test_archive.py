import datetime
import decimal
import json
import pickle
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import dateutil.tz
import numpy as np
import pandas as pd
import pytest

import dpmath as dp
from tests.models.own import GammaExponential
from tests.posterior.examples import animals, from_labels

VERSION_1 = Path(__file__).with_name("version-1.dpmath")
INDEXES = {
    "range": pd.RangeIndex(5, 85, 2),
    "repeated integers": pd.Index([3, 1] * 20),
    "floats": pd.Index([0.1, np.nan] * 20),
    "infinities": pd.Index([np.inf, -np.inf] * 20),
    "open bands": pd.CategoricalIndex(pd.cut(np.arange(40), [-np.inf, 20, np.inf])),
    "text": pd.Index(["é", "東京"] * 20, name="place"),
    "mixed": pd.Index([1, "1"] * 20),
    "times": pd.date_range("2020-10-24 12:00", periods=40, freq="h", tz="Europe/London"),
    "working days": pd.bdate_range("2020", periods=40),
    "nanoseconds": pd.date_range("2020", periods=40, freq="ns"),
    "named offset": pd.date_range(
        "2020", periods=40, tz=datetime.timezone(datetime.timedelta(hours=9), "JST")
    ),
    "objects": pd.Index(
        [datetime.date(2020, 1, 1), datetime.datetime(2020, 1, 1, 3), datetime.time(4, 5), None] * 5
        + [(1, ("a", 2)), b"\xff", decimal.Decimal("0.10"), "2020-01-01"] * 5,
        name=("a", "b"),
    ),
    "one level": pd.MultiIndex.from_arrays([range(40)]),
    "dates": pd.Index([datetime.date(2020, 1, 1)] * 40),
    "durations": pd.to_timedelta(np.arange(40), "s"),
    "periods": pd.period_range("2020-01", periods=40, freq="M"),
    "intervals": pd.interval_range(0, 40),
    "categories": pd.CategoricalIndex(["b", "a"] * 20, categories=["b", "z", "a"], ordered=True),
    "levels": pd.MultiIndex.from_product([["a", "b"], range(20)], names=["site", None]),
}


def assert_same(loaded, post):
    for field in fields(post):
        ours, theirs = getattr(post, field.name), getattr(loaded, field.name)
        if isinstance(ours, np.ndarray):
            np.testing.assert_array_equal(theirs, ours, strict=True)
        elif isinstance(ours, dict):
            np.testing.assert_equal(theirs, ours)
        else:
            assert theirs == ours
    pd.testing.assert_frame_equal(loaded.to_frame(), post.to_frame())


def assert_strict_json(path):
    with zipfile.ZipFile(path) as archive:
        json.loads(archive.read("header.json"), parse_constant=pytest.fail)


def rewrite(source, target, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return target


@pytest.mark.parametrize("kind", INDEXES)
def test_everything_comes_back(kind, tmp_path):
    post = animals(INDEXES[kind])[1]
    post.save(tmp_path / "fit")
    assert_same(dp.load(str(tmp_path / "fit")), post)
    assert [path.name for path in tmp_path.iterdir()] == ["fit"]
    assert_strict_json(tmp_path / "fit")


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan])
def test_floats_that_json_lacks_come_back_from_a_strict_header(value, tmp_path):
    post = animals(pd.Index([("a", value)] * 40, tupleize_cols=False))[1]
    coat, *others = post.schema.columns
    schema = replace(post.schema, columns=(replace(coat, levels=(value, "inf")), *others))
    replace(post, best_log_score=value, schema=schema).save(tmp_path / "fit")
    assert_strict_json(tmp_path / "fit")
    loaded = dp.load(tmp_path / "fit")
    found = loaded.best_log_score, loaded.schema.index[0], loaded.schema.columns[0].levels
    assert repr(found) == repr((value, ("a", value), (value, "inf")))


@pytest.mark.parametrize("version", [1, 2])
def test_stored_files_with_infinities_open_whole(version):
    post = dp.load(VERSION_1.with_name(f"version-{version}-infinite.dpmath"))
    index = post.to_frame().index
    assert post.best_log_score == -np.inf
    assert index[0] == (pd.Interval(-np.inf, 20), np.inf) and index[39] == (pd.Interval(20, np.inf), 1.5)
    assert index.names[0] == "band" and np.isnan(index.names[1])
    assert post.summary().means[:, 0] == pytest.approx([4000, 5500], abs=100)


@pytest.mark.parametrize(
    "zone", [dateutil.tz.gettz("Europe/London"), dateutil.tz.tzutc(), dateutil.tz.tzoffset(None, -12600)]
)
def test_zones_of_dateutil_keep_their_clock_readings(zone, tmp_path):
    index = pd.date_range("2020-10-01", periods=40, tz=zone)
    animals(index)[1].save(tmp_path / "fit")
    assert list(map(str, dp.load(tmp_path / "fit").to_frame().index)) == list(map(str, index))


def test_a_calendar_without_a_name_keeps_its_days(tmp_path):
    index = pd.bdate_range("2020", periods=40, freq="C", holidays=["2020-01-06"])
    animals(index)[1].save(tmp_path / "fit")
    assert dp.load(tmp_path / "fit").to_frame().index.equals(index)


def test_a_file_that_could_not_be_read_back_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr("dpmath.tables.index.index_to_plain", lambda index: {"names": [None]})
    with pytest.raises(ValueError, match="Cannot save the table's index"):
        animals()[1].save(tmp_path / "fit")
    assert not list(tmp_path.iterdir())


def test_a_file_of_version_1_with_rounding_copies_and_times_still_opens():
    post = dp.load(VERSION_1.with_name("version-1-rounded.dpmath"))
    index = pd.date_range("2020-10-01", periods=120, tz="Europe/London", name="day")
    assert list(post.to_frame().index) == list(index) and post.schema.index.freq == "D"
    assert post.schema.n_copies == 60
    scores = post.schema.decode(post.observed)[:, 0]
    assert scores == pytest.approx(np.tile([1, 2, 3, 21, 22, 23], 20))


def test_a_plain_array_with_a_fixed_alpha_comes_back(tmp_path):
    post = from_labels([0, 0, 1], base=dp.NormalKnownCovariance(mu0=0, prior_cov=2, cov=0.1), alpha=2)
    post.save(tmp_path / "fit")
    assert_same(dp.load(tmp_path / "fit"), post)


def test_a_file_of_version_1_still_opens():
    post = dp.load(VERSION_1)
    assert post.alpha_prior == dp.GammaPrior(shape=2, rate=4)
    assert post.to_frame().loc[["a0", "a39"], "cluster"].tolist() == [0, 1]
    assert post.cluster_probabilities([["fur", 5500, "north", 2]]).argmax() == 1
    assert post.summary().means[:, 0] == pytest.approx([4000, 5500], abs=100)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(*args, **kwargs):
        raise OSError("No space left on device")

    path = tmp_path / "fit"
    path.write_bytes(b"old")
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="No space"):
        animals()[1].save(path)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_saving_again_keeps_a_private_file_private_and_a_link_a_link(tmp_path):
    path, link = tmp_path / "fit", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    animals()[1].save(link)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert len(dp.load(path).data) == 40


def test_paths_that_cannot_be_used_say_why(tmp_path):
    post = animals()[1]
    with pytest.raises(IsADirectoryError, match="folder"):
        post.save(tmp_path)
    with pytest.raises(FileNotFoundError, match="no folder"):
        post.save(tmp_path / "absent" / "fit")
    with pytest.raises(FileNotFoundError):
        dp.load(tmp_path / "absent")


def test_a_changed_byte_is_reported_or_harmless(tmp_path):
    whole, path, post = VERSION_1.read_bytes(), tmp_path / "fit", dp.load(VERSION_1)
    reported = 0
    for position in range(0, len(whole), 53):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            assert_same(dp.load(path), post)
        except ValueError as error:
            assert "damaged" in str(error)
            reported += 1
    assert reported > len(whole) / 53 / 2


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,2\n", pickle.dumps({}), VERSION_1.read_bytes()[:-40]], ids=len
)
def test_other_files_are_refused(content, tmp_path):
    (tmp_path / "fit").write_bytes(content)
    with pytest.raises(ValueError, match="damaged, or is not a saved"):
        dp.load(tmp_path / "fit")


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    def newer(header):
        return json.dumps(json.loads(header) | {"version": 99, "fields": "anything"})

    with pytest.raises(ValueError, match=r"newer dpmath.*version 99.*upgrade"):
        dp.load(rewrite(VERSION_1, tmp_path / "fit", "header.json", newer))


def test_a_pickled_array_is_not_opened(tmp_path):
    np.save(tmp_path / "objects.npy", dp.load(VERSION_1).data.astype(object))
    pickled = (tmp_path / "objects.npy").read_bytes()
    with pytest.raises(ValueError, match=r"damaged.*pickle"):
        dp.load(rewrite(VERSION_1, tmp_path / "fit", "data.npy", lambda _: pickled))


def test_a_file_of_version_3_opens_whole():
    post = dp.load(VERSION_1.with_name("version-3.dpmath"), families=[GammaExponential])
    assert post.base == dp.ProductMeasure(GammaExponential(shape=1.5, rate=2), dp.Categorical([[1, 2]]))
    assert post.prior == dp.ChineseRestaurant(dp.GammaPrior(shape=2, rate=4)) and post.alpha.shape == (2, 10)
    assert list(post.acceptance) == ["gibbs", "split-merge", "parameters"]
    assert post.partition().tolist() == [0, 0, 0, 1, 1]


def test_a_file_of_version_4_opens_with_its_warp_components_and_one_hot_category(tmp_path):
    post = dp.load(VERSION_1.with_name("version-4.dpmath"))
    assert post.partition().tolist() == [0] * 36 + [1] * 24
    assert post.log_predictive([[1.0] * 11 + [90.0, True, False, False]]) == pytest.approx([-23.11692047])
    post.save(tmp_path / "again")
    assert_same(dp.load(tmp_path / "again"), post)


def test_a_file_of_version_4_keeps_its_columns_that_repeat_in_groups():
    post = dp.load(VERSION_1.with_name("version-4-repeats.dpmath"))
    assert post.partition().tolist() == [1, 1, 0, 0, 0] * 12
    assert post.log_predictive([[0, 0, 0]]) == pytest.approx([-2.92949051])
    assert "each group counts once: 'x1', 'x2'" in post.summary().changes
    assert [(column.step, column.n_groups) for column in post.schema.columns[1:]] == [(0, 12)] * 2


def test_only_files_from_version_5_on_have_heavy_tails_outside_their_components():
    old, new = (dp.load(VERSION_1.with_name(f"version-{version}.dpmath")) for version in (4, 5))
    assert old.log_predictive([[1.0] * 10 + [1000, 90, True, False, False]]) == pytest.approx([-482259.679])
    assert new.log_predictive([[0] * 12, [0] * 11 + [1000]]) == pytest.approx([-11.94303293, -105.78371716])
    assert new.partition().tolist() == [0] * 36 + [1] * 24
    assert list(new.simulate(1, rng=0)) == list(range(2001, 2013))
