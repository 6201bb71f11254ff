"""The cores and memory that this process may use, under a container's, Slurm's or systemd's limits.

Linux's control groups nest, and each one's limits bind all those below it.
"""

import math
from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")
# Version 2 of control groups, then version 1.
MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
MEMORY_IN_USE = ("anon", "total_rss")  # without the cache of files, which gives way


def free_bytes(root: Path = ROOT) -> int:
    import psutil

    free: list[int] = [psutil.virtual_memory().available]
    for group in _groups("memory", root):
        stats = _words(group / "memory.stat")
        used = sum(int(stats[stats.index(name) + 1]) for name in MEMORY_IN_USE if name in stats)
        limits = (word for name in MEMORY_LIMITS for word in _words(group / name))
        free += [max(int(limit) - used, 0) for limit in limits if limit.isdecimal()]
    return min(free)


def usable_cores(root: Path = ROOT) -> int:
    import cv2

    cores = [cv2.getNumberOfCPUs()]  # heeds the cores that are set aside, unlike os.cpu_count
    for group in _groups("cpu", root):
        older = _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        match _words(group / "cpu.max") or older:
            case [quota, period] if quota.isdecimal():
                cores.append(math.ceil(int(quota) / int(period)))
    return min(cores)


def _groups(controller: str, root: Path) -> Iterator[Path]:
    """The folders of this process's group and of all those above it."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(name.lstrip("/"))
            top = root / "sys/fs/cgroup" / controllers
            yield from (top / each for each in (group, *group.parents))


def _words(path: Path) -> list[str]:
    return _text(path).split()


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:  # another system, or a limit that is not set here
        return ""
