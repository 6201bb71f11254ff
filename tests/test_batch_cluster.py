"""Batches on a real Dask cluster, on this machine."""

import pytest
from commands import draw_shapes, run, write_cases

from singleout.batch import cluster as cluster_module
from singleout.batch.workers import open_workers

distributed = pytest.importorskip("distributed")

WITHOUT_SINGLEOUT = "import sys; sys.modules['singleout'] = None"
WITH_ANOTHER_VERSION = "import singleout; singleout.__version__ = '0.0.1'"


@pytest.fixture
def cases(tmp_path):
    for name in "a.png", "b.png":
        draw_shapes(tmp_path / name)
    return write_cases(tmp_path / "cases.csv", [("a.png", "the square"), ("b.png", "the circle")])


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(cluster_module, "FIRST_WORKER_SECONDS", 0)
    monkeypatch.setattr(cluster_module, "NEXT_WORKER_SECONDS", 0)


def local_cluster(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers, host="127.0.0.1", dashboard_address=None, threads_per_worker=2, **options
    )


def test_a_cluster_gives_the_same_results(cases, tmp_path):
    run("batch", cases, "-o", tmp_path / "local.csv", "--workers", 1)
    with local_cluster(2) as cluster:
        outputs = "-o", tmp_path / "dask.csv", "--report", tmp_path / "report.html"
        result = run("batch", cases, *outputs, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 4
    assert result.exit_code == 1
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
    assert "data:image/webp" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("workers", "preload", "cause"),
    [
        (0, [], "has no worker"),
        (1, [WITHOUT_SINGLEOUT], "lacks singleout"),
        (1, [WITH_ANOTHER_VERSION], "has singleout 0.0.1"),
    ],
)
def test_a_cluster_that_cannot_work_is_refused(cases, tmp_path, workers, preload, cause):
    with local_cluster(workers, preload=preload) as cluster:
        address = cluster.scheduler_address
        result = run("batch", cases, "-o", tmp_path / "out.csv", "--scheduler", address)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not (tmp_path / "out.csv").exists()


def test_a_cluster_that_loses_its_last_worker_ends_the_wait():
    with (
        local_cluster(1) as cluster,
        open_workers(1, cores=None, scheduler=cluster.scheduler_address) as pool,
    ):
        assert pool.outcome(pool.submit(abs, -1)) == 1
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        with pytest.raises(OSError, match="has no worker"):
            pool.outcome(pool.submit(abs, -1))
