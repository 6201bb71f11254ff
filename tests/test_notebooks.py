"""Every notebook runs from top to bottom, and is committed with its pictures."""

import os
from pathlib import Path

import pytest

import singleout

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("ipykernel")

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
# Code hosts stop showing notebooks at about a megabyte.
MAX_BYTES = 700_000
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)


def pictures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return sum("image/png" in output.get("data", ()) for output in outputs)


@each_notebook
def test_a_notebook_is_small_and_shows_its_pictures(path):
    assert path.stat().st_size < MAX_BYTES
    assert pictures(nbformat.read(path, 4)) > 0
    assert '"stderr"' not in path.read_text("utf-8")


@each_notebook
def test_a_notebook_runs_and_draws_what_was_committed(path):
    notebook = nbformat.read(path, 4)
    committed = pictures(notebook)
    # The kernel is another process, and must import the singleout under test.
    environment = os.environ | {"PYTHONPATH": str(Path(singleout.__file__).parent.parent)}
    nbclient.NotebookClient(notebook, timeout=600).execute(cwd=path.parent, env=environment)
    assert pictures(notebook) == committed
