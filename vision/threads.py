"""The limit on threads that a user, a scheduler or a batch has set."""

import os


def stated_threads() -> int | None:
    """OMP_NUM_THREADS, which torch and NumPy heed by themselves."""
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return (int(outermost) or None) if outermost.isdecimal() else None
