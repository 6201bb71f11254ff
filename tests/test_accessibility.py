import pytest
from PIL import Image, ImageDraw

import singleout
from singleout.accessibility import color_vision, wcag

RED, GREEN, BLUE = (210, 50, 40), (60, 145, 40), (30, 60, 230)


def row(*shapes):
    """Shapes from left to right, each given as its colour and "o" for a dot or "#" for a square."""
    image = Image.new("RGB", (100 * len(shapes), 100), "white")
    pen = ImageDraw.Draw(image)
    for place, (color, shape) in enumerate(shapes):
        draw = pen.ellipse if shape == "o" else pen.rectangle
        draw((100 * place + 25, 25, 100 * place + 75, 75), color)
    return singleout.analyze(image)


def rules(findings):
    return [finding.rule for finding in findings]


def test_a_green_dot_beside_a_red_one_fails_for_a_deuteranope_with_a_colour_free_suggestion():
    scene = row((RED, "o"), (GREEN, "o"))
    [finding] = color_vision(scene, "the green dot", ["deuteranopia", "tritanopia"])
    assert (finding.rule, finding.rivals) == ("deuteranopia", (0,))
    repaired = scene.resolve(finding.suggestion)
    assert repaired.index == 1
    assert "color" not in repaired.attributes
    assert str(finding).endswith(f"try {finding.suggestion!r}")


@pytest.mark.parametrize(
    ("shapes", "phrase"),
    [
        ([(RED, "o"), (BLUE, "o")], "the red dot"),
        ([(RED, "#"), (GREEN, "o")], "the green dot"),
        ([(RED, "o"), (GREEN, "o")], "the green dot on the right"),
        ([((110, 0, 0), "o"), ((90, 255, 90), "o")], "the green dot"),
        ([(RED, "o")], "the red dot"),
    ],
)
def test_another_hue_shape_place_or_lightness_is_enough(shapes, phrase):
    scene = row(*shapes)
    assert scene.resolve(phrase)
    assert color_vision(scene, phrase) == []


def test_a_landmark_that_cannot_be_told_apart_fails_too():
    scene = row((RED, "#"), ("black", "o"), (GREEN, "#"), ("black", "o"))
    phrase = "the dot right of the green square"
    assert scene.resolve(phrase).index == 3
    assert [finding.rivals for finding in color_vision(scene, phrase, "deuteranopia")] == [(1,)]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the blue dot", ["WCAG 1.4.1"]),
        ("the square", ["WCAG 1.3.3"]),
        ("the red square", ["WCAG 1.3.3"]),
        ("the leftmost one", ["WCAG 1.3.3"]),
        ("the red dot", ["WCAG 1.4.1", "WCAG 1.3.3"]),
        ("the dot", []),
    ],
)
def test_wcag_names_the_sense_that_an_instruction_rests_on(phrase, expected):
    assert rules(wcag(row((RED, "o"), (BLUE, "o"), (RED, "#")), phrase)) == expected


def test_a_caption_satisfies_wcag_and_is_what_it_suggests(request):
    pytest.importorskip("rapidocr")
    scene = singleout.analyze(
        request.path.parents[1] / "fixtures/screens/form-light.png", text=True
    )
    assert wcag(scene, "the blue Save button") == wcag(scene, "the field below Email") == []
    for phrase, rule in ("the red button", "WCAG 1.4.1"), ("the topmost field", "WCAG 1.3.3"):
        [finding] = wcag(scene, phrase)
        assert finding.rule == rule
        assert scene.resolve(finding.suggestion).index == scene.resolve(phrase).index
    assert "Name" in finding.suggestion
