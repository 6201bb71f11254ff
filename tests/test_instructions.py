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


MEANT = [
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
]
MISSES = [
    *("Click the gear", "Delete the Chair row", "Turn on the Live Tracking switch"),
    *("Click Send later", "Delete the chair-cushion order", "Delete notes.txt"),
    *("Download the Desk row", "Drag the volume slider", "Tick the express checkbox"),
    *("Click Send in the wizard", "Delete the cheapest item", "Click Send after Monday"),
    *("Click Send in the dialog", "Click Send in the sidebar", "Enter the town colour"),
    *("Ring the bell for Oliver", "Tap the Reports size"),
]


@pytest.fixture(scope="module", params=["seen", "given back"])
def either(request, scene):
    return scene if request.param == "seen" else singleout.analyze(APP, boxes=scene.detections)


def is_at(thing, point):
    x0, y0, x1, y1 = thing.xyxy
    return x0 <= point[0] <= x1 and y0 <= point[1] <= y1 and thing.area < 10_000


def test_most_instructions_are_sure_of_their_widget_and_none_is_sure_of_another(either):
    answers = [(either.resolve(phrase), point) for phrase, point in MEANT]
    missed = [found for found, at in answers if not is_at(either.objects[found.ranking[0]], at)]
    assert len(missed) <= 1 and not any(missed)
    assert sum(bool(found) for found, _ in answers) >= 29
    assert "no_match" not in {found.verdict for found, _ in answers}


def test_a_near_miss_is_seldom_taken_for_a_match(scene):
    verdicts = [scene.resolve(phrase).verdict for phrase in MISSES]
    assert verdicts.count("unique") <= 1
    assert verdicts.count("no_match") >= 6


@pytest.mark.parametrize(
    ("phrase", "verdict"),
    [
        ("Click the trash icon", "ambiguous"),
        ("Tick a checkbox", "ambiguous"),
        ("Click the gear", "no_match"),
        ('Tap "Отправить"', "not_understood"),
    ],
)
def test_what_is_not_one_thing_is_never_unique(scene, phrase, verdict):
    assert scene.resolve(phrase).verdict == verdict


def test_a_script_that_cannot_be_read_is_named(scene):
    assert "Cyrillic" in scene.resolve('Tap "Отправить"').hint


def test_words_that_are_just_quoted_mean_where_they_are_written(scene):
    assert scene.objects[scene.resolve('Click "Carrier"').index].parent.role == "dropdown"
    assert scene.resolve('Click the "Carrier" dropdown').object.role == "dropdown"


def test_a_landmark_in_an_empty_scene_matches_nothing():
    nothing = singleout.analyze(np.zeros((90, 90, 3), np.uint8), text=True)
    assert nothing.resolve("the field below Email").verdict == "no_match"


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


def test_a_heading_is_over_all_its_checkboxes_but_a_neighbour_is_over_the_next(scene):
    assert scene.resolve("Tick a checkbox under Town").verdict == "ambiguous"
    assert scene.resolve("Tick the checkbox below Gift wrap").object.text == "Insurance"


def test_a_control_is_found_between_two_others(scene):
    assert scene.resolve("Click the one between Orders and Reports").object.text == "Customers"


@pytest.mark.parametrize(
    "phrase", ["Send it once you have ticked the boxes", "Send these numbers", "the invalid field"]
)
def test_a_plural_that_is_acted_on_or_a_state_that_may_be_unseen_denies_nothing(scene, phrase):
    assert scene.resolve(phrase).verdict != "no_match"


def controls(*rows):
    """A live page's kind of scene, with a line for each row of (role, text)."""
    things = [
        ((20 + 120 * column, 20 + 40 * line, 110 + 120 * column, 44 + 40 * line), *each)
        for line, row in enumerate(rows)
        for column, each in enumerate(row)
    ]
    things += [((10, 12 + 40 * n, 490, 52 + 40 * n), "row", None) for n in range(len(rows))]
    boxes, roles, texts = zip(*things, strict=True)
    return singleout.from_boxes(
        singleout.Detections(boxes, roles=roles, texts=texts), size=(500, 300)
    )


def test_a_first_row_without_the_control_may_be_a_heading():
    rows = [[("text", name), ("button", "Edit")] for name in ("Oak", "Elm", "Ash")]
    assert controls(*rows).resolve("Click Edit in the second row").index == 3
    found = controls([("text", "Tree"), ("text", "Actions")], *rows)
    assert found.resolve("Click Edit in the second row").candidates == [3, 5]


def test_a_screen_has_no_depth_and_a_verb_is_no_place():
    scene = controls([("text", "Home"), ("text", "Basket"), ("button", "Back"), ("text", "Sum")])
    assert scene.resolve("back to the basket").ranking[0] == 2
    assert scene.resolve("Centre the text").verdict != "unique"


def test_a_rank_among_one_thing_promises_nothing():
    scene = controls([("text", "Total")], [("text", "45")], [("text", "12")])
    assert scene.resolve("Click the highest total").verdict != "unique"


def test_a_caption_in_capitals_is_a_rival_of_its_quotation():
    scene = controls([("tab", "Recorder"), ("tab", "RECORDER")])
    assert scene.resolve('Tap "Recorder"').degrees[1] > 0
