"""Every example in the manual runs, page by page, in a folder that holds only the fixtures."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from commands import run

from singleout.vision.extras import MissingExtraError

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (.+?) -->\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def run_console(text, fails):
    """Run each singleout command, and hold it to the output shown, if any is."""
    for command, shown in re.findall(r"^\$ singleout (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        result = run(*shlex.split(command))
        if "pip install" in result.stderr:
            pytest.skip(result.stderr)
        # Status 1 is a verdict, which the page must then show or announce.
        allowed = (1,) if fails else (0, 1) if shown else (0,)
        assert result.exit_code in allowed, result.output
        assert not shown or result.stdout.split() == shown.split()


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {}
    for note, language, text in BLOCK.findall(page.read_text("utf-8")):
        if note.startswith("save as "):
            Path(note.removeprefix("save as ")).write_text(text, "utf-8")
        elif language == "console" and note != "not run":
            run_console(text, fails=note == "fails")
        elif language == "python":
            code = compile(text, page.name, "exec")
            try:
                if note != "not run":
                    exec(code, names)
            except MissingExtraError as error:
                pytest.skip(str(error))


@each_page
def test_every_link_leads_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
