from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from screens import widgets

import singleout
from singleout.vision.roles import ROLES, STATES
from singleout.vision.writing import is_screen

pytest.importorskip("rapidocr")

APP = Path(__file__).parent.parent / "fixtures" / "screens" / "app.png"


@cache
def app():
    return widgets(np.array(Image.open(APP).convert("RGB")))


def page(size, ground="white"):
    image = Image.new("RGB", size, ground)
    return image, ImageDraw.Draw(image, "RGBA")


def write(pen, xy, text, color="#222", size=15, anchor="lm"):
    pen.text(xy, text, color, ImageFont.load_default(size), anchor=anchor)


def having(screen, role):
    return np.flatnonzero(screen.fits[role] >= 0.5).tolist()


def names(screen, role):
    return [screen.texts[i] for i in having(screen, role)]


def flagged(screen, column):
    return [screen.texts[i] for i in np.flatnonzero(screen.columns[column] >= 0.5)]


def texts_in(screen, container):
    x0, y0, x1, y1 = screen.xyxy[container]
    held = [x0 < x < x1 and y0 < y < y1 for x, y in screen.centroid_xy]
    return [text for text, inside in zip(screen.texts, held, strict=True) if inside and text]


@pytest.mark.parametrize(
    ("role", "labels"),
    [
        ("field", ["Town"]),
        ("dropdown", ["Carrier"]),
        ("slider", ["Weight"]),
        ("checkbox", ["Gift wrap", "Insurance"]),
        ("radio", ["Morning", "Evening"]),
        ("switch", ["Tracking"]),
        ("menu item", ["Overview", "Orders", "Customers", "Reports"]),
    ],
)
def test_each_control_has_its_role_and_goes_by_its_label(role, labels):
    assert names(app(), role) == labels


def test_a_placeholder_or_a_value_is_another_name():
    [field], [dropdown] = having(app(), "field"), having(app(), "dropdown")
    assert app().other_texts[field] == ("Where to send it",)
    assert app().other_texts[dropdown] == ("Royal Mail",)


def test_states_are_seen():
    assert sorted(flagged(app(), "checked")) == ["Evening", "Gift wrap", "Tracking"]
    assert flagged(app(), "disabled") == ["Recall"]
    assert {"Overview", "Orders", "Customers"} & {*flagged(app(), "selected")} == {"Orders"}


def test_a_label_is_part_of_its_control():
    screen = app()
    box, label = (i for i, text in enumerate(screen.texts) if text == "Insurance")
    assert screen.wholes[[box, label]].tolist() == [box, box]


def test_icons_are_named_where_they_stand():
    screen = app()
    places = {
        meaning: screen.centroid_xy[[icons.get(meaning, 0) >= 0.5 for icons in screen.icons]]
        for meaning in ("search", "bell", "trash", "gear")
    }
    assert places["search"] == pytest.approx(np.array([[821, 26]]), abs=4)
    assert places["bell"] == pytest.approx(np.array([[865, 26]]), abs=4)
    assert (len(places["trash"]), len(places["gear"])) == (3, 0)


def test_a_table_has_rows_of_separate_cells_under_a_heading():
    screen = app()
    [table] = having(screen, "table")
    rows = [row for row in having(screen, "row") if screen.xyxy[row, 1] >= screen.xyxy[table, 1]]
    assert [texts_in(screen, row)[:2] for row in rows] == [
        ["Item", "Town"],
        ["Lamp", "Leeds"],
        ["Desk", "Derby"],
        ["Sofa", "Truro"],
    ]
    assert screen.columns["heading"][rows].tolist() == [1, 0, 0, 0]


def test_the_large_parts_of_a_page_are_objects():
    screen = app()
    [sidebar], [header] = having(screen, "sidebar"), having(screen, "header")
    assert screen.xyxy[sidebar] == pytest.approx([0, 0, 170, 620], abs=2)
    assert screen.xyxy[header] == pytest.approx([170, 0, 900, 52], abs=2)
    assert [screen.other_texts[i] for i in having(screen, "card")] == [("Delivery",), ("Stock",)]


def test_a_blank_screen_still_has_every_role_and_column():
    screen = widgets(np.zeros((50, 50, 3), np.uint8))
    assert screen.fits.keys() >= {*ROLES}
    assert screen.columns.keys() >= {*STATES}


@pytest.mark.parametrize(
    ("paper", "panel", "ink"), [("white", "white", "#222"), ("#121212", "#303134", "#eee")]
)
def test_what_a_dialog_covers_is_left_out_in_either_theme(paper, panel, ink):
    image, pen = page((520, 440), paper)
    write(pen, (24, 40), "Your albums", ink, 20)
    pen.rectangle((0, 0, 520, 440), (0, 0, 0, 128))
    pen.rounded_rectangle((90, 120, 430, 300), 10, panel)
    write(pen, (114, 160), "Remove this album?", ink, 18)
    write(pen, (114, 200), "It has nine photos", ink)
    screen = widgets(np.array(image))
    assert [*filter(None, screen.texts)] == ["Remove this album?", "It has nine photos"]
    assert [screen.other_texts[i] for i in having(screen, "dialog")] == [("Remove this album?",)]


def test_a_small_form_on_a_large_page_keeps_its_text_and_a_star_is_no_part_of_a_label():
    image, pen = page((1920, 1080))
    write(pen, (800, 240), "Email *", size=14)
    pen.rounded_rectangle((800, 256, 1100, 292), 4, "white", "#8a8f98")
    pen.rounded_rectangle((800, 316, 1100, 352), 4, "#1a63d8")
    write(pen, (950, 334), "Pay now", "white", 14, "mm")
    screen = widgets(np.array(image))
    assert (names(screen, "field"), names(screen, "button")) == (["Email"], ["Pay now"])
    assert not having(screen, "icon")


@pytest.mark.parametrize("alpha", [255, 110])
def test_bars_go_by_their_axis_and_legend_and_a_swatch_is_no_bar(alpha):
    image, pen = page((520, 360))
    for level in range(5):
        pen.line((50, 320 - 60 * level, 500, 320 - 60 * level), "#ddd")
        write(pen, (42, 320 - 60 * level), str(10 * level), "#666", 12, "rm")
    for k, (series, rgb) in enumerate([("North", (40, 110, 220)), ("South", (230, 120, 30))]):
        pen.rectangle((180 + 100 * k, 24, 204 + 100 * k, 35), (*rgb, alpha))
        write(pen, (212 + 100 * k, 30), series, "#444", 13)
        for i in range(3):
            left = 80 + 150 * i + 46 * k
            pen.rectangle((left, 220 - 50 * i + 30 * k, left + 40, 320), (*rgb, alpha))
    for i, month in enumerate(["April", "May", "June"]):
        write(pen, (123 + 150 * i, 338), month, "#666", 13, "mm")
    screen = widgets(np.array(image))
    bars = sorted(having(screen, "bar"), key=lambda bar: screen.xyxy[bar, 0])
    assert [screen.other_texts[bar] for bar in bars] == [
        (series, month) for month in ("April", "May", "June") for series in ("North", "South")
    ]
    assert screen.xyxy[bars[4]] == pytest.approx([380, 120, 421, 321], abs=2)
    assert [texts_in(screen, i) for i in having(screen, "legend")] == [["North", "South"]]


def test_a_pie_has_one_slice_for_each_colour_though_one_is_more_than_half():
    image, pen = page((400, 360))
    for start, end, fill in (0, 200, "#d33"), (200, 300, "#3a5"), (300, 360, "#47d"):
        pen.pieslice((70, 50, 330, 310), start, end, fill, "white", 2)
    screen = widgets(np.array(image))
    slices = sorted(having(screen, "slice"), key=lambda each: -screen.area_px[each])
    assert screen.rgb[slices].argmax(axis=1).tolist() == [0, 1, 2]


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


def means(scene, phrase):
    return scene.objects[scene.resolve(phrase).ranking[0]]


def test_links_on_one_line_are_separate_things():
    image, pen = page((520, 120), "#2f5d50")
    write(pen, (20, 40), "Town library", "#f5dd5d", 22)
    write(pen, (20, 90), "Opening hours / My loans / Sign out", "white", 13)
    scene = singleout.analyze(np.array(image), text=True)
    assert {"Opening hours", "My loans", "Sign out"} <= {each.text for each in scene.objects}
    assert means(scene, "Click My loans").text == "My loans"


def test_an_icon_and_its_caption_are_one_thing():
    image, pen = page((400, 200))
    pen.rounded_rectangle((40, 60, 190, 100), 6, "#1a63d8")
    pen.line((58, 80, 72, 80), "white", 2)
    pen.line((65, 73, 65, 87), "white", 2)
    write(pen, (84, 80), "New recipe", "white")
    screen = widgets(np.array(image))
    assert (screen.texts, screen.icon(0), screen.role(0)) == (["New recipe"], "plus", "button")


def test_the_cells_of_a_spreadsheet_go_by_their_addresses_though_empty():
    image, pen = page((400, 176))
    pen.rectangle((0, 0, 400, 22), "#eef0f2")
    pen.rectangle((0, 0, 40, 176), "#eef0f2")
    for column, letter in enumerate("ABCD"):
        pen.line((40 + 90 * column, 0, 40 + 90 * column, 176), "#ccc")
        write(pen, (85 + 90 * column, 11), letter, "#444", 12, "mm")
    for row in range(1, 8):
        pen.line((0, 22 * row, 400, 22 * row), "#ccc")
        write(pen, (20, 22 * row + 11), str(row), "#444", 12, "mm")
    for row, cells in enumerate([("Room", "Seats"), ("Hall", "120"), ("Attic", "14")], 1):
        for column, words in enumerate(cells):
            write(pen, (45 + 90 * column, 22 * row + 11), words, size=13)
    scene = singleout.analyze(np.array(image), text=True)
    assert means(scene, "Click cell B2").text == "120"
    assert means(scene, "Click cell C5").xyxy == pytest.approx([220, 110, 310, 132], abs=3)
