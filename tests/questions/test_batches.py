import os
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import unseen
from unseen.questions import batches


@pytest.fixture
def survey():
    counts = np.random.default_rng(1).negative_binomial(0.3, 0.1, (70, 60))
    return lambda: unseen.from_table(counts)


@pytest.fixture
def hurry(monkeypatch):
    """Make any work seem slow, with two cores allowed."""

    def start():
        monkeypatch.setattr(batches, "TRIAL", 0)
        monkeypatch.setattr(batches, "SHARE", 1e-9)

    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("NumPy's threads cannot be set")
        yield start


def threads():
    return {found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas"}


def who(survey, also=None):
    def work(batch):
        return batch[0].name, os.getpid(), also is None

    names, processes, _ = zip(*batches.in_batches(work, survey.samples, "", 1), strict=True)
    assert list(names) == list(survey)
    return set(processes)


@pytest.mark.parametrize(
    "question",
    [
        unseen.summary,
        unseen.compare,
        lambda data: unseen.curve(data, q=[0, 1], points=4),
        lambda data: unseen.backtest(data, method=["mixture", "chao"], hide=0.5, repeats=1),
    ],
)
def test_several_cores_give_the_same_table(question, survey, hurry, monkeypatch):
    alone, codes = question(survey()).to_json(), []
    wait = batches.subprocess.Popen.wait

    def watched(process):
        codes.append(wait(process))
        return codes[-1]

    monkeypatch.setattr(batches.subprocess.Popen, "wait", watched)
    hurry()
    assert question(survey()).to_json() == alone
    assert set(codes) == {0}


def test_only_slow_work_is_shared_and_only_among_the_cores_allowed(survey, hurry):
    assert who(survey()) == {os.getpid()}
    hurry()
    assert len(who(survey())) == 2
    with threadpool_limits(1):
        assert who(survey()) == {os.getpid()}


def test_work_that_cannot_be_sent_is_done_here(survey, hurry):
    hurry()
    assert who(survey(), also=threading.Lock()) == {os.getpid()}


def test_a_helper_ignores_modules_in_the_working_folder(survey, hurry, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [folder for folder in batches.sys.path if folder])
    hurry()
    assert len(who(survey())) == 2


@pytest.mark.parametrize("place", [-1, -2])
def test_an_error_in_any_share_is_raised_as_it_is(survey, hurry, place):
    samples = survey().samples
    bad = samples[place].name
    hurry()
    with pytest.raises(ZeroDivisionError):
        batches.in_batches(lambda batch: 1 / (batch[0].name != bad), samples, "", 1)
    assert threads() == {2}
