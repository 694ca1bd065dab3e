"""Work that is spread over the cores gives what it gives on one."""

import threading
import time
from itertools import count

import pytest

from gamespace import cores, progress
from gamespace.cache import Cache
from gamespace.cores import in_parallel

PATIENCE = 30  # seconds, after which a thread that waits has hung


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(cores._settings, "NUMBA_NUM_THREADS", 4)


def test_outcomes_and_the_first_error_come_in_the_jobs_order_not_as_they_finish():
    last_is_done = threading.Event()

    def work(job):
        if job == 3:
            last_is_done.set()
        assert last_is_done.wait(PATIENCE)
        if job >= 2:
            raise ValueError(f"job {job}")
        return job

    outcomes = in_parallel(work, range(4))
    assert [next(outcomes), next(outcomes)] == [0, 1]
    with pytest.raises(ValueError, match="job 2"):
        next(outcomes)


def test_jobs_announce_to_the_callers_listener():
    heard = []
    with progress.listening(heard.append):
        list(in_parallel(lambda job: list(in_parallel(progress.announce, job)), ["ab", "cd"]))
    assert sorted(heard) == list("abcd")


def test_after_ctrl_c_even_a_jobs_own_jobs_stop_at_their_next_announcement():
    running, stopped = threading.Barrier(3), threading.Semaphore(0)

    def endless(_):
        running.wait(PATIENCE)
        try:
            for _ in range(100 * PATIENCE):
                progress.announce("Still here")
                time.sleep(0.01)
        finally:
            stopped.release()

    def work(job):
        if job:
            return list(in_parallel(endless, range(2)))
        running.wait(PATIENCE)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(in_parallel(work, range(2)))
    assert [stopped.acquire(timeout=PATIENCE / 3) for _ in range(2)] == [True, True]


def fails_at_first(attempts):
    time.sleep(0.01)
    if (attempt := next(attempts)) == 1:
        raise ValueError
    return attempt


def test_threads_that_want_one_result_share_it_and_a_failure_is_not_kept():
    cache, together, attempts = Cache(), threading.Barrier(4), count(1)

    def work(_):
        together.wait(PATIENCE)
        try:
            return cache.call(fails_at_first, attempts)
        except ValueError:
            return 0

    assert sorted(in_parallel(work, range(4))) == [0, 2, 2, 2]
