"""Instructions as a tester writes them, on the screenshot of a whole app."""

from pathlib import Path

import numpy as np
import pytest

import singleout

pytest.importorskip("rapidocr")

APP = Path(__file__).parent.parent / "fixtures" / "screens" / "app.png"


@pytest.fixture(scope="module")
def scene():
    return singleout.analyze(APP, text=True)


TOWN, CARRIER, WRAP, INSURANCE = (300, 166), (500, 166), (221, 216), (221, 248)
EVENING, TRACKING, SEND, RECALL = (446, 248), (678, 217), (243, 320), (330, 320)
LAMP_BIN, DESK_BIN, SOFA_BIN, BELL = (764, 485), (764, 525), (764, 565), (865, 26)


@pytest.mark.parametrize(
    ("phrase", "point"),
    [
        ("Open the notifications bell", BELL),
        ("Tap the magnifying glass", (821, 26)),
        ("Untick the checked checkbox", WRAP),
        ("Tick Insurance", INSURANCE),
        ("Tick insurance when you are done", INSURANCE),
        ("the selected radio button", EVENING),
        ("Turn off the switch that is on", TRACKING),
        ("the greyed-out button", RECALL),
        ("Enter Paris in the Town field", TOWN),
        ("the dropdown that says Royal Mail", CARRIER),
        ("Click the bin in the Desk row", DESK_BIN),
        ("Click the trash icon in row 3", SOFA_BIN),
        ("Click the bin in row 2", DESK_BIN),
        ("Delete Lamp", LAMP_BIN),
        ("Delete the Sofa row", SOFA_BIN),
        ("Delete item Desk", DESK_BIN),
        ("Click the bin in Lamp's row", LAMP_BIN),
        ("the text in the Desk row, in the Count column", (568, 525)),
        ("Open the Reports page", (45, 194)),
        ("Click Customers in the sidebar", (55, 155)),
        ("the blue button in the Delivery card", SEND),
        ("Open Reports using the sidebar", (45, 194)),
        ("Delete right of Derby", DESK_BIN),
        ("Tick the Gift checkbox", WRAP),
        ("Remove the sofa from the order", SOFA_BIN),
        ("Delete the last product", SOFA_BIN),
        ("Set the town to Paris", TOWN),
        ("Change the Carrier to DHL", CARRIER),
        ("Send the parcel", SEND),
        ("Untick the option that is already ticked", WRAP),
        ("Include Insurance", INSURANCE),
        ("Tick the checkbox just below Gift wrap", INSURANCE),
        ("Click the button after Send", RECALL),
        ("Open Customers from the left menu", (55, 155)),
    ],
)
def test_an_instruction_means_its_widget(scene, phrase, point):
    found = scene.resolve(phrase)
    assert found, found.explain()
    x0, y0, x1, y1 = found.object.xyxy
    assert x0 <= point[0] <= x1 and y0 <= point[1] <= y1
    assert found.object.area < 10_000


@pytest.mark.parametrize(
    ("phrase", "verdict"),
    [
        ("Click the trash icon", "ambiguous"),
        ("Tick a checkbox", "ambiguous"),
        ("Click the gear", "no_match"),
        ("Delete the Chair row", "no_match"),
        ("Turn on the Live Tracking switch", "no_match"),
        ("Click Send later", "no_match"),
        ("Delete the chair-cushion order", "no_match"),
        ("Delete notes.txt", "no_match"),
        ("Download the Desk row", "no_match"),
        ("Drag the volume slider", "no_match"),
        ("Tick the express checkbox", "no_match"),
        ("Click Send in the wizard", "not_understood"),
        ("Delete the cheapest item", "not_understood"),
        ("Click Send after Monday", "no_match"),
        ("Click Send in the dialog", "no_match"),
        ("Click Send in the sidebar", "no_match"),
        ('Tap "Отправить"', "not_understood"),
    ],
)
def test_what_is_not_one_thing_is_never_unique(scene, phrase, verdict):
    assert scene.resolve(phrase).verdict == verdict


def test_a_word_that_is_set_aside_is_shown_in_brackets(scene):
    assert "(parcel)" in scene.resolve("Send the parcel").word_degrees


def test_a_long_page_has_the_objects_of_its_parts(scene):
    long = singleout.analyze(np.vstack([scene.image] * 4), text=True)
    bins = long.resolve("Click the bin in the Desk row").candidates
    tops = [long.objects[index].xyxy[1] for index in bins]
    assert np.diff(tops) == pytest.approx([len(scene.image)] * 3, abs=2)


def test_a_miss_names_the_nearest_caption(scene):
    assert scene.resolve('Open "Reporting"').hint.endswith('is "Reports"')


def test_descriptions_could_go_in_a_help_article(scene):
    said = {scene.describe(each.index).text for each in scene.objects}
    assert said >= {
        "the bell icon",
        'the "Gift wrap" checkbox',
        'the trash icon in the "Desk" row',
        'the "Desk" row',
    }


@pytest.mark.parametrize(
    "phrase",
    ["Enter the town colour", "Ring the bell for Oliver", "Tap the Reports size"],
)
def test_a_sign_a_quality_or_a_name_is_never_dropped(scene, phrase):
    assert scene.resolve(phrase).verdict != "unique"


def test_a_heading_is_over_all_its_checkboxes_but_a_neighbour_is_over_the_next(scene):
    assert scene.resolve("Tick a checkbox under Town").verdict == "ambiguous"
    assert scene.resolve("Tick the checkbox below Gift wrap").object.text == "Insurance"
