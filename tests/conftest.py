import os
import shutil
import signal

import pytest
from hypothesis import settings

# Tests import these themselves, to see whether they are installed.
os.environ.update(ORT_DISABLE_TELEMETRY="1", YOLO_OFFLINE="1")

# A shell's background job ignores interrupts, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _strictly((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _strictly((yield))


def _strictly(report):
    """A user's machine may lack an extra, but with every extra installed nothing may be skipped."""
    if report.skipped and os.environ.get("SINGLEOUT_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
