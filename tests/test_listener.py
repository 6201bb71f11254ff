"""The fitted vocabulary against simulated speakers, so that losing its numbers is noticed.

A speaker names the target's colour and size, but one of the two words may be a little off.
"""

import cv2
import numpy as np
from msgspec.structs import replace

import singleout
from singleout.fuzzy import load_vocabulary

SHADES = {"red": (215, 30, 30), "green": (30, 160, 50), "blue": (30, 70, 220), "gray": (128,) * 3}
TRIALS = 60


def discs(colors, radii):
    image = np.full((120, 120 * len(colors), 3), 255, np.uint8)
    for at, (color, radius) in enumerate(zip(colors, radii, strict=True)):
        cv2.circle(image, (60 + 120 * at, 60), int(radius), np.clip(color, 0, 255).tolist(), -1)
    return image


def trials():
    """Each has a target that is first, of which the colour is true but the size is not."""
    rng = np.random.default_rng(0)
    for _ in range(TRIALS):
        names = rng.permutation(list(SHADES))[:3]
        colors = [SHADES[name] + rng.normal(0, 8, 3) for name in names]
        yield discs(colors, [30, 22, 45]), f"the small {names[0]} one"


def mean_chance(vocabulary):
    scenes = ((singleout.analyze(image, vocabulary=vocabulary), said) for image, said in trials())
    return np.mean([scene.score(said, 0).probability for scene, said in scenes])


def test_listeners_are_predicted_to_trust_a_colour_over_a_size():
    assert 0.9 < mean_chance("english") < 0.995


def test_that_rests_on_the_fitted_weights():
    fitted = load_vocabulary()
    flat = replace(fitted, terms={n: replace(t, weight=1.0) for n, t in fitted.terms.items()})
    assert mean_chance(flat) < 0.9
