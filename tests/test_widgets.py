import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from singleout.vision.writing import is_screen


@pytest.mark.parametrize("size", [13, 16, 24])
def test_a_small_caption_in_a_tight_button_makes_a_screen(size):
    image = Image.new("RGB", (300, 200), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    pen.rectangle((40, 40, 40 + font.getlength("Next") + size, 40 + 1.6 * size), "#eee", "#777")
    pen.text((40 + size / 2, 40 + 0.8 * size), "Next", "black", font, anchor="lm")
    assert is_screen(np.array(image))


def test_a_close_row_of_shapes_is_no_word():
    image = Image.new("RGB", (300, 200), "white")
    for left in range(40, 140, 20):
        ImageDraw.Draw(image).ellipse((left, 60, left + 17, 100), "navy")
    assert not is_screen(np.array(image))
