import io
import socket
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from screens import widgets

from singleout.vision.click import click_point

pytest.importorskip("rapidocr")

SCREENS = Path(__file__).parent.parent / "fixtures" / "screens"


@cache
def form(name):
    """Chromium's picture of form.html, and its pixels per CSS pixel."""
    theme, _, quality = name.partition(" jpeg ")
    image = Image.open(SCREENS / f"form-{theme}.png").convert("RGB")
    if quality:
        image.save(buffer := io.BytesIO(), "JPEG", quality=int(quality))
        image = Image.open(buffer)
    return widgets(np.array(image)), image.width / 360


def page(size=(480, 320), ground="white"):
    image = Image.new("RGB", size, ground)
    return image, ImageDraw.Draw(image)


def write(pen, xy, text, color="black", size=24, **options):
    pen.text(xy, text, color, ImageFont.load_default(size), **options)


def having(screen, role):
    return np.flatnonzero(screen.fits[role] >= 0.5).tolist()


def texts(image):
    return [text for text in widgets(np.array(image)).texts if text]


FORMS = pytest.mark.parametrize("name", ["light", "dark", "dark jpeg 75"])


@FORMS
def test_a_button_and_its_caption_are_one_object_coloured_by_the_fill(name):
    screen, scale = form(name)
    below_the_sentence = screen.xyxy[:, 1] / scale > 60
    [save] = np.flatnonzero(below_the_sentence & [text == "Save" for text in screen.texts])
    assert screen.xyxy[save] / scale == pytest.approx([32, 228, 101, 264], abs=2)
    assert screen.rgb[save] == pytest.approx([0x1A, 0x5F, 0xE0], abs=6)
    assert [screen.texts[i] for i in having(screen, "button")][:3] == ["Save", "Save as", "Delete"]


@FORMS
def test_fields_are_found_inside_their_card_whether_filled_or_empty(name):
    screen, scale = form(name)
    fields, [card] = having(screen, "field"), having(screen, "card")
    assert [screen.texts[i] for i in fields] == ["Name", "Email"]
    assert [screen.other_texts[i] for i in fields] == [("Your full name",), ()]
    boxes = np.array([[32, 104, 328, 140], [32, 178, 328, 214]])
    assert screen.xyxy[fields] / scale == pytest.approx(boxes, abs=3)
    assert screen.xyxy[card][[0, 2]] / scale == pytest.approx([16, 344], abs=2)


@FORMS
def test_an_icon_of_several_strokes_is_one_and_a_round_button_is_a_circle(name):
    screen, scale = form(name)
    menu, add = having(screen, "icon")
    assert screen.centroid_xy[menu] / scale == pytest.approx([216, 324], abs=2)
    assert having(screen, "circle") == [add]
    assert screen.rgb[add] == pytest.approx([0x1E, 0x9E, 0x3E], abs=6)


def test_a_highlighted_word_stays_in_its_sentence():
    assert form("light")[0].texts[0] == "When you are done, press Save to keep it."


def test_a_link_in_a_sentence_is_an_object_of_its_own():
    image, pen = page()
    write(pen, (20, 40), "Read the")
    write(pen, (124, 40), "house rules", "blue")
    write(pen, (256, 40), "before you play")
    assert sorted(texts(image)) == ["Read the house rules before you play", "house rules"]


def test_wrapped_prose_is_one_text_and_a_tight_list_keeps_its_items():
    image, pen = page()
    write(pen, (20, 20), "Open the file in\na new window")
    write(pen, (300, 160), "Cut\nCopy\nPaste")
    found = texts(image)
    assert found[0] == "Open the file in a new window"
    assert {"Cut", "Copy", "Paste"} < set(found)


def test_buttons_that_touch_keep_their_own_captions():
    image, pen = page()
    for left, caption in (20, "okay"), (100, "Okay"):
        pen.rectangle((left, 40, left + 80, 80), "#eee", "#666", 2)
        write(pen, (left + 40, 60), caption, anchor="mm")
    screen = widgets(np.array(image))
    assert [screen.texts[i] for i in having(screen, "button")] == ["okay", "Okay"]


def test_an_underline_makes_a_field_but_a_divider_does_not():
    image, pen = page()
    write(pen, (32, 40), "Password", "gray")
    pen.line((30, 74, 440, 74), "gray", 2)
    write(pen, (32, 160), "Help")
    pen.line((0, 194, 480, 194), "#ddd", 2)
    screen = widgets(np.array(image))
    assert [screen.texts[i] for i in having(screen, "field")] == ["Password"]


def test_lone_characters_are_letters_or_digits_and_never_shapes():
    image, pen = page()
    for place, (glyph, color) in enumerate(
        zip("A7Oi", ["red", "gold", "blue", "black"], strict=True)
    ):
        write(pen, (30 + 70 * place, 40), glyph, color, 60)
    pen.ellipse((320, 50, 370, 100), "green")
    screen = widgets(np.array(image))
    assert screen.texts == ["A", "7", "O", "i", None]
    assert (having(screen, "letter"), having(screen, "digit")) == ([0, 2, 3], [1])
    assert having(screen, "circle") == having(screen, "shape") == [4]


def test_the_keys_of_a_keypad_are_buttons_named_by_their_signs():
    image, pen = page()
    for place, sign in enumerate("1+/=8"):
        pen.rectangle((20 + 80 * place, 40, 90 + 80 * place, 110), "#ddd")
        write(pen, (55 + 80 * place, 75), sign, size=40, anchor="mm")
    screen = widgets(np.array(image))
    assert screen.texts == list("1+/=8")
    assert len(having(screen, "button")) == 5


@pytest.mark.parametrize("line_px", [3, 12, 24])
def test_a_ring_is_one_object_clicked_on_its_line(line_px):
    image, pen = page()
    pen.ellipse((100, 100, 200, 200), outline="red", width=line_px)
    screen = widgets(np.array(image))
    assert len(screen) == 1
    x, y = click_point(screen.xyxy[0], screen.masks[0])
    assert image.getpixel((int(x), int(y))) == (255, 0, 0)


def test_a_white_box_on_white_is_white():
    image, pen = page()
    pen.rectangle((100, 100, 200, 200), "white", "black", 3)
    assert widgets(np.array(image)).rgb.round().tolist() == [[255, 255, 255]]


def test_small_dots_set_close_together_stay_apart():
    image, pen = page((960, 640))
    for place, color in enumerate(["red", "green", "blue"]):
        pen.ellipse((100 + 18 * place, 100, 111 + 18 * place, 111), color)
    assert widgets(np.array(image)).rgb.argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["cat", "coffee"])
def test_text_is_read_over_a_photograph(name):
    image = Image.open(SCREENS.parent / "photos" / f"{name}.jpg").resize((480, 320))
    write(ImageDraw.Draw(image), (60, 120), "Summer sale", "white", 32)
    assert "Summer sale" in texts(image)


def test_the_status_bar_and_the_screen_behind_a_dialog_are_left_out():
    image, pen = page((540, 960), "#666")
    write(pen, (16, 10), "9:41", "white", 20)
    write(pen, (30, 120), "Delete")
    pen.rectangle((50, 380, 490, 580), "white")
    write(pen, (80, 410), "Are you sure?")
    write(pen, (380, 530), "Delete", "red")
    assert texts(image) == ["Are you sure?", "Delete"]


def test_a_light_card_on_a_dark_theme_hides_nothing():
    image, pen = page((540, 960), "#444")
    pen.rectangle((50, 380, 490, 580), "white")
    write(pen, (80, 410), "Welcome")
    write(pen, (200, 700), "Privacy", "#aaa")
    assert texts(image) == ["Welcome", "Privacy"]


def test_each_line_of_a_long_page_is_read_once():
    image, pen = page((400, 4200))
    tops = range(1700, 2200, 45)
    for top in tops:
        write(pen, (20, top), f"Row {top}")
    assert texts(image) == [f"Row {top}" for top in tops]


@pytest.mark.parametrize("shape", [(1, 1), (3, 3000), (3000, 2), (200, 200)])
def test_a_blank_screen_has_no_objects(shape):
    assert len(widgets(np.zeros((*shape, 3), np.uint8))) == 0


def test_reading_is_silent_and_needs_no_network(monkeypatch, capfd):
    from singleout.vision.screen import ocr

    for remembered in ocr._engine, ocr._line_reader, ocr._read:
        remembered.cache_clear()
    monkeypatch.delattr(socket, "getaddrinfo")
    image, pen = page()
    assert texts(image) == []
    write(pen, (20, 20), "Hello")
    assert texts(image) == ["Hello"]
    assert capfd.readouterr() == ("", "")


def test_hollow_and_partly_hidden_shapes_keep_their_names_and_a_star_is_no_letter():
    image, pen = page()
    pen.rectangle((20, 40, 90, 110), outline="orange", width=4)
    pen.ellipse((130, 30, 220, 120), "purple")
    pen.rectangle((195, 85, 265, 155), "teal")
    angles, radii = np.arange(10) * np.pi / 5, np.tile([45, 17], 5)
    pen.polygon(
        [*zip(370 + radii * np.sin(angles), 80 - radii * np.cos(angles), strict=True)], "gold"
    )
    screen = widgets(np.array(image))
    shapes = [screen.shape(index) for index in np.argsort(screen.xyxy[:, 0])]
    assert shapes == ["square", "circle", "square", "star"]
