"""Instructions as a tester writes them, on the screenshot of a whole app."""

from pathlib import Path

import pytest

import singleout

pytest.importorskip("rapidocr")

APP = Path(__file__).parent.parent / "fixtures" / "screens" / "app.png"


@pytest.fixture(scope="module")
def scene():
    return singleout.analyze(APP, text=True)
