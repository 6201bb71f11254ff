"""Texts that come with the user's own objects."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import singleout


def keys(*texts, labels=None):
    boxes = [(10 * at, 0, 10 * at + 8, 8) for at in range(len(texts))]
    seen = singleout.Detections(boxes, labels=labels or ["key"] * len(texts), texts=texts)
    return singleout.from_boxes(seen, size=(50, 8))


def caption_degrees(caption, texts):
    return keys(*texts).resolve(f'the key that says "{caption}"').degrees


@pytest.mark.parametrize(
    ("caption", "read"),
    [
        ("Save", "Savc"),
        ("Save", "SAVE"),
        ("Email", "Emai1"),
        ("Email", "Email:"),
        ("Sign in", "Signin"),
        ("Item 1", "Item l"),
        ("Settings", "Setings"),
        ("Café", "Cafe"),
        ("Don't allow", "Don\u2019t allow"),
        ("Open a new window", "Open a new\nwindow"),
        ("O", "0"),
        ("+", "+"),
    ],
)
def test_an_ocr_slip_does_not_lose_a_caption(caption, read):
    assert caption_degrees(caption, [read])[0] >= 0.7


@pytest.mark.parametrize(
    ("caption", "other"),
    [
        ("Save", "Save as"),
        ("Save", "Don't save"),
        ("Save", "Sale"),
        ("Save", "Saved"),
        ("Item 1", "Item 7"),
        ("Item 1", "Item 11"),
        ("Item", "Item2"),
        ("Plan A", "Plan B"),
        ("Plan C", "Plan E"),
        ("Sign in", "Sign up"),
        ("Import", "Export"),
        ("1.5", "15"),
        ("1 5", "15"),
        ("-5", "5"),
        ("C", "C++"),
        ("+", "-"),
        ("Zoom -", "Zoom +"),
        ("Pay €10.00", "Pay $10.00"),
        ("Pay -$10.00", "Pay $10.00"),
        ("no", 'Click on the "no" button.'),
    ],
)
def test_another_label_is_no_match_even_when_alone(caption, other):
    assert caption_degrees(caption, [other])[0] < 0.4


@pytest.mark.parametrize(("caption", "rival"), [("no", "No"), ("A", "a"), ("Save", "Savc")])
def test_the_exact_caption_clearly_wins(caption, rival):
    loser, winner = caption_degrees(caption, [rival, caption])
    assert winner == 1
    assert loser < 0.4


def test_equal_captions_tie():
    assert list(caption_degrees("OK", ["OK", None, "OK"])) == [1, 0, 1]


@pytest.mark.parametrize("phrase", ['"Cancel"', 'the one marked "Cancel"', "the Cancel key"])
def test_a_caption_needs_either_quotes_or_a_noun(phrase):
    assert keys("Don't cancel", "Cancel").resolve(phrase).index == 1
    assert keys("Don't cancel", "OK").resolve(phrase).index is None


def test_a_closer_match_of_another_kind_hides_nothing():
    scene = keys("Search", "SEARCH", labels=["sign", "key"])
    assert scene.resolve('the "Search" key').index == 1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.text(min_size=1, max_size=8),
    st.lists(st.none() | st.text(max_size=8), min_size=1, max_size=4),
)
def test_degrees_are_bounded_and_ignore_order(caption, texts):
    degrees = caption_degrees(caption, texts)
    assert ((degrees >= 0) & (degrees <= 1)).all()
    assert list(caption_degrees(caption, texts[::-1])) == list(degrees[::-1])
