"""Workers, in local processes or on a Dask cluster, that carry on when one of them dies."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

from singleout.batch.cluster import ClusterWorkers
from singleout.batch.limits import free_bytes, usable_cores
from singleout.vision.threads import stated_threads

Job = TypeVar("Job")
Done = TypeVar("Done")

# Jobs in hand for each worker: enough that one slow picture does not leave the others idle.
BACKLOG = 16


class LocalWorkers:
    """`size` processes that share `cores`."""

    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, size: int, cores: int) -> None:
        self.size, self._threads = size, cores // size
        self._pool = self._start()

    def submit(self, work: Callable[[Job], Done], job: Job) -> Future[Done]:
        try:
            return self._pool.submit(work, job)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._start()
            return self._pool.submit(work, job)

    def outcome(self, future: Future[Done]) -> Done:
        return future.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        # OpenCV can hang in a forked process.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self.size, context, _set_up_worker, (self._threads,))


Workers = LocalWorkers | ClusterWorkers


@contextmanager
def open_workers(
    jobs: int, *, cores: int | None, scheduler: str | None, worker_bytes: int = 0
) -> Iterator[Workers]:
    """Unless `cores` is given, there are no more workers than have `worker_bytes` each."""
    if scheduler is not None:
        pool: Workers = ClusterWorkers(scheduler)
    else:
        if cores is None:
            cores = usable_cores()
            jobs = min(jobs, free_bytes() // worker_bytes) if worker_bytes else jobs
        pool = LocalWorkers(max(1, min(jobs, cores)), cores)
    try:
        yield pool
    except CancelledError as error:
        raise OSError(f"lost the cluster at {scheduler}; the same command resumes") from error
    finally:
        pool.close()


def each_done(
    pool: Workers, work: Callable[[Job], Done], jobs: Iterable[Job]
) -> Iterator[tuple[Job, Done | None]]:
    """Each job, in order, with its outcome: None if it killed its worker even when run alone."""
    waiting: deque[tuple[Job, Future[Done]]] = deque()

    def oldest() -> tuple[Job, Done | None]:
        job, future = waiting.popleft()
        try:
            return job, pool.outcome(future)
        except pool.losses:
            # A death fails every job in hand. Once the others settle, see if this one caused it.
            for _, other in waiting:
                with suppress(*pool.losses):
                    pool.outcome(other)
        try:
            return job, pool.outcome(pool.submit(work, job))
        except pool.losses:
            return job, None

    for job in jobs:
        waiting.append((job, pool.submit(work, job)))
        while waiting and (len(waiting) >= BACKLOG * pool.size or waiting[0][1].done()):
            yield oldest()
    while waiting:
        yield oldest()


def _set_up_worker(threads: int) -> None:
    """Set up a worker, before it imports anything that starts threads."""
    threads = min(threads, stated_threads() or threads)
    os.environ["OMP_NUM_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import cv2

    cv2.setNumThreads(threads)


def _end_with_parent() -> None:
    """Otherwise the workers of a killed run would wait for jobs for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
