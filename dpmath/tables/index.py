"""A pandas index as plain values, so that it can be saved without pickle."""

import contextlib
import datetime
import decimal
import uuid
import zoneinfo
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

#: Labels that JSON lacks: their type, and the ways to and from text. A datetime is a date, so it comes first.
_AS_TEXT: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "datetime": (datetime.datetime, str, datetime.datetime.fromisoformat),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "decimal": (decimal.Decimal, str, decimal.Decimal),
    "uuid": (uuid.UUID, str, uuid.UUID),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
}


def index_to_plain(index: Any) -> dict[str, Any]:
    """The index as lists, strings and numbers. Labels of an unusual kind are kept as text."""
    names = [_plain_label(name) for name in index.names]
    if isinstance(index, pd.RangeIndex):
        return {"names": names, "range": [index.start, index.stop, index.step]}
    levels = [_plain_level(index.get_level_values(i)) for i in range(index.nlevels)]
    return {"names": names, "levels": levels, "multi": isinstance(index, pd.MultiIndex)}


def index_from_plain(plain: dict[str, Any]) -> Any:
    """The index that `index_to_plain` wrote."""
    names = [_label(name) for name in plain["names"]]
    if "range" in plain:
        return pd.RangeIndex(*plain["range"]).set_names(names)
    levels = [_level(level) for level in plain["levels"]]
    index = pd.MultiIndex.from_arrays(levels) if plain.get("multi", len(levels) > 1) else levels[0]
    return index.set_names(names)


def _plain_level(level: Any) -> dict[str, Any]:
    if isinstance(level, pd.IntervalIndex):
        ends = [_plain_level(level.left), _plain_level(level.right)]
        return {"dtype": "interval", "ends": ends, "closed": level.closed}
    if isinstance(level, pd.CategoricalIndex):
        categories, codes = _plain_level(level.categories), level.codes.tolist()
        return {"dtype": "categorical", "categories": categories, "codes": codes, "ordered": level.ordered}
    extras = {}
    if isinstance(level, pd.DatetimeIndex | pd.TimedeltaIndex) and level.freq is not None:
        extras["freq"] = level.freqstr
    if isinstance(level, pd.DatetimeIndex) and level.tz is not None:
        # Clock readings are ambiguous when the clocks go back, so keep UTC and the zone apart.
        extras["zone"], level = _plain_zone(level.tz), level.tz_convert(None)
    # As text, times keep their nanoseconds.
    plain_label = str if level.dtype.kind in "mM" else _plain_label
    values = [None if gap else plain_label(label) for label, gap in zip(level, level.isna(), strict=True)]
    return {"dtype": str(level.dtype), "values": values, **extras}


def _level(plain: dict[str, Any]) -> Any:
    if plain["dtype"] == "interval":
        left, right = map(_level, plain["ends"])
        return pd.IntervalIndex.from_arrays(left, right, plain["closed"])
    if plain["dtype"] == "categorical":
        return pd.Index(
            pd.Categorical.from_codes(plain["codes"], _level(plain["categories"]), plain["ordered"])
        )
    level: Any = pd.Index(list(map(_label, plain["values"])), dtype=plain["dtype"], tupleize_cols=False)
    if "zone" in plain:
        level = level.tz_localize("UTC").tz_convert(_zone(plain["zone"]))
    if "freq" in plain:
        # A calendar of the user's own has no name, and pandas renames others. The labels matter more.
        with contextlib.suppress(ValueError):
            level.freq = plain["freq"]
    return level


def _plain_zone(zone: datetime.tzinfo) -> Any:
    """A fixed offset in seconds with its name, or a key of the time-zone database, or failing those, UTC."""
    if (offset := zone.utcoffset(None)) is not None and not isinstance(zone, zoneinfo.ZoneInfo):
        return [offset.total_seconds(), zone.tzname(None)]
    # dateutil shows a zone as the path of its file.
    key = str(zone).rpartition("zoneinfo/")[2].removeprefix("tzfile('").removesuffix("')")
    return key if key in zoneinfo.available_timezones() else "UTC"


def _zone(plain: Any) -> Any:
    if isinstance(plain, str):
        return plain
    offset, name = datetime.timedelta(seconds=plain[0]), plain[1]
    unnamed = datetime.timezone(offset)
    return unnamed if name in (None, str(unnamed)) else datetime.timezone(offset, name)


def _plain_label(label: Any) -> Any:
    label = label.item() if isinstance(label, np.number | np.bool_) else label
    if label is None or isinstance(label, str | int | float):
        return label
    if isinstance(label, tuple):
        return list(map(_plain_label, label))
    for name, (kind, to_text, _) in _AS_TEXT.items():
        if isinstance(label, kind):
            return {name: to_text(label)}
    return str(label)


def _label(plain: Any) -> Any:
    if isinstance(plain, list):
        return tuple(map(_label, plain))
    if isinstance(plain, dict):
        ((name, text),) = plain.items()
        return _AS_TEXT[name][2](text)
    return plain
