"""The pipeline as data: a scene's table, an object's candidates and the terms' curves."""

import csv
import io
import json

import numpy as np
import pytest
import toy
from commands import draw_shapes, run

import singleout
from singleout.plots import draw_terms

SCENE = toy.scene(
    ("circle", (255, 0, 0), 100, 100, 20),
    ("circle", (255, 128, 128), 300, 200, 50),
    ("square", toy.BLUE, 500, 300),
    vocabulary="paper",
)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_table_has_what_was_measured_and_the_papers_degrees():
    first, second, _ = SCENE.table()
    assert [round(first[name]) for name in ("object", "hue", "saturation", "x")] == [0, 0, 1, 100]
    assert first["area"] == pytest.approx(np.pi * 20.5**2, rel=0.03)
    assert (first["red"], second["red"], first["blue"]) == pytest.approx((1, 0.5, 0), abs=0.01)


def test_a_term_means_in_the_table_what_it_means_in_a_phrase():
    scene = toy.row(toy.RED, toy.BLUE, toy.GREEN)
    for term, phrase in ("left", "the left one"), ("red", "the red one"), ("circle", "the circle"):
        assert [row[term] for row in scene.table()] == pytest.approx(scene.resolve(phrase).degrees)


def test_a_mistyped_term_is_named_with_its_likeliest_meaning():
    with pytest.raises(ValueError, match='did you mean "red"'):
        SCENE.table(["redd"])


def test_an_empty_scene_and_a_stated_one_have_tables():
    assert toy.scene().table() == []
    stated = singleout.from_attributes([{"color": {"red": 0.8}}])
    assert stated.table() == [{"object": 0, "color red": 0.8}]


@pytest.mark.parametrize("measure", [f"m{number}" for number in range(1, 9)])
def test_candidates_are_ranked_by_the_measure_with_the_losers_last(measure):
    ranked = SCENE.expressions(0, measure=measure)
    values = [each.specificity[measure] for each in ranked]
    assert values == sorted(values, reverse=True) and values[0] > 0
    assert SCENE.describe(0, algorithm="specificity", measure=measure).text == ranked[0].text
    assert {"the circle", SCENE.describe(0).text} <= {each.text for each in ranked}


def test_the_measure_changes_the_order():
    by_hand = next(each for each in SCENE.expressions(0) if each.text == "the red circle")
    assert by_hand.degrees == pytest.approx([1, 0.5, 0], abs=0.01)
    assert by_hand.specificity["m1"] == pytest.approx(0.5, abs=0.01)
    m2, m3 = ([each.text for each in SCENE.expressions(1, measure=m)] for m in ("m2", "m3"))
    assert m2 != m3 and sorted(m2) == sorted(m3)


def test_a_faintly_true_term_is_a_candidate():
    pale = toy.scene(
        ("circle", (255, 180, 180), 100, 100), ("circle", toy.BLUE, 300, 100), vocabulary="paper"
    )
    (red,) = (each for each in pale.expressions(0) if each.text == "the red circle")
    assert (red.specificity["m1"], red.specificity["m2"]) == pytest.approx((0.29, 1), abs=0.02)


def test_curves_pass_through_the_objects():
    hue, saturation = draw_terms(["red"], scene=SCENE).axes
    assert np.interp([0, 15, 90], *hue.lines[0].get_data()) == pytest.approx([1, 0.5, 0], abs=0.02)
    marked = saturation.collections[0].get_offsets()
    assert np.array(marked[:2]) == pytest.approx(np.array([[1, 1], [0.5, 0.5]]), abs=0.01)


@pytest.mark.parametrize("term", ["small", "left of", "together", "crimson", "dark"])
def test_a_term_of_any_kind_can_be_drawn(term):
    for axes in draw_terms([term], scene=toy.row(toy.RED, toy.BLUE)).axes:
        assert np.ptp(axes.lines[0].get_ydata()) > 0.4


def test_the_commands_take_a_folder_and_write_csv_or_json_lines(tmp_path):
    (folder := tmp_path / "scenes").mkdir()
    draw_shapes(folder / "a.png"), draw_shapes(folder / "b.png", middle="red")
    table = rows_of(run("table", folder, "--terms", "red,blue").stdout)
    assert [round(float(row["red"])) for row in table] == [1, 0, 0, 1, 1, 0]
    assert run("expressions", folder, "--top", 2, "-o", tmp_path / "out.jsonl").exit_code == 0
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [row["rank"] for row in rows] == [1, 2] * 6 and len(rows[0]["degrees"]) == 3


def test_a_table_replaces_no_picture_and_keeps_text_as_text(tmp_path):
    picture = draw_shapes(tmp_path / "=a.png")
    assert run("table", picture, "-o", picture).exit_code == 2
    assert run("table", picture, "--plot", tmp_path / "plot.png").exit_code == 2
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        assert rows_of(run("table", "=a.png", "--terms", "red").stdout)[0]["image"] == "'=a.png"


def test_no_candidate_says_a_tone_twice():
    scene = toy.row((255, 0, 0), (120, 20, 20), toy.BLUE)
    texts = [each.text for each in scene.expressions(0)]
    assert any("bright red" in text for text in texts)
    assert not any("bright bright" in text for text in texts)
