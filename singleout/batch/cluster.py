"""The workers of a Dask cluster, watched so that a run never waits on them in silence."""

import pkgutil
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from singleout import __version__
from singleout.vision.extras import require

CONNECT_SECONDS = 10
# How long a cluster may have no worker: at first, and later, when one may be restarting.
FIRST_WORKER_SECONDS, NEXT_WORKER_SECONDS = 5, 20
POLL_SECONDS = 1
# Asked through the standard library, so that a process without singleout can answer.
_VERSION = pkgutil.resolve_name, "singleout:__version__"


class ClusterWorkers:
    """The workers of the Dask scheduler at `address`."""

    def __init__(self, address: str) -> None:
        distributed = require("distributed", extra="cluster", purpose="Running on a cluster")
        self.losses: tuple[type[BaseException], ...] = (distributed.KilledWorker,)
        self._address = address
        self._checked: set[str] = set()
        self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            self._check_scheduler()
            self.size = sum(self._workers(FIRST_WORKER_SECONDS).values())
        except BaseException:
            self.close()
            raise

    def submit(self, work: Callable[[Any], Any], job: Any) -> Any:
        self._check_connected()
        return self._client.submit(work, job, pure=False)

    def outcome(self, future: Any) -> Any:
        """Dask leaves a job pending for ever if no worker is there, or can unpickle it."""
        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
                self._workers(NEXT_WORKER_SECONDS)

    def close(self) -> None:
        self._client.close()

    def _workers(self, patience_s: float) -> dict[str, int]:
        """Each worker's threads, once there is a worker and all newcomers have been checked."""
        deadline = time.monotonic() + patience_s
        self._check_connected()
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise OSError(
                    f"the cluster at {self._address} has no worker;"
                    f" start one with: dask worker {self._address}"
                )
            time.sleep(POLL_SECONDS)
        if newcomers := sorted(threads.keys() - self._checked):
            versions = self._client.run(*_VERSION, workers=newcomers, on_error="return")
            for worker, version in versions.items():
                if not isinstance(version, OSError):  # else it has just left
                    _check_version(f"the worker at {worker}", version)
                    self._checked.add(worker)
        return dict(threads)

    def _check_scheduler(self) -> None:
        """The scheduler unpickles each job too."""
        try:
            version = self._client.run_on_scheduler(*_VERSION)
        except (ImportError, AttributeError) as error:
            version = error
        _check_version(f"the scheduler at {self._address}", version)

    def _check_connected(self) -> None:
        if self._client.status != "running":
            raise CancelledError


def _check_version(process: str, version: object) -> None:
    if version != __version__:
        has = f"has singleout {version}" if isinstance(version, str) else "lacks singleout"
        raise OSError(f"{process} {has}; install singleout {__version__} there")
