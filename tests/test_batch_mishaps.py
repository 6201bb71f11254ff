"""Batches that are killed, lose a worker, fill their disk or lose their reader."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import PROGRAM, draw_shapes, read_results, write_cases

from singleout.batch.workers import each_done, free_bytes, open_workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /proc")

PICTURES = 100


@pytest.fixture
def command(tmp_path):
    first = draw_shapes(tmp_path / "first.png")
    names = [shutil.copy(first, tmp_path / f"{number}.png") for number in range(PICTURES)]
    rows = [(name, phrase) for phrase in ("the red circle", "the square") for name in names]
    return [*PROGRAM, "batch", write_cases(tmp_path / "cases.csv", rows), "--workers", "2"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def under_way(command, output):
    """The running command, once it has written some results, and the ids of its workers."""
    process = subprocess.Popen([*command, "-o", output], stderr=subprocess.DEVNULL)
    wait_for(lambda: output.exists() and output.stat().st_size > 5000)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    workers = [int(n) for n in children if "spawn_main" in Path(f"/proc/{n}/cmdline").read_text()]
    return process, workers


def has_ended(pid):
    try:
        return not Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return True


def assert_complete(output):
    rows = [(row["row"], row["object"]) for row in read_results(output)]
    assert rows == [(str(row), "0" if row < PICTURES else "2") for row in range(2 * PICTURES)]


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_takes_its_workers_along_and_resumes(command, tmp_path, how):
    process, workers = under_way(command, output := tmp_path / "out.csv")
    process.send_signal(getattr(signal, how))
    assert process.wait() in (-signal.SIGKILL, 130)
    assert len(workers) == 2
    wait_for(lambda: all(map(has_ended, workers)))
    resumed = subprocess.run([*command, "-o", output], capture_output=True, text=True, check=True)
    assert "Resuming" in resumed.stderr
    assert_complete(output)


def test_a_killed_worker_costs_no_row(command, tmp_path):
    process, workers = under_way(command, output := tmp_path / "out.csv")
    os.kill(workers[0], signal.SIGKILL)
    assert process.wait() == 0
    assert_complete(output)


def test_only_the_job_that_kills_its_worker_is_given_up():
    jobs = [signal.SIGCONT, signal.SIGKILL, signal.SIGCONT]
    with open_workers(len(jobs), cores=2, scheduler=None) as pool:
        # An expression can be sent to a worker, which cannot import this file.
        sources = [f"__import__('signal').raise_signal({int(job)}) or 'done'" for job in jobs]
        assert [done for _, done in each_done(pool, eval, sources)] == ["done", None, "done"]


def test_a_full_disk_gives_one_line_and_the_run_resumes(command, tmp_path):
    output = tmp_path / "out.csv"
    limited = ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", *command, "-o", output]
    full = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (full.returncode, full.stderr) == (2, f"singleout: error: {output}: File too large\n")
    assert all(row["run"] for row in read_results(output))
    resumed = subprocess.run([*command, "-o", output], capture_output=True, text=True, check=True)
    assert "Resuming" in resumed.stderr
    assert_complete(output)


def test_a_closed_pipe_ends_the_run_quietly(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b'{"version":1,"row":0')
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_closed_log_does_not_stop_the_results(command, tmp_path):
    output = tmp_path / "out.csv"
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    process = subprocess.Popen([*command, "-o", output], stderr=subprocess.PIPE, env=buffered)
    process.stderr.close()
    assert process.wait() == 0
    assert_complete(output)


def test_there_are_no_more_workers_than_the_memory_can_serve():
    with open_workers(8, cores=None, scheduler=None, worker_bytes=2 * free_bytes()) as pool:
        assert pool.size == 1
    with open_workers(8, cores=3, scheduler=None, worker_bytes=2 * free_bytes()) as pool:
        assert pool.size == 3
