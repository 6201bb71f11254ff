"""Batches: their results, resuming, and clusters."""

import csv
import json
import os
from xml.etree import ElementTree

import pytest
from commands import HOSTILE, draw_shapes, read_results, run, write_cases
from PIL import Image

from singleout.batch.store import OUT_OF_DATE

ROWS = [
    ("a.png", "the red circle", 50, 50),
    ("b.png", "the circle", 150, 50),
    ("a.png", "the square", 50, 50),
    ("b.png", "the star", "", "", "No match"),
    ("a.png", "the red\ncircle"),
]
VERDICTS = ["unique", "ambiguous", "wrong_object", "no_match", "unique"]


@pytest.fixture
def cases(tmp_path):
    draw_shapes(tmp_path / "a.png")
    draw_shapes(tmp_path / "b.png")
    return write_cases(tmp_path / "cases.csv", ROWS)


def batch(cases, output, *options):
    return run("batch", cases, "-o", output, "--workers", 1, *options)


def test_results_keep_the_order_of_the_cases_and_suggest_repairs(cases, tmp_path):
    result = run("batch", cases, "-o", output := tmp_path / "new" / "out.jsonl", "--workers", 2)
    rows = read_results(output)
    assert [row["verdict"] for row in rows] == VERDICTS
    assert [row["passed"] for row in rows] == [True, False, False, True, True]
    assert [row["suggestion"] for row in rows[:3]] == [None, "the blue circle", "the red circle"]
    assert (rows[0]["m2"], rows[1]["probability"]) == pytest.approx((1, 0.5), abs=0.1)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "3 of 5 passed" in result.stderr


def test_without_a_file_results_go_to_stdout_and_expected_absence_passes(cases):
    result = run("batch", write_cases(cases, [ROWS[0], ROWS[3]]), "--workers", 1)
    assert [json.loads(line)["row"] for line in result.stdout.splitlines()] == [0, 1]
    assert result.exit_code == 0


def test_bad_rows_become_errors_and_are_tried_again_with_changed_pictures(cases, tmp_path):
    rows = [("late.png", "the square"), ("a.png", ""), ("a.png", "blue"), ("b.png", "blue")]
    output = tmp_path / "out.csv"
    assert batch(write_cases(cases, rows), output).exit_code == 2
    first = read_results(output)
    assert [row["verdict"] for row in first] == ["error", "error", "unique", "unique"]
    assert "No such file" in first[0]["error"]

    draw_shapes(tmp_path / "late.png")
    draw_shapes(tmp_path / "b.png", middle="red")
    assert "1 of 4 cases are done already" in batch(cases, output).stderr
    verdicts = [row["verdict"] for row in read_results(output)]
    assert verdicts == ["unique", "error", "unique", "no_match"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_results_cut_anywhere_resume_to_the_same_bytes(cases, tmp_path, suffix):
    batch(cases, output := tmp_path / f"out{suffix}")
    whole = output.read_bytes()
    for cut in 5, whole.index(b"circle", whole.rindex(b"the red")), len(whole) - 1:
        output.write_bytes(whole[:cut])
        assert batch(cases, output).exit_code == 1
        assert output.read_bytes() == whole


def test_other_results_and_other_files_are_never_touched_unasked(cases, tmp_path):
    batch(cases, output := tmp_path / "out.csv")
    kept, listed = output.read_bytes(), cases.read_bytes()
    (notes := tmp_path / "notes.jsonl").write_text('{"mine": 1}')
    others = write_cases(tmp_path / "others.csv", ROWS[:2])
    refused = [
        batch(cases, output, "--measure", "m1"),
        batch(others, output),
        batch(cases, notes),
        batch(others, cases),
        batch(cases, cases, "--overwrite"),
        batch(cases, output, "--report", cases),
        batch(cases, output, "--overwrite", "--avoid", "smell"),
    ]
    assert [(each.exit_code, each.stderr.count("\n")) for each in refused] == [(2, 1)] * 7
    assert (output.read_bytes(), cases.read_bytes(), notes.read_text()) == (
        kept,
        listed,
        '{"mine": 1}',
    )
    batch(others, output, "--overwrite")
    assert len(read_results(output)) == 2


def test_an_edited_vocabulary_is_another_setting(cases, tmp_path):
    (words := tmp_path / "words.toml").write_text('[terms]\nbrand = "#0000ff"')
    assert batch(cases, tmp_path / "out.csv", "--vocabulary", words).exit_code == 1
    words.write_text('[terms]\nbrand = "#ff0000"')
    assert "--overwrite" in batch(cases, tmp_path / "out.csv", "--vocabulary", words).stderr


def test_a_folder_gets_a_phrase_for_every_object_even_after_a_cut(tmp_path):
    (folder := tmp_path / "pictures" / "inner").mkdir(parents=True)
    draw_shapes(folder / os.fsdecode(b"caf\xe9.PNG"))
    Image.new("RGB", (9, 9)).save(folder / "empty.png")
    (folder / "._hidden.png").write_text("left by a Mac")
    output = tmp_path / "out.jsonl"
    assert batch(folder.parent, output).exit_code == 0
    rows = read_results(output)
    assert [row["object"] for row in rows] == [0, 1, 2, None]
    assert [row["phrase"] for row in rows[:2]] == ["the red circle", "the blue circle"]
    output.write_text("".join(output.read_text().splitlines(keepends=True)[:2]))
    batch(folder.parent, output)
    assert read_results(output) == rows


def test_coco_objects_reach_the_workers(cases, tmp_path):
    coco = {
        "images": [{"id": 1, "file_name": "a.png", "width": 300, "height": 100}],
        "categories": [{"id": 1, "name": "apple"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [20, 20, 60, 60]}],
    }
    (file := tmp_path / "coco.json").write_text(json.dumps(coco))
    write_cases(cases, [("a.png", "the red apple"), ("b.png", "the apple")])
    batch(cases, tmp_path / "out.csv", "--coco", file)
    listed, unlisted = read_results(tmp_path / "out.csv")
    assert (listed["verdict"], "lists no image" in unlisted["error"]) == ("unique", True)


def test_junit_has_a_test_for_each_row_and_users_text_stays_text(cases, tmp_path):
    write_cases(cases, [*ROWS, *((text, text) for text in HOSTILE)])
    batch(cases, output := tmp_path / "out.csv", "--junit", tmp_path / "junit.xml")
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["10", "2", "5"]
    tags = [[child.tag for child in test] for test in suite]
    assert tags == [[], ["failure"], ["failure"], [], [], *[["error"]] * 5]
    assert "Say instead: the blue circle" in suite[1][0].text
    assert [test.get("classname") for test in suite[5:]] == [*HOSTILE[:4], "\\x1b[2J"]
    assert read_results(output)[6]["phrase"] == "'=1+1"


@pytest.mark.parametrize("option", ["--report", "--junit"])
def test_no_output_replaces_a_picture_or_a_settings_file(cases, tmp_path, option):
    (words := tmp_path / "words.toml").write_text('[terms]\nbrand = "#0000ff"')
    (link := tmp_path / "link.html").symlink_to("b.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for taken in tmp_path / "a.png", link, words:
        result = batch(cases, tmp_path / "out.csv", option, taken, "--vocabulary", words)
        assert (result.exit_code, "would overwrite the input" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_picture_is_known_by_its_content_and_not_by_its_size_or_time(cases, tmp_path):
    picture, other = draw_shapes(tmp_path / "a.bmp"), tmp_path / "b.png"
    write_cases(cases, [("a.bmp", "the blue circle"), ("b.png", "the blue circle")])
    assert batch(cases, output := tmp_path / "out.csv").exit_code == 0
    before = picture.stat()
    draw_shapes(picture, middle="red")
    os.utime(picture, ns=(before.st_atime_ns, before.st_mtime_ns))
    os.utime(other, (0, 0))
    assert picture.stat().st_size == before.st_size
    assert "1 of 2 cases are done already" in batch(cases, output).stderr
    assert [row["verdict"] for row in read_results(output)] == ["no_match", "unique"]


def test_added_columns_keep_their_place_and_text_even_in_rows_that_run_again(cases, tmp_path):
    batch(cases, output := tmp_path / "out.csv")
    remarks = ["=A1", "-5", "two\nlines", "", "café"]
    rows = [
        {"Notes": remark, **row, "passed": row["passed"].upper(), "unused": ""}
        for remark, row in zip(remarks, read_results(output), strict=True)
    ]
    with output.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    draw_shapes(tmp_path / "b.png", middle="red")
    assert "3 of 5 cases are done already" in batch(cases, output).stderr
    resumed = read_results(output)
    assert list(resumed[0]) == list(rows[0])
    assert [row["Notes"] for row in resumed] == remarks
    assert [row["verdict"] for row in resumed] == VERDICTS


def test_added_fields_outlast_the_object_that_they_were_about(tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    draw_shapes(folder / "a.png")
    batch(folder, output := tmp_path / "out.jsonl")
    remarks = [{"by": ["Ann", number]} for number in range(3)]
    rows = zip(read_results(output), remarks, strict=True)
    output.write_text("\n".join(json.dumps({"seen": remark} | row) for row, remark in rows))
    draw_shapes(folder / "a.png", middle="white")
    assert batch(folder, output).exit_code == 0
    resumed = read_results(output)
    assert [row["seen"] for row in resumed] == remarks
    assert [row["error"] for row in resumed] == [None, None, OUT_OF_DATE]


def test_a_folder_is_read_through_links_and_whatever_is_skipped_is_named(tmp_path):
    for name in "pictures", "elsewhere":
        (tmp_path / name).mkdir()
    folder = tmp_path / "pictures"
    draw_shapes(tmp_path / "elsewhere" / "a.png")
    draw_shapes(tmp_path / "outside.png")
    draw_shapes(folder / "shot.png").rename(folder / "shot")
    for name, place in {"linked": "../elsewhere", "loop": ".", "up": ".."}.items():
        (folder / name).symlink_to(place)
    (folder / "logo.svg").write_text("<svg/>")
    (folder / "README").write_text("Our pictures")
    (output := folder / "out.csv").touch()
    result = batch(folder, output, "--no-text")
    assert {row["image"] for row in read_results(output)} == {"shot", "linked/a.png"}
    assert "Skipped: logo.svg, README, loop, up." in result.stderr
    assert result.exit_code == 0
