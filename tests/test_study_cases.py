"""From a user's pictures and phrases to trials."""

from pathlib import Path

import pytest
from commands import draw_shapes, write_cases
from PIL import Image, ImageDraw

import singleout
from singleout import study
from singleout.batch import Settings
from singleout.study.instructions import instruction
from singleout.study.touching import is_fragment, parts_of_target

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def shapes():
    return singleout.analyze(FIXTURES / "flat" / "shapes.png")


@pytest.mark.parametrize(
    ("phrase", "told"),
    [
        ("that red circle", "Touch that red circle"),
        ("This one", "Touch this one"),
        ("my left circle", "Touch my left circle"),
        ("Red circle", "Touch the red circle"),
        ("the star or the square", "Touch the star or the square"),
        ("put the star on the square", "put the star on the square"),
        *((text, text) for text in ("left of the star", "something red", "left", "Bob's circle")),
        *((text, text) for text in ("grab the star", "could you hand me the star?", "it's yellow")),
        *((text, text) for text in ("the circle is red", "Open Settings", "Share the cart")),
        ("Star the message", "Star the message"),
    ],
)
def test_only_a_bare_noun_phrase_is_made_an_order(shapes, phrase, told):
    assert instruction(shapes.resolve(phrase)) == told


def test_a_caption_is_shown_as_it_was_written():
    pytest.importorskip("rapidocr")
    form = singleout.analyze(FIXTURES / "screens" / "form-light.png", text=True)
    told = [instruction(form.resolve(phrase)) for phrase in ("Save as", "the Delete button")]
    assert told == ["Save as", "Touch the Delete button"]


@pytest.mark.parametrize(
    ("phrase", "parts"),
    [
        ("the gray one", ["blue", "red"]),
        ("the striped one", ["blue", "red"]),
        ("the square", ["blue"]),
        ("the blue one", ["red"]),
    ],
)
def test_what_lies_on_the_target_is_part_of_it_unless_the_phrase_could_mean_that(phrase, parts):
    picture = Image.new("RGB", (400, 300), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((50, 50, 250, 250), "gray")
    pen.rectangle((130, 130, 170, 170), "blue")
    pen.rectangle((60, 60, 100, 100), "red")
    pen.rectangle((300, 60, 340, 100), "green")
    scene = singleout.analyze(picture)
    found = parts_of_target(scene.score(phrase, scene.object_at(240, 240).index))
    assert sorted(scene.objects[index].color for index in found) == parts


def test_a_finders_own_parts_count_for_their_whole_and_are_never_asked_for():
    boxes = [(10, 10, 30, 30), (40, 10, 90, 30), (10, 60, 30, 80)]
    found = singleout.Detections(
        boxes, roles=["checkbox", "text", "checkbox"], parents=[None, 0, None]
    )
    scene = singleout.analyze(Image.new("RGB", (100, 100)), boxes=found)
    assert parts_of_target(scene.score("the top checkbox", 0)) == [1]
    assert [is_fragment(each) for each in scene.objects] == [False, True, False]


def test_a_folder_of_screenshots_has_no_trial_on_a_piece_of_a_letter(tmp_path):
    (tmp_path / "form.png").write_bytes((FIXTURES / "screens" / "form-dark.png").read_bytes())
    built = study.build(tmp_path / "own", cases=tmp_path, settings=Settings(text=False))
    tops = [int(trial.item.split()[-3]) for trial in built.trials]
    # The three buttons and the circle at least; all the lettering that is found lies above them.
    assert len(tops) >= 4
    assert min(tops) > 440
    assert "objects are not asked for" in built.notes[0]


def test_a_stray_letter_on_a_screen_is_a_fragment_and_a_word_is_not():
    pytest.importorskip("rapidocr")
    picture = Image.new("RGB", (800, 200), "white")
    for x, text in (40, "Settings"), (400, "R"):
        ImageDraw.Draw(picture).text((x, 80), text, "black", font_size=24)
    objects = singleout.analyze(picture, text=True).objects
    assert [(each.text, is_fragment(each)) for each in objects if each.text] == [
        ("Settings", False),
        ("R", True),
    ]


def test_groups_are_left_out_with_a_note(tmp_path):
    draw_shapes(tmp_path / "a.png")
    rows = [("a.png", "both circles", "0+1"), ("a.png", "the circles", ""), ("a.png", "square", "")]
    cases = write_cases(tmp_path / "c.csv", rows, header=("image", "phrase", "target"))
    built = study.build(tmp_path / "own", cases=cases)
    assert [trial.phrase for trial in built.trials] == ["square"]
    assert [note.endswith("cannot pick a group.") for note in built.notes] == [True, True]


def test_each_list_has_its_share_of_each_writer_in_any_order_of_rows(tmp_path):
    draw_shapes(tmp_path / "a.png")
    rows = [("a.png", "circle", target, writer) for target, writer in ("0a", "0b", "1b", "1a")]
    cases = write_cases(tmp_path / "c.csv", rows, header=("image", "phrase", "target", "writer"))
    built = study.build(tmp_path / "own", cases=cases)
    writers = [[built.trials[at].columns["writer"] for at in each] for each in built.lists]
    assert writers == [["a", "b"], ["b", "a"]]
