"""describe, find and score, as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from commands import HOSTILE, PROGRAM, draw_shapes, run
from PIL import Image

from singleout import __version__

FORM = Path(__file__).parent.parent / "fixtures" / "screens" / "form-light.png"


@pytest.fixture
def shapes(tmp_path):
    return draw_shapes(tmp_path / "shapes.png")


def answer(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_every_phrase_from_describe_finds_its_object(shapes):
    described = answer("describe", shapes)
    assert (described["version"], described["size"]) == (1, [300, 100])
    found = [answer("find", shapes, each["phrase"])["index"] for each in described["objects"]]
    assert found == [0, 1, 2]


def test_describe_can_keep_to_one_object_and_avoid_colour(shapes):
    (only,) = answer("describe", shapes, "--at", "150,50", "--avoid", "color")["objects"]
    assert (only["index"], only["verdict"]) == (1, "unique")
    assert "color" not in only["attributes"]


def test_describe_fails_and_names_the_rival_when_no_phrase_works(tmp_path):
    twins = draw_shapes(tmp_path / "twins.png", middle="red")
    result = run("describe", twins, "--avoid", "position,relation")
    assert result.exit_code == 1
    assert "(also fits 1)" in result.stdout


@pytest.mark.parametrize(
    ("phrase", "verdict", "status"),
    [
        ("the red circle", "unique", 0),
        ("the circle", "ambiguous", 1),
        ("the star", "no_match", 1),
        ("the cup", "not_understood", 1),
    ],
)
def test_find_starts_with_its_verdict_and_exits_by_it(shapes, phrase, verdict, status):
    result = run("find", shapes, phrase)
    assert (result.stdout.split(":")[0], result.exit_code, result.stderr) == (verdict, status, "")


@pytest.mark.parametrize(
    "target",
    [
        ["--target", "1"],
        ["--at", "150,50"],
        ["--at", "118,22,182,80"],
        ["--at", "100,0,200,100"],
        ["--at", "50,17", "--scale", "3"],
    ],
)
def test_score_takes_its_target_by_number_point_or_box(shapes, target):
    scored = answer("score", shapes, "the red circle", *target)
    assert (scored["verdict"], scored["target"], scored["success"]) == ("wrong_object", 1, 0)
    assert scored["suggestion"] == "the blue circle"


def test_click_points_and_the_roi_are_in_css_pixels(shapes):
    found = answer("find", shapes, "the circle", "--scale", "2", "--roi", "50,0,150,50")
    assert found["object"]["click"] == pytest.approx([75, 25], abs=1)


def test_a_crowd_is_described_one_object_at_a_time(tmp_path):
    cell = np.pad(np.zeros((10, 10), np.uint8), 4, constant_values=255)
    Image.fromarray(np.tile(cell, (32, 32))).save(crowd := tmp_path / "crowd.png")
    assert "has 1,024 objects" in run("describe", crowd).stderr
    assert run("describe", crowd, "--target", "1023").exit_code == 0


def test_a_blank_picture_is_an_empty_scene(tmp_path):
    Image.new("RGB", (40, 40), "white").save(blank := tmp_path / "blank.png")
    assert answer("describe", blank)["objects"] == []
    assert answer("find", blank, "the circle")["verdict"] == "no_match"
    assert run("score", blank, "it", "--at", "5,5", "--plot", tmp_path / "p.png").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["find", "missing.png", "red"], "missing.png: No such file"),
        (["find", ".", "red"], "Is a directory"),
        (["find", "broken.toml", "red"], "not an image"),
        (["find", "shapes.png", " "], "the phrase must be some words"),
        (["find", "shapes.png", "red", "--vocabulary", "broken.toml"], "not TOML"),
        (["find", "shapes.png", "red", "--measure", "m9"], "--measure"),
        (["find", "shapes.png", "red", "--avoid", "smell"], "cannot avoid 'smell'"),
        (["find", "shapes.png", "red", "--scale", "nan"], "--scale must be above 0"),
        (["find", "shapes.png", "red", "--roi", "9,9,1,1"], "left and top first"),
        (["find", "shapes.png", "red", "--model", "mine"], "needs nouns or detect"),
        (["find", "shapes.png", "red", "--plot", "shapes.png"], "would overwrite"),
        (["find", "shapes.png", "red", "--plot", "no/plot.png"], "no/plot.png: there is no folder"),
        (["describe", "shapes.png", "--plot", "plot.docx"], "cannot be saved as .docx"),
        (["score", "shapes.png", "red"], "--target N or --at"),
        (["score", "shapes.png", "red", "--target", "3"], "from 0 to 2"),
        (["score", "shapes.png", "red", "--at", "100,5"], "no object was found at (100, 5)"),
        (["score", "shapes.png", "red", "--at", "900,5"], "outside the 300 x 100 picture"),
    ],
)
def test_bad_input_gets_one_line_with_its_cause(shapes, monkeypatch, arguments, cause):
    monkeypatch.chdir(shapes.parent)
    Path("broken.toml").write_text("[terms")
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_users_vocabulary_adds_words(shapes, tmp_path):
    (words := tmp_path / "words.toml").write_text('[terms]\n"brand" = "#0000ff"')
    assert answer("find", shapes, "the brand circle", "--vocabulary", words)["index"] == 1


def test_coco_objects_are_matched_by_the_end_of_the_path(shapes, tmp_path):
    boxes = [[20, 20, 60, 60], [220, 20, 60, 60]]
    coco = {
        "images": [{"id": 1, "file_name": "shapes.png", "width": 300, "height": 100}],
        "categories": [{"id": 0, "name": "apple"}, {"id": 1, "name": "book"}],
        "annotations": [{"image_id": 1, "category_id": n, "bbox": b} for n, b in enumerate(boxes)],
    }
    (file := tmp_path / "coco.json").write_text(json.dumps(coco))
    assert answer("find", shapes, "the green book", "--coco", file)["index"] == 1
    other = run("find", draw_shapes(tmp_path / "other.png"), "the book", "--coco", file)
    assert "lists no image named other.png" in other.stderr


def test_a_phrase_that_a_deuteranope_cannot_follow_fails_only_with_cvd(tmp_path):
    dots = draw_shapes(tmp_path / "dots.png", middle="#00a400")
    assert run("find", dots, "the green circle").exit_code == 0
    assert run("find", dots, "the green circle", "--cvd").exit_code == 1
    found = answer("find", dots, "the green circle", "--cvd")
    assert "deuteranopia" in [finding["rule"] for finding in found["findings"]]
    assert "WCAG 1.4.1" in [finding["rule"] for finding in found["advice"]]
    assert run("score", dots, found["suggestion"], "--target", "1", "--cvd").exit_code == 0
    assert run("describe", dots, "--cvd").exit_code == 0


def test_text_is_read_when_the_phrase_needs_it():
    pytest.importorskip("rapidocr")
    assert answer("find", FORM, "the Save button")["object"]["text"] == "Save"
    assert answer("find", FORM, "the Save button", "--no-text")["verdict"] == "not_understood"
    save = str(answer("find", FORM, "the Save button")["index"])
    assert answer("describe", FORM, "--target", save)["objects"][0]["text"] == "Save"
    assert run("score", FORM, "the Save button", "--target", save).exit_code == 0


@pytest.mark.parametrize("text", HOSTILE)
def test_a_users_text_stays_text_in_the_terminal_and_in_plots(shapes, tmp_path, text):
    shown = text.replace("\x1b", "\\x1b")
    plot = tmp_path / "plot.svg"
    assert run("find", shapes, f"red {text}", "--no-text", "--plot", plot).exit_code == 1
    assert not [each for each in ElementTree.parse(plot).iter() if each.tag.endswith("script")]
    assert shown in run("find", tmp_path / text, "red").stderr


def test_the_program_gives_its_version_without_loading_numpy():
    assert (
        subprocess.check_output([*PROGRAM, "--version"], text=True) == f"singleout {__version__}\n"
    )
    timed = [sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"]
    result = subprocess.run(timed, capture_output=True, text=True, check=True)
    assert "describe" in result.stdout
    assert "numpy" not in result.stderr
