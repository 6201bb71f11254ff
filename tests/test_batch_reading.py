"""Stored results are read whole, whoever saved them, and each failure has its reason."""

import json
from pathlib import Path

import pytest
from commands import draw_shapes, run, write_cases

from singleout.batch.reading import read_results
from singleout.batch.reasons import reason

OLD = Path(__file__).parent.parent / "fixtures" / "results"
# Objects 0, 1 and 2 are a red circle, a blue circle and a green square.
REASONS = {
    ("the square", "2", ""): None,
    ("the circle", "1", ""): (
        "“circle” fits the target (object 1), but the phrase could also mean object 0."
    ),
    ("the circle", "", ""): "“circle” fits objects 0 and 1, and no word settles which.",
    ("the circle", "2", ""): (
        "“circle” does not fit the target (object 2), and the phrase fits objects 0 and 1 instead."
    ),
    ("the red circle", "1", ""): (
        "“red” does not fit the target (object 1), and the phrase singles out object 0 instead."
    ),
    ("the red star", "2", ""): (
        "“red” and “star” do not fit the target (object 2), and nothing else fits the whole phrase."
    ),
    (
        "the green star",
        "",
        "",
    ): "“green” fits object 2 but “star” does not, and nothing fits better.",
    ("the star", "100,5", ""): (
        "Nothing was found at the target, and nothing in the picture fits “star”."
    ),
    ("the zorpy circle", "", ""): "“zorpy” could not be understood, or checked in this picture.",
    ("the square", "", "no_match"): (
        "The phrase singles out object 2, but it was expected to fit nothing."
    ),
    ("both circles", "0+2", "group"): (
        "“circle” does not fit object 2 of the target,"
        " and the phrase singles out objects 0 and 1 instead."
    ),
    ("the three circles", "", "group"): (
        "“circle” fits objects 0 and 1, but nothing fits the phrase as a whole."
    ),
    ("put the square on the circle", "", ""): (
        "The phrase singles out object 2, but its destination, “the circle”, fits objects 0 and 1."
    ),
}


def results_in(path):
    return [record.result for record in read_results(path)]


def test_each_kind_of_failure_says_which_word_fits_what(tmp_path):
    draw_shapes(tmp_path / "a.png")
    header = "image", "phrase", "target", "expect"
    cases = write_cases(tmp_path / "cases.csv", [("a.png", *case) for case in REASONS], header)
    run("batch", cases, "-o", output := tmp_path / "out.csv", "--no-text", "--workers", 1)
    assert dict(zip(REASONS, map(reason, results_in(output)), strict=True)) == REASONS


def test_the_first_releases_two_formats_read_alike():
    results = results_in(OLD / "0.1.0.csv")
    assert results == results_in(OLD / "0.1.0.jsonl")
    assert [each.id for each in results if not each.passed][-2:] == ["=odd", "gone"]
    assert reason(results[1]).startswith("With protanopia or deuteranopia, object 0 cannot be")
    assert reason(results[3]).endswith("objects 1, 2, 3, 4 and perhaps more.")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_a_file_cut_at_any_byte_of_a_record_keeps_the_records_before(tmp_path, suffix):
    lines = (OLD / f"0.1.0{suffix}").read_bytes().replace(b"gone", "gône".encode()).splitlines(True)
    earlier, last = b"".join(lines[:-6]), lines[-1].rstrip()
    path = tmp_path / f"cut{suffix}"
    for cut in range(len(last) + 1):
        path.write_bytes(earlier + last[:cut])
        assert len(results_in(path)) == 1 + (cut == len(last))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "line 1: this singleout reads version 1, not 2"),
        ({"verdict": "fine"}, "'fine' is not a verdict"),
        ({"row": "first"}, "Expected `int`"),
    ],
)
def test_a_damaged_result_is_refused_in_one_line(tmp_path, change, cause):
    record = json.loads((OLD / "0.1.0.jsonl").read_text().splitlines()[0])
    (path := tmp_path / "results.jsonl").write_text(json.dumps(record | change))
    result = run("report", path, "-o", tmp_path / "report.html")
    assert (result.exit_code, result.stderr.count("\n"), cause in result.stderr) == (2, 1, True)
    assert list(tmp_path.iterdir()) == [path]


def test_a_report_replaces_neither_results_nor_pictures_and_needs_results(tmp_path):
    results, picture = tmp_path / "results.csv", tmp_path / "pictures" / "lights.png"
    results.write_bytes((OLD / "0.1.0.csv").read_bytes())
    picture.parent.mkdir()
    (link := tmp_path / "link.html").symlink_to(draw_shapes(picture))
    (empty := tmp_path / "empty.csv").touch()
    refusals = {
        "an .html file": (results, "-o", results),
        "would overwrite the input": (results, "-o", link),
        "holds no results": (empty, "-o", tmp_path / "report.html"),
        "the header must name": (OLD / "cases.csv", "-o", tmp_path / "report.html"),
    }
    for cause, arguments in refusals.items():
        result = run("report", *arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True)
