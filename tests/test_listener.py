"""The fitted vocabulary against simulated speakers, so that losing its numbers is noticed.

A speaker names the target's colour, which a rival nearly has too.
"""

import cv2
import numpy as np
from msgspec.structs import replace

import singleout
from singleout.fuzzy import load_vocabulary

SHADES = {
    "red": [(215, 30, 30), (225, 80, 30)],
    "green": [(30, 160, 50), (30, 150, 140)],
    "blue": [(30, 70, 220), (95, 50, 210)],
}
TRIALS = 60


def discs(colors, radii):
    image = np.full((120, 120 * len(colors), 3), 255, np.uint8)
    for at, (color, radius) in enumerate(zip(colors, radii, strict=True)):
        cv2.circle(image, (60 + 120 * at, 60), int(radius), np.clip(color, 0, 255).tolist(), -1)
    return image


def trials():
    """The target is first, and best in colour. The second is of a nearby hue."""
    rng = np.random.default_rng(0)
    for name in rng.choice(list(SHADES), TRIALS):
        colors = np.array([*SHADES[name], (40, 40, 40)]) + rng.normal(0, 6, (3, 3))
        yield discs(colors, [25, 25, 25]), f"the {name} one"


def mean_chance(vocabulary):
    scenes = ((singleout.analyze(image, vocabulary=vocabulary), said) for image, said in trials())
    return np.mean([scene.score(said, 0).probability for scene, said in scenes])


def test_listeners_are_predicted_to_take_the_better_example_of_a_colour():
    assert 0.85 < mean_chance("english") < 0.95


def test_that_rests_on_the_fitted_weights():
    fitted = load_vocabulary()
    flat = replace(fitted, terms={n: replace(t, weight=1.0) for n, t in fitted.terms.items()})
    assert mean_chance(flat) < 0.85
