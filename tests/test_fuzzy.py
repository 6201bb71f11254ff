import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from singleout.fuzzy import (
    MEASURES,
    NORMS,
    Circular,
    Ramp,
    SoftRamp,
    Trapezoid,
    hedge,
    negate,
    specificity,
    success,
)

degree = st.floats(0, 1, allow_subnormal=False)
distributions = st.lists(degree, max_size=6).map(np.array)


def test_the_eight_measures_match_values_worked_by_hand():
    expected = {
        "m1": 0.5,
        "m2": 0.625,
        "m3": 0.4,
        "m4": 0.5,
        "m5": 0.56,
        "m6": 0.7,
        "m7": 0.7,
        "m8": 0.875,
    }
    assert specificity(np.array([0.3, 0.8, 0.1])) == pytest.approx(expected)


def test_m7_never_exceeds_the_best_degree_as_the_misprint_would_have_it():
    assert specificity(np.array([0.2, 0.0]))["m7"] == pytest.approx(0.2)


@pytest.mark.parametrize("degrees", [[], [0.0], [0.0, 0.0], [1.0, 1.0]])
def test_nothing_is_specific_in_an_empty_false_or_tied_scene(degrees):
    assert set(specificity(np.array(degrees)).values()) == {0.0}


@given(distributions)
def test_measures_are_bounded_and_ignore_order(degrees):
    values = specificity(degrees)
    assert all(0 <= value <= 1 + 1e-9 for value in values.values())
    assert values == specificity(degrees[::-1])


@given(distributions, degree)
def test_a_weaker_distractor_never_raises_specificity(degrees, share):
    more = np.append(degrees, share * degrees.max(initial=0))
    assert all(specificity(more)[name] <= specificity(degrees)[name] + 1e-9 for name in MEASURES)


def test_a_stack_is_measured_row_by_row():
    stack = np.array([[1.0, 0.5, 0.0], [0.2, 0.0, 0.4]])
    assert MEASURES["m1"](stack) == pytest.approx([0.5, 0.2])


def test_success_is_zero_for_a_tie_and_takes_any_callable():
    assert success(np.array([0.6, 0.6]), 0, "m5") == 0
    assert success(np.array([0.6, 0.2]), 0, lambda degrees: degrees.mean()) == pytest.approx(0.4)


@given(st.sampled_from(list(NORMS.values())), degree, degree)
def test_norms_commute_keep_one_as_identity_and_stay_under_min(norm, a, b):
    assert norm(a, b) == pytest.approx(norm(b, a))
    assert norm(a, 1.0) == pytest.approx(a)
    assert 0 <= norm(a, b) <= min(a, b) + 1e-12


def test_very_concentrates_and_not_complements():
    assert hedge(np.array([0.5]), 2) == 0.25
    assert negate(np.array([0.25])) == 0.75


@given(st.floats(-720, 720))
def test_a_circular_membership_repeats_every_turn(angle):
    red = Circular(Trapezoid(SoftRamp(-30, -10), SoftRamp(30, 10)))
    assert red(np.array([angle])) == pytest.approx(red(np.array([angle + 360])), abs=1e-9)


def test_edges_that_make_no_shape_are_refused():
    with pytest.raises(ValueError, match="two different numbers"):
        Ramp(1, 1)
    with pytest.raises(ValueError, match="must increase"):
        Trapezoid(Ramp(5, 6), Ramp(2, 1))
