"""The compile cache, as jobs on a cluster meet it."""

import os
import subprocess
import sys

import pytest

CALLER = """
from callee import twice
from netcourse.core.compiled import kernel

@kernel
def caller(value):
    return twice(value) + 1
"""
CALLEE = """
from netcourse.core.compiled import kernel

@kernel
def twice(value):
    return 2 * value
"""
PROBE = "from caller import caller; print(caller(1), sum(caller.stats.cache_misses.values()))"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE)

    def start(probe=PROBE, **variables):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", "-c", probe]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True)

    return start


def printed(job):
    """The kernel's result, and how often it was compiled."""
    return tuple(map(int, job.communicate()[0].split()))


def test_of_jobs_that_start_together_one_compiles_and_none_writes_beside_the_code(start, tmp_path):
    jobs = [start() for _ in range(3)]
    assert sorted(map(printed, jobs)) == [(3, 0), (3, 0), (3, 1)]
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "callee.py", "caller.py"}


def test_another_processor_or_an_edit_to_a_callee_compiles_afresh(start, tmp_path):
    assert printed(start()) == (3, 1)
    assert printed(start(NUMBA_CPU_NAME="generic")) == (3, 1)
    (tmp_path / "callee.py").write_text(CALLEE.replace("2 *", "3 *"))
    assert printed(start()) == (4, 1)


def test_a_forked_worker_can_compile(start):
    probe = """
import multiprocessing, caller
def work(value): return caller.caller(value)
print(work(1), int(multiprocessing.get_context("fork").Pool(1).apply(work, [2.0])))
"""
    assert printed(start(probe)) == (3, 5)


def test_with_nowhere_to_write_it_still_runs(start, tmp_path):
    assert printed(start(NUMBA_CACHE_DIR=str(tmp_path / "caller.py" / "cache"))) == (3, 1)


def test_a_kernel_is_numba_s_own_dispatcher_unaltered(start):
    assert printed(start("from caller import caller; print(int('compile' in vars(caller)))")) == (0,)


def test_threads_that_start_together_compile_once_and_off_the_clock(start):
    probe = """
import time
from concurrent.futures import ThreadPoolExecutor
from caller import caller
from netcourse.core.clock import cpu_seconds
began, on_the_clock = time.process_time(), cpu_seconds()
total = sum(ThreadPoolExecutor(4).map(caller, [1] * 4))
left_out = time.process_time() - began - (cpu_seconds() - on_the_clock)
print(total, sum(caller.stats.cache_misses.values()), int(left_out > 0.01))
"""
    assert printed(start(probe)) == (12, 1, 1)
