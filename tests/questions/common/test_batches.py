import os
import threading
from functools import partial

import joblib
import numpy as np
import pytest
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_info, threadpool_limits

import unseen
from unseen.questions.common import batches

SURVEY = unseen.from_table(np.random.default_rng(1).negative_binomial(0.3, 0.1, (70, 60)))
QUESTIONS = [
    unseen.summary,
    unseen.compare,
    unseen.new_species,
    unseen.new_rare_species,
    unseen.coverage,
    unseen.effort,
    unseen.diversity,
    unseen.shared_species,
    partial(unseen.curve, q=[0, 1], points=4),
    partial(unseen.backtest, method=["mixture", "chao"], hide=0.5, repeats=1),
]


@pytest.fixture
def hurry(monkeypatch):
    """Make any work seem slow, with two cores allowed."""

    def start():
        monkeypatch.setattr(batches, "TRIAL", 0)
        monkeypatch.setattr(batches, "SHARE", 1e-9)
        monkeypatch.setattr(joblib, "cpu_count", lambda: 2)

    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("NumPy's threads cannot be set")
        yield start


@pytest.fixture
def shares(monkeypatch):
    """The number of processes, each time that work is shared."""
    ways, shared = [], batches._shared
    monkeypatch.setattr(batches, "_shared", lambda *given: ways.append(given[2]) or shared(*given))
    return ways


def threads():
    return {found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas"}


def others(workers=None):
    """The other processes that did some of the work."""
    found = batches.in_batches(lambda batch: (batch[0], os.getpid()), range(9), "", workers, 1)
    assert [item for item, _ in found] == list(range(9))
    return {process for _, process in found} - {os.getpid()}


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_workers_do_not_change_the_table(question, shares, hurry):
    hurry()
    alone = question(SURVEY, workers=1).to_json()
    assert not shares
    assert question(SURVEY, workers=2).to_json() == alone
    assert set(shares) == {2}


def test_fits_and_richness_come_back_from_the_workers(shares, monkeypatch):
    monkeypatch.setattr("unseen.questions.richness.TOGETHER", 32)
    alone = unseen.richness(SURVEY, workers=1).to_json()
    assert unseen.richness(unseen.fit(SURVEY, workers=2), workers=2).to_json() == alone
    assert shares == [2, 2]


def test_only_slow_work_is_shared_and_only_among_the_cores_allowed(hurry, monkeypatch):
    assert not others()
    hurry()
    assert others()
    with threadpool_limits(1):
        assert not others()
    monkeypatch.setattr(joblib, "cpu_count", lambda: 1)
    assert not others()


def test_work_that_cannot_be_sent_is_an_error_and_not_done_twice():
    lock = threading.Lock()
    with pytest.raises(Exception, match="pickle"):
        batches.in_batches(lambda batch: lock.locked(), range(4), "", 2, 1)
    assert batches.in_batches(lambda batch: lock.locked(), range(2), "", 1, 1) == [False, False]


def test_a_worker_ignores_modules_in_the_working_folder(tmp_path, monkeypatch):
    get_reusable_executor().shutdown()
    (tmp_path / "numpy.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setattr("sys.path", [folder for folder in batches.sys.path if folder])
    assert others(2)
    assert "PYTHONSAFEPATH" not in os.environ


def test_an_error_in_a_worker_is_raised_as_it_is(hurry):
    with pytest.raises(ZeroDivisionError):
        batches.in_batches(lambda batch: 1 / (batch[0] - 5), range(9), "", 2, 1)
    assert threads() == {2}


@pytest.mark.parametrize("workers", [0, -1, 1.5, "many"])
def test_workers_are_a_whole_number(workers):
    with pytest.raises(unseen.OptionError, match="workers"):
        unseen.richness(SURVEY, workers=workers)


def test_a_report_with_one_worker_starts_no_process(shares, hurry, tmp_path):
    hurry()
    unseen.report(SURVEY, tmp_path / "page.html", workers=1)
    assert not shares
