"""Phrases about app screens, and the assertion that checks them."""

import io
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import singleout
from singleout.testing import assert_singles_out
from singleout.vision.roles import CONTROLS

SCREENS = Path(__file__).parent.parent / "fixtures" / "screens"
CANVAS = SCREENS / "canvas.png"


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@cache
def form():
    pytest.importorskip("rapidocr")
    return singleout.analyze(SCREENS / "form-dark.png", text=True)


def failure(*arguments, **options):
    with pytest.raises(AssertionError) as caught:
        assert_singles_out(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("phrase", "at"),
    [
        ("the blue Save button", (40, 235)),
        ("Save", (66, 246)),
        ("tap save as", (150, 246)),
        ('Click "Delete".', (240, 246)),
        ("the field below Email", (180, 196)),
        ("the field below Name", (180, 122)),
        ("the Email field", (180, 196)),
        ("the button right of Save", (150, 246)),
        ("Item 7", (110, 324)),
        ("the + button", (320, 324)),
        ("the card", (66, 246)),
    ],
)
def test_captions_widgets_and_relations_single_out_their_object(phrase, at):
    assert assert_singles_out(form(), phrase, at=at, scale=2) == form().resolve(phrase).object


@pytest.mark.parametrize("phrase", ["Tap Back", "the Top button", "Item 3", "the % button"])
def test_a_caption_that_is_absent_is_never_promised_even_if_it_is_a_known_word(phrase):
    found = form().resolve(phrase)
    assert found.verdict in ("no_match", "unsure") and found.confidence < 0.5


@pytest.mark.parametrize("text", [None, True])
def test_the_printed_instruction_is_not_its_own_target(text):
    pytest.importorskip("rapidocr")
    image = Image.open(CANVAS)
    ImageDraw.Draw(image).rectangle((0, 0, 360, 50), "white")
    ImageDraw.Draw(image).text((60, 15), "Tap the red circle", "red", font_size=20)
    assert (
        assert_singles_out(image, "Tap the red circle", at=(70, 100), text=text).shape == "circle"
    )


@pytest.mark.parametrize("verb", ["tap", "double click", "give me"])
def test_a_verb_before_a_widget_is_not_its_caption(verb):
    pytest.importorskip("rapidocr")
    scene = singleout.analyze(SCREENS / "form-light.png", text=True)
    assert scene.resolve(f"{verb} button Save").object.text == "Save"


def test_a_repair_says_a_caption_once():
    pytest.importorskip("rapidocr")
    scene = singleout.analyze(SCREENS / "form-light.png", text=True)
    target = scene.resolve("the Save button").index
    assert scene.score('the green "SAVE" button', target).suggestion == 'the "Save" button'


def test_filler_that_names_a_button_is_its_caption():
    pytest.importorskip("rapidocr")
    scene = singleout.analyze(SCREENS / "form-light.png", text=True)
    assert scene.resolve("the blue ok button").verdict in ("no_match", "unsure")
    assert scene.describe(scene.resolve('"Save as"').index).text == 'the "Save as" button'


def test_a_title_does_not_hide_the_button_that_shares_its_words():
    pytest.importorskip("rapidocr")
    image = Image.new("RGB", (480, 320), "white")
    pen = ImageDraw.Draw(image)
    pen.text((20, 20), "Search", "blue", font_size=28)
    pen.rectangle((140, 200, 340, 260), "navy")
    pen.text((240, 230), "SEARCH", "white", anchor="mm", font_size=24)
    found = singleout.find(image, "the Search button")
    assert "button" in [found.scene.objects[index].role for index in found.candidates]


def test_a_caption_in_lower_case_is_looked_for_in_the_bytes_of_a_screenshot():
    pytest.importorskip("rapidocr")
    assert assert_singles_out(CANVAS.read_bytes(), "tap start").text == "Start"


def test_the_middle_of_a_ring_counts_as_the_ring():
    assert assert_singles_out(CANVAS, "the blue circle", at=(70, 195)).color == "blue"


def test_a_failure_names_the_rivals_suggests_a_phrase_and_saves_a_picture():
    message = failure(CANVAS, "the red one", at=(70, 100))
    assert "ambiguous" in message
    assert re.search(r"degree [01]\.\d\d .*red circle.*\(the target\)", message)
    assert re.search(r"degree [01]\.\d\d .*red square", message)
    assert_singles_out(CANVAS, re.search("Try: (.*)", message)[1], at=(70, 100))
    [picture] = Path("singleout-failures").iterdir()
    assert message.endswith(str(picture.absolute()))
    assert Image.open(io.BytesIO(picture.read_bytes())).size == (360, 320)


@pytest.mark.parametrize(
    ("phrase", "at", "said"),
    [
        ("the red square", (70, 100), "wrong object"),
        ("the red circle", (5, 300), "No object was found at (5, 300)"),
        ("the green square", None, "matches nothing"),
        ("the striped circle", None, "not understood: striped"),
        ("the red one", None, "Try, for object"),
    ],
)
def test_each_kind_of_failure_says_what_it_is(phrase, at, said):
    assert said in failure(CANVAS, phrase, **({"at": at} if at else {}))


def test_a_picture_that_cannot_be_saved_does_not_hide_the_failure():
    Path("taken").touch()
    message = failure(CANVAS, "the red one", failures="taken")
    assert "ambiguous" in message
    assert "could not be saved" in message


def test_colour_vision_is_checked_on_request():
    assert_singles_out(CANVAS, "the red circle", cvd="tritanopia")
    assert "deuteranopia" in failure(CANVAS, "the red circle", cvd=True)
    suggestion = re.search("Try: (.*)", failure(CANVAS, "the circle", at=(70, 100), cvd=True))[1]
    assert_singles_out(CANVAS, suggestion, at=(70, 100), cvd=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"at": (200, 100), "scale": 3}, "outside the 360 x 320"),
        ({"at": (1, 2, 3)}, "must be a point"),
        ({"scale": 0}, "scale must be above 0"),
        ({"cvd": "red"}, "cvd must be one of"),
    ],
)
def test_bad_arguments_are_errors_and_not_failures(options, cause):
    with pytest.raises(ValueError, match=cause):
        assert_singles_out(CANVAS, "the red circle", **options)


def test_without_the_extra_a_caption_gets_the_install_command_and_shapes_still_work():
    script = f"""
import sys
sys.modules["rapidocr"] = None
sys.path.insert(0, {str(Path(singleout.__file__).parent.parent)!r})
from singleout.testing import assert_singles_out
print(assert_singles_out({str(CANVAS)!r}, "the red circle").shape)
assert_singles_out({str(CANVAS)!r}, "Tap Start")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "circle\n"
    assert 'pip install ".[ocr]"' in done.stderr.splitlines()[-1]


def test_a_sign_is_part_of_a_caption():
    pytest.importorskip("rapidocr")
    image = Image.new("RGB", (400, 160), "white")
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((130, 60, 270, 104), 6, "#1a73e8")
    pen.text((200, 82), "Zoom +", "white", anchor="mm", font_size=18)
    scene = singleout.analyze(image, text=True)
    assert scene.resolve("tap Zoom +").verdict == "unique"
    assert scene.resolve("tap Zoom -").verdict == "no_match"


def test_a_screen_lists_its_controls_by_role_and_a_repair_keeps_the_speakers_words():
    pytest.importorskip("rapidocr")
    scene = singleout.analyze(CANVAS.with_name("app.png"), text=True)
    roles = [scene.objects[index].role for index in scene.listed]
    assert {"button", "checkbox", "field"} <= {*roles} <= {*CONTROLS}
    assert roles == sorted(roles, key=CONTROLS.index)
    target = scene.resolve("Click the bin in the Desk row").index
    assert scene.score("Click the bin", target).suggestion == 'Click the bin in the "Desk" row'


def test_an_unchanged_screen_is_read_once_and_a_changed_one_again():
    image = np.full((100, 300, 3), 255, np.uint8)
    image[30:70, 30:70], image[30:70, 200:240] = (220, 30, 30), (30, 60, 220)
    red, blue = (assert_singles_out(image, f"the {c} square", text=False) for c in ("red", "blue"))
    assert red.scene is blue.scene
    image[30:70, 30:70], image[30:70, 200:240] = (30, 60, 220), (220, 30, 30)
    assert assert_singles_out(image, "the red square", text=False).index == 1


@pytest.mark.parametrize(
    ("whole", "width", "phrase"),
    [("Delete all", 372, "Tap Delete"), ("Download", 376, "Tap Download")],
)
def test_a_caption_that_runs_off_the_side_promises_nothing(whole, width, phrase):
    pytest.importorskip("rapidocr")
    picture, font = Image.new("RGB", (480, 200), "white"), ImageFont.load_default(22)
    pen = ImageDraw.Draw(picture)
    for x, caption in (20, "Cancel"), (160, "Help"), (290, whole):
        pen.rounded_rectangle((x, 70, x + font.getlength(caption) + 32, 120), 6, "#2858c8")
        pen.text((x + 16, 82), caption, "white", font)
    scene = singleout.analyze(picture.crop((0, 0, width, 200)), text=True)
    assert scene.resolve(phrase).verdict == "unsure"
    assert scene.resolve("Tap Help").verdict == "unique"
