import tomllib
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw

from singleout.vision.screen.icons import icon_names, name_icons

pytest.importorskip("onnxruntime")

STROKES = {
    "plus": [[(24, 6), (24, 42)], [(6, 24), (42, 24)]],
    "close": [[(8, 8), (40, 40)], [(8, 40), (40, 8)]],
    "menu": [[(6, y), (42, y)] for y in (11, 24, 37)],
    "check": [[(6, 26), (18, 38), (42, 12)]],
    "chevron left": [[(32, 6), (14, 24), (32, 42)]],
    "chevron right": [[(16, 6), (34, 24), (16, 42)]],
    "arrow up": [[(10, 20), (24, 6), (38, 20)], [(24, 6), (24, 43)]],
    "arrow up right": [[(14, 8), (40, 8), (40, 34)], [(40, 8), (8, 40)]],
    "envelope": [[(4, 10), (44, 10), (44, 39), (4, 39), (4, 10), (24, 26), (44, 10)]],
}
# The picture is 144 px across, and its glyph takes up the middle third.
GLYPH = np.array([48, 48, 96, 96])


def picture(strokes, ink="black", ground="white", face=None, radius=0):
    image = Image.new("RGB", (144, 144), ground)
    draw = ImageDraw.Draw(image)
    if face:
        draw.rounded_rectangle(face, radius, "royalblue")
    for points in strokes:
        draw.line([(x + 48, y + 48) for x, y in points], ink, 4, "curve")
    return image


def degrees_of(image, box=GLYPH, side=24):
    small = np.array(image.resize((3 * side, 3 * side), Image.Resampling.BOX))
    return name_icons(small, [np.array(box) * side // 48])[0]


@pytest.mark.parametrize("side", [16, 24, 96])
@pytest.mark.parametrize("name", STROKES)
def test_plainly_drawn_icons_get_their_names_at_any_size(name, side):
    assert degrees_of(picture(STROKES[name]), side=side)[name] > 0.5


@pytest.mark.parametrize(
    ("ink", "ground"),
    [("white", "black"), ("#bbb", "#eee"), ("white", "crimson"), ("teal", "white")],
)
def test_colour_and_contrast_do_not_change_a_name(ink, ground):
    assert degrees_of(picture(STROKES["envelope"], ink, ground))["envelope"] > 0.8


@pytest.mark.parametrize(("face", "radius"), [((28, 28, 116, 116), 44), ((4, 30, 140, 114), 8)])
def test_the_box_may_be_that_of_a_button(face, radius):
    button = picture(STROKES["check"], "white", face=face, radius=radius)
    assert degrees_of(button, face)["check"] > 0.5


@pytest.mark.parametrize("box", [GLYPH + 6, (20, 20, 124, 124), (-10, -10, 200, 200)])
def test_the_box_may_be_off_or_loose(box):
    assert degrees_of(picture(STROKES["envelope"]), box)["envelope"] > 0.8


def test_a_logo_is_named():
    image = Image.new("RGB", (144, 144), "white")
    ImageDraw.Draw(image).rounded_rectangle((48, 55, 96, 89), 10, "red")
    ImageDraw.Draw(image).polygon([(67, 65), (80, 72), (67, 79)], "white")
    assert degrees_of(image, side=48)["youtube"] > 0.5


def test_a_scribble_is_unnamed():
    scribble = [[(4, 40), (12, 6), (30, 44), (44, 20), (6, 18), (40, 6), (22, 30)]]
    assert sum(degrees_of(picture(scribble)).values()) < 0.5


@pytest.mark.parametrize("box", [(0, 0, 20, 20), (70, 70, 70, 70), (200, 200, 220, 220)])
def test_a_box_with_nothing_in_it_is_unnamed(box):
    assert name_icons(np.array(picture(STROKES["plus"])), [box]) == [{}]


def test_each_box_gets_a_few_names_with_the_best_first():
    image = np.array(picture(STROKES["menu"]))
    named = name_icons(image, [(0, 0, 9, 9), GLYPH] * 40)
    assert [[*each][:1] for each in named] == [[], ["menu"]] * 40
    degrees = [*named[1].values()]
    assert degrees == sorted(degrees, reverse=True)
    assert len(degrees) <= 5 and min(degrees) >= 0.02 and sum(degrees) <= 1
    assert name_icons(image, []) == []


def test_the_vocabulary_has_words_only_for_names_that_the_network_gives():
    words = tomllib.loads(files("singleout.fuzzy.vocabularies").joinpath("icons.toml").read_text())
    assert words["icons"].keys() <= set(icon_names())
    for name, others in words["icons"].items():
        assert all(other == other.lower() for other in others)
        assert len(set(" ".join([name, *others]).split())) <= 20, "the matcher reads no more"
