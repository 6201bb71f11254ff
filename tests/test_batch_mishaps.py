"""Batches that are killed, lose a worker, fill their disk or lose their reader."""

import operator
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import PROGRAM, draw_shapes, read_results, run, write_cases

from singleout.batch.limits import free_bytes, usable_cores
from singleout.batch.workers import LocalWorkers, each_done, open_workers
from singleout.vision import networks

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


@pytest.mark.parametrize(
    ("option", "name", "content"),
    [
        ("--report", "results.csv", "version,row"),
        ("--junit", "results.jsonl", "{}"),
        ("--report", "notes.txt", "Call Ann"),
        ("--junit", "report.html", "<!doctype html>"),
        ("--junit", "pom.xml", '<?xml version="1.0"?><project/>'),
    ],
)
def test_a_report_replaces_nothing_but_its_like(tmp_path, option, name, content):
    cases = write_cases(tmp_path / "cases.csv", [[draw_shapes(tmp_path / "a.png"), "the square"]])
    (path := tmp_path / name).write_text(content)
    result = run("batch", cases, option, path)
    assert (result.exit_code, path.read_text(), name in result.stderr) == (2, content, True)


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ((25, 45, 300, 100), "wrong_object"),
        ((250, 50, 300, 100), "unique"),
        ((25, 45, 600, 200), "error"),
        ((215, 15, 70, 70), "unique"),
    ],
)
def test_a_pictures_own_size_does_not_make_a_box_of_a_point(tmp_path, cells, verdict):
    row = [draw_shapes(tmp_path / "a.png"), "the square", *cells]
    header = "image", "phrase", "x", "y", "width", "height"
    run("batch", write_cases(tmp_path / "cases.csv", [row], header), "-o", tmp_path / "out.csv")
    assert read_results(tmp_path / "out.csv")[0]["verdict"] == verdict


def test_a_reviewers_notes_outlast_each_run_of_their_row(tmp_path):
    picture, output = tmp_path / "a.png", tmp_path / "out.csv"
    cases = write_cases(tmp_path / "cases.csv", [[picture, "the blue cirlce"]])

    def notes_after(middle, remark=""):
        if remark:
            (row,) = read_results(output)
            write_cases(output, [(row | {"notes": row["notes"] + remark}).values()], row)
        draw_shapes(picture, middle=middle)
        run("batch", cases, "-o", output, "--workers", 1)
        return read_results(output)[0]["notes"]

    run("batch", cases, "-o", output, "--workers", 1)  # an error: there is no picture yet
    typo = 'read "cirlce" as "circle"'
    assert notes_after("blue", "Ask Ann") == f"{typo} | Ask Ann"
    assert notes_after("red", " | Redrawn").endswith("but it is not blue | Ask Ann | Redrawn")
    assert notes_after("blue") == notes_after("blue") == f"{typo} | Ask Ann | Redrawn"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/slurm/job/step",
            {
                "slurm/job/memory.max": "5000",
                "slurm/job/memory.stat": "anon 1000\nfile 3000",
                "slurm/job/step/memory.max": "max",
                "slurm/cpu.max": "50000 100000",
                "slurm/job/cpu.max": "max 100000",
            },
        ),
        (
            "5:memory:/slurm/job/step\n3:cpu,cpuacct:/slurm/job",
            {
                "memory/slurm/job/memory.limit_in_bytes": "5000",
                "memory/slurm/job/memory.stat": "rss 0\ntotal_rss 1000",
                "cpu,cpuacct/slurm/cpu.cfs_quota_us": "50000",
                "cpu,cpuacct/slurm/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_the_limits_of_every_enclosing_group_count(tmp_path, membership, files):
    tree = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{n}": t for n, t in files.items()}
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (free_bytes(tmp_path), usable_cores(tmp_path)) == (4000, 1)


@pytest.mark.parametrize(("stated", "threads"), [("", 97), ("89", 89), ("200", 97)])
def test_a_workers_networks_keep_to_its_share_of_threads(monkeypatch, stated, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", stated)
    pool = LocalWorkers(1, 97)
    assert pool.submit(operator.call, networks.threads).result() == threads
    pool.close()
