"""Pictures of scenes and resolutions."""

import io

import numpy as np
import pytest
from commands import draw_shapes
from PIL import Image

import singleout
from singleout.plots import draw_resolution, draw_scene
from singleout.scene.drawing import MAX_NUMBERS


@pytest.fixture
def scene(tmp_path):
    return singleout.analyze(draw_shapes(tmp_path / "shapes.png"))


def test_a_scene_shows_itself_in_jupyter(scene):
    assert Image.open(io.BytesIO(scene._repr_png_())).format == "PNG"


def test_objects_are_numbered_beside_their_phrases(scene):
    picture, panel = draw_scene(scene, io.BytesIO(), phrases=["a $x^$", "b", "c"]).axes
    assert [text.get_text() for text in picture.texts] == ["0", "1", "2"]
    assert panel.texts[0].get_text().split() == ["0", "a", "$x^$", "1", "b", "2", "c"]


def test_bars_are_the_degrees_likeliest_first(scene):
    score = scene.score("the square", 0)
    figure = draw_resolution(score)
    panel = figure.axes[1]
    assert [bar.get_width() for bar in panel.patches] == pytest.approx([1, 0, 0], abs=0.05)
    names = [label.get_text() for label in panel.get_yticklabels()]
    assert (names[0], "0 (target)" in names) == ("2", True)
    confidence = scene.resolve("the square").confidence
    assert figure.get_suptitle() == f"“the square”: wrong object, confidence {confidence:.2f}"


def test_a_crowd_without_pixels_gets_only_as_many_numbers_as_can_be_read():
    crowd = singleout.from_boxes([(n, 0, n + 1, 9) for n in range(2000)], size=(2000, 9))
    assert len(draw_scene(crowd).axes[0].texts) == MAX_NUMBERS


@pytest.mark.parametrize("shape", [(1, 1), (1, 20_000), (20_000, 1)])
def test_a_sliver_with_no_objects_can_be_drawn(shape, tmp_path):
    found = singleout.analyze(np.zeros(shape, np.uint8)).resolve("the circle")
    draw_resolution(found, tmp_path / "plot.png")
    assert max(Image.open(tmp_path / "plot.png").size) < 1500


def test_a_scene_of_attributes_has_no_picture():
    with pytest.raises(ValueError, match="no picture"):
        draw_scene(singleout.from_attributes([{"type": "cube"}]))
