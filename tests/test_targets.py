"""What hits a user's target, and what a batch says of its cases."""

from pathlib import Path

import pytest
from commands import read_results, run, write_cases
from PIL import Image, ImageDraw

import singleout
from singleout.accessibility import color_vision
from singleout.batch.folders import pictures_in
from singleout.scene.settings import Settings
from singleout.scene.spans import as_typed
from singleout.scene.targets import locate
from singleout.study.own_cases import trials_from
from singleout.testing import assert_singles_out

FIXTURES = Path(__file__).parent.parent / "fixtures"
RED, GREEN = (200, 70, 50), (80, 140, 45)


def drawn(*discs):
    """Discs in a row, 100 pixels apart, and then a blue square."""
    picture = Image.new("RGB", (100 * len(discs) + 100, 100), "white")
    pen = ImageDraw.Draw(picture)
    for at, color in enumerate(discs):
        pen.ellipse((100 * at + 25, 25, 100 * at + 75, 75), color)
    pen.rectangle((100 * len(discs) + 20, 20, 100 * len(discs) + 80, 80), "blue")
    return picture


def results(tmp_path, picture, rows, *options, columns=("image", "phrase", "box")):
    picture.save(tmp_path / "a.png")
    cases = write_cases(tmp_path / "cases.csv", [("a.png", *row) for row in rows], columns)
    run("batch", cases, "-o", tmp_path / "out.csv", "--no-text", "--workers", 1, *options)
    return read_results(tmp_path / "out.csv")


def test_a_box_is_hit_by_whatever_is_clicked_inside_it(tmp_path):
    box = "0,0,300,100"  # which holds both discs, and the larger square
    rows = [("the red circle", box), ("the red circle", "100,0,300,100"), ("the square", "0,0,9,9")]
    found = results(tmp_path, drawn(RED, GREEN), rows, "--junit", tmp_path / "junit.xml")
    assert [row["verdict"] for row in found] == ["unique", "wrong_object", "wrong_object"]
    assert (
        "the phrase singles out object 0 instead"
        in (tmp_path / "junit.xml").read_text().split('message="')[1].partition('"')[0]
    )


def test_the_assertion_takes_a_box_by_the_same_rule(tmp_path):
    picture = drawn(RED, GREEN)
    assert assert_singles_out(picture, "the red circle", at=(0, 0, 300, 100), text=False).index == 0
    with pytest.raises(AssertionError, match="wrong object"):
        assert_singles_out(picture, "the square", at=(0, 0, 200, 100), failures=tmp_path)


def test_a_large_thing_does_not_hit_a_small_box_at_its_middle():
    scene = singleout.from_boxes([(0, 0, 90, 90), (40, 40, 50, 50)], size=(99, 99))
    assert locate(scene.resolve("the largest one"), (39, 39, 51, 51)) == 1


@pytest.mark.parametrize(
    ("phrase", "rivals"),
    [("both red circles", (2,)), ("put the square on the green circle", (0, 1))],
)
def test_groups_and_destinations_are_checked_for_colour_vision(phrase, rivals):
    scene = singleout.analyze(drawn(RED, RED, GREEN))
    assert [each.rivals for each in color_vision(scene, phrase, "deuteranopia")] == [rivals]
    assert color_vision(scene, phrase, "tritanopia") == []


def test_under_cvd_every_suggestion_passes_the_same_run(tmp_path):
    picture = drawn(RED, GREEN, RED, "yellow")
    rows = [("the circle", "1"), ("the green circle", "1"), ("both red circles", "0+2")]
    columns = "image", "phrase", "target"
    first = results(tmp_path, picture, rows, "--cvd", columns=columns)
    again = [(row["suggestion"], target) for row, (_, target) in zip(first, rows, strict=True)]
    second = results(tmp_path, picture, again[:2], "--cvd", "--overwrite", columns=columns)
    assert [row["passed"] for row in second] == ["true", "true"]
    assert first[2]["findings"] and "red" not in first[2]["suggestion"]


@pytest.mark.parametrize(
    ("phrase", "typed"),
    [
        ("the big crimson disc", {"big"}),
        ("the first circle", {"first"}),
        ("the circle beside the blue square", {"beside the blue square"}),
        ("the circle that isn't reddish", {"isn't reddish"}),
    ],
)
def test_each_part_is_named_in_the_speakers_own_words(phrase, typed):
    found = singleout.analyze(drawn(RED, GREEN)).resolve(phrase)
    names = {as_typed(found).get(words, words) for words in found.word_degrees}
    assert typed <= names and all(name in phrase for name in names)


def test_a_folder_keeps_its_real_name_and_the_report_from_results_lists_what_was_unread(tmp_path):
    folder = tmp_path / "pictures"
    (folder / "real").mkdir(parents=True)
    drawn(RED).save(folder / "real" / "a.png")
    (folder / "alias").symlink_to("real")
    (folder / "logo.svg").write_text("<svg/>")
    run("batch", folder, "-o", tmp_path / "out.csv", "--no-text", "--workers", 1)
    assert {row["image"] for row in read_results(tmp_path / "out.csv")} == {"real/a.png"}
    run("report", tmp_path / "out.csv", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "logo.svg</bdi>: it is a drawing" in page and "alias</bdi>: it leads to a folder" in page


def test_a_subfolder_that_cannot_be_read_is_listed(tmp_path):
    (tmp_path / "a.png").touch()
    (tmp_path / "b").mkdir()
    skipped = []
    pictures = pictures_in(tmp_path, skipped.append)
    assert next(pictures).name == "a.png"
    (tmp_path / "b").rmdir()  # unlike a mode, this stops root too
    assert list(pictures) == []
    assert [(each.path.name, each.reason.partition(":")[0]) for each in skipped] == [
        ("b", "the folder cannot be read")
    ]


def test_a_folder_of_photographs_is_told_what_would_help(tmp_path):
    from skimage import data

    (tmp_path / "photos").mkdir()
    Image.fromarray(data.astronaut()).save(tmp_path / "photos" / "a.jpg")
    done = run(
        "batch", tmp_path / "photos", "-o", tmp_path / "out.csv", "--no-text", "--workers", 1
    )
    assert "add --detect" in done.stderr


def test_one_box_may_hold_a_whole_group_but_not_half_of_it(tmp_path):
    picture, phrase = drawn(RED, RED), "the red circles"
    rows = [(phrase, "0,0,200,100", "group"), (phrase, "0,0,100,100", "group")]
    found = results(tmp_path, picture, rows, columns=("image", "phrase", "box", "expect"))
    assert [row["verdict"] for row in found] == ["group", "wrong_object"]
    assert len(assert_singles_out(picture, phrase, at=(0, 0, 200, 100), text=False)) == 2
    with pytest.raises(AssertionError):
        assert_singles_out(picture, phrase, at=(0, 0, 100, 100), text=False, failures=tmp_path)


def test_junit_gives_a_failures_line_and_own_columns(tmp_path):
    rows, junit = [("the green circle", "0,0,100,100", "Ann")], tmp_path / "junit.xml"
    columns = "image", "phrase", "box", "owner"
    results(tmp_path, drawn(RED, GREEN), rows, "--junit", junit, columns=columns)
    assert "Line 2 of the cases\nowner: Ann" in junit.read_text()


def test_a_study_keeps_two_boxes_apart_though_one_object_is_in_both(tmp_path):
    drawn(RED, GREEN).save(tmp_path / "a.png")
    boxes = "20,20,80,80", "21,20,80,80", "0,0,200,100"
    rows = [("a.png", "the red circle", box) for box in boxes]
    cases = write_cases(tmp_path / "cases.csv", rows, ("image", "phrase", "box"))
    trials, _ = trials_from(cases, tmp_path, None, Settings(text=False))
    assert [trial.item for trial in trials] == ["a.png at 20 20 80 80"] * 2 + [
        "a.png at 0 0 200 100"
    ]
