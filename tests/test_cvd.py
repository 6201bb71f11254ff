import numpy as np
import pytest

from singleout.vision.cvd import DEFICIENCIES, simulate


@pytest.mark.parametrize("deficiency", DEFICIENCIES)
def test_greys_look_the_same_to_everyone(deficiency):
    greys = np.repeat([[255], [0], [128], [0]], 3, axis=1)
    assert simulate(greys, deficiency) == pytest.approx(greys, abs=1)
    assert simulate(np.empty((0, 3)), deficiency).shape == (0, 3)


def test_red_and_green_merge_for_a_deuteranope_but_not_for_a_tritanope():
    pair = [[200, 70, 50], [80, 140, 45]]
    assert np.ptp(simulate(pair, "deuteranopia"), axis=0).max() < 10
    assert np.ptp(simulate(pair, "tritanopia"), axis=0).max() > 80


def test_an_unknown_deficiency_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="protanopia, deuteranopia, tritanopia"):
        simulate([[0, 0, 0]], "green")
