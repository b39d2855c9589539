import _thread
import threading
import traceback

import pytest

import dpmath as dp
from dpmath import inference
from dpmath.samplers.compiled import chain, progress

X = dp.datasets.five_gaussians(200)[0]


def test_a_stage_shows_while_the_fit_is_busy_and_is_wiped(capsys, monkeypatch):
    drawn, read, tqdm = threading.Event(), inference.read_table, progress.tqdm
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(progress, "tqdm", lambda **look: (tqdm(**look), drawn.set())[0])
    monkeypatch.setattr(inference, "read_table", lambda *given: drawn.wait(60) and read(*given))
    dp.sample_posterior(X, rng=0, draws=50)
    shown = capsys.readouterr().err
    assert "Reading the table" in shown and "\n" not in shown and shown.split("\r")[-2].isspace()


def test_stop_ends_the_search_for_starts_in_every_thread(monkeypatch):
    started, threads = threading.Barrier(2, action=_thread.interrupt_main), set()

    def never_finish(self, seconds):
        if threading.current_thread() not in threads:
            threads.add(threading.current_thread())
            started.wait(60)

    monkeypatch.setattr(chain.Chain, "run", never_finish)
    with pytest.raises(KeyboardInterrupt, match="while finding starts") as caught:
        dp.sample_posterior(X, n_jobs=2, progress=False)
    for thread in threads:
        thread.join(60)
    assert len(threads) == 2 and not any(thread.is_alive() for thread in threads)
    assert "".join(traceback.format_exception(caught.value)).count("File ") <= 3
