"""No output of a study replaces an input or real trials, and none is left half written."""

import resource
from contextlib import contextmanager

import pytest
from commands import draw_shapes, run, write_cases

from singleout import study
from singleout.study.trials import REQUIRED

pytest.importorskip("gpboost")


@pytest.fixture
def pictures(tmp_path):
    (tmp_path / "pictures").mkdir()
    return draw_shapes(tmp_path / "pictures" / "a.png").parent


def write_trials(path, correct=1):
    path.parent.mkdir(exist_ok=True)
    return write_cases(path, [(who, "a", correct, "", "") for who in "pq"], header=REQUIRED)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def room_for(size):
    """Writes past `size` bytes fail, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_report_can_be_made_again_in_the_folder_of_its_trials(tmp_path):
    write_trials(tmp_path / "t.csv")
    first = run("study", "analyze", tmp_path, "-o", tmp_path)
    again = run("study", "analyze", tmp_path, "-o", tmp_path)
    listed = run("study", "analyze", *tmp_path.glob("*.csv"), "-o", tmp_path)
    assert (first.exit_code, first.stdout) == (0, again.stdout) == (0, listed.stdout)


@pytest.mark.parametrize(
    ("name", "is_input"), [("table-5.csv", True), ("report.html", True), ("groups.csv", False)]
)
def test_a_report_never_replaces_trials(tmp_path, name, is_input):
    real, other = write_trials(tmp_path / "out" / name), write_trials(tmp_path / "t.csv")
    before = contents(tmp_path)
    result = run("study", "analyze", real if is_input else other, "-o", real.parent)
    assert (result.exit_code, name in result.stderr) == (2, True)
    with pytest.raises((ValueError, FileExistsError), match=name):
        study.analyze(real if is_input else other).save(real.parent)
    assert contents(tmp_path) == before


def test_a_bad_output_is_refused_before_any_input_is_read(tmp_path):
    bad = write_trials(tmp_path / "t.csv", correct="maybe")
    for command in ["analyze", bad, "-o"], ["build", "--cases", bad]:
        result = run("study", *command, bad / "out")
        assert (result.exit_code, "t.csv/out: Not a directory" in result.stderr) == (2, True)


def test_a_full_disk_leaves_the_earlier_report_whole(tmp_path):
    study.analyze(write_trials(tmp_path / "t.csv"), by="participant").save(tmp_path / "out")
    newer = study.analyze(write_trials(tmp_path / "t.csv", correct=0), by="participant")
    before = contents(tmp_path)
    for folder in "out", "new/out":
        with pytest.raises(OSError, match=r"report\.html"), room_for(2000):
            newer.save(tmp_path / folder)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_no_part_of_a_study(pictures, tmp_path):
    before = contents(tmp_path)
    with pytest.raises(OSError, match="own"), room_for(10_000):
        study.build(tmp_path / "new" / "own", cases=pictures)
    assert contents(tmp_path) == before


def test_a_simulation_replaces_only_a_simulation_and_only_whole(pictures, tmp_path):
    built = study.build(tmp_path / "own", cases=pictures)
    made_up = study.simulate(built, tmp_path / "made-up.csv", participants=2)
    assert len(study.simulate(built, made_up, participants=3).read_text().splitlines()) == 10
    real = write_trials(tmp_path / "t.csv")
    before = contents(tmp_path)
    for path in real, pictures / "a.png", tmp_path / "own" / "study.json":
        with pytest.raises(FileExistsError, match="more than simulated trials"):
            study.simulate(built, path)
    with pytest.raises(OSError, match="made-up"), room_for(2000):
        study.simulate(built, made_up, participants=100)
    assert contents(tmp_path) == before
