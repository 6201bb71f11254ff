"""Run a program, and learn its time and its peak memory. Unix only."""

import os
import resource
import subprocess
import sys
import time
from typing import NamedTuple

SINGLEOUT = [sys.executable, "-m", "singleout"]


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    status: int
    output: str


def run(command, *, cap_bytes=resource.RLIM_INFINITY):
    """`peak_mb` is that of the largest one process, if the program starts others."""
    start = time.perf_counter()
    with subprocess.Popen(
        [*map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap_bytes, cap_bytes)),
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(time.perf_counter() - start, peak_mb, os.waitstatus_to_exitcode(status), output)
