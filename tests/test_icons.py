import tomllib
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw

from singleout.vision.screen.icons import icon_meanings, name_icons

pytest.importorskip("onnxruntime")

STROKES = {
    "plus": [[(24, 6), (24, 42)], [(6, 24), (42, 24)]],
    "close": [[(8, 8), (40, 40)], [(8, 40), (40, 8)]],
    "menu": [[(6, y), (42, y)] for y in (11, 24, 37)],
    "check": [[(6, 26), (18, 38), (42, 12)]],
    "chevron left": [[(32, 6), (14, 24), (32, 42)]],
    "chevron right": [[(16, 6), (34, 24), (16, 42)]],
    "arrow up": [[(10, 20), (24, 6), (38, 20)], [(24, 6), (24, 43)]],
    "envelope": [[(4, 10), (44, 10), (44, 39), (4, 39), (4, 10), (24, 26), (44, 10)]],
}


def glyph(strokes, side=48):
    image = Image.new("L", (48, 48))
    for points in strokes:
        ImageDraw.Draw(image).line(points, 255, 4, "curve")
    return np.array(image.resize((side, side), Image.Resampling.BOX))


@pytest.mark.parametrize("side", [16, 24, 96])
def test_plainly_drawn_icons_get_their_names_at_any_size(side):
    named = name_icons([glyph(strokes, side) for strokes in STROKES.values()])
    for meaning, degrees in zip(STROKES, named, strict=True):
        assert degrees[meaning] > 0.5, meaning


def test_a_faint_icon_is_named_as_a_strong_one_is():
    strong = glyph(STROKES["envelope"], 24)
    degrees = [each["envelope"] for each in name_icons([strong, strong // 5])]
    assert degrees == pytest.approx([1, 1], abs=0.15)


def test_a_scribble_is_unnamed():
    scribble = glyph([[(4, 40), (12, 6), (30, 44), (44, 20), (6, 18), (40, 6), (22, 30)]])
    (degrees,) = name_icons([scribble])
    assert max(map(degrees.get, icon_meanings())) < 0.5


def test_the_vocabulary_has_words_for_just_the_meanings_that_the_network_knows():
    words = tomllib.loads(files("singleout.fuzzy.vocabularies").joinpath("icons.toml").read_text())
    assert words["icons"].keys() == set(icon_meanings())
    assert len(words["icons"]) >= 150
    assert all(word == word.lower() for each in words["icons"].values() for word in each)
