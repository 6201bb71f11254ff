import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from singleout.cli import app
from singleout.evaluate import (
    Algorithm,
    compare,
    covered,
    fit,
    read_corpus,
    read_phrases,
    scene_of,
    validate,
)
from singleout.evaluate.costs import fit_by_condition
from singleout.evaluate.figures import draw_comparison
from singleout.evaluate.listeners import calibration
from singleout.evaluate.statistics import auc, mean
from singleout.reg.metrics import dice, exact, masi

CORPORA = Path(__file__).parents[1] / "fixtures" / "corpora"
FURNITURE, PATCHES = CORPORA / "simulated-furniture.jsonl", CORPORA / "simulated-patches.jsonl"
CUPS = [
    {"type": "cup", "colour": "red", "size": "small"},
    {"type": "cup", "colour": "blue", "size": "small"},
    {"type": "cup", "colour": "blue", "size": "large"},
]


def corpus(folder, *lines):
    (folder / "scenes.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return read_corpus(folder)


def line(things, *references, **fields):
    return {"objects": [{"attributes": t} for t in things], "references": references, **fields}


def using(*names, target=0, **fields):
    said = {name: CUPS[target][name] for name in names}
    return {"text": " ".join(said.values()), "target": target, "attributes": said, **fields}


def means(comparison, system):
    return {metric: estimate.value for metric, estimate in comparison.systems[system].items()}


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)])


def test_masi_weighs_overlap_below_inclusion():
    assert masi({1, 2}, {2, 3}) == pytest.approx(1 / 3 * 1 / 3)
    assert masi({1}, {1, 2, 3}) == pytest.approx(1 / 3 * 2 / 3)
    assert masi({1}, {2}) == masi(set(), {2}) == 0


@settings(derandomize=True)
@given(st.sets(st.integers(0, 4)), st.sets(st.integers(0, 4)))
def test_the_metrics_are_symmetric_and_ordered_by_strictness(a, b):
    assert 0 <= exact(a, b) <= masi(a, b) == masi(b, a) <= dice(a, b) == dice(b, a) <= 1


def test_auc_is_the_mann_whitney_statistic():
    random = np.random.default_rng(0)
    values, right = random.integers(5, size=60) / 4, random.random(60) < 0.7
    expected = mannwhitneyu(values[right], values[~right]).statistic / right.sum() / (~right).sum()
    found = auc(values, right, np.arange(60))
    assert found.low < found.value == pytest.approx(expected)
    assert found.value < found.high


def test_repeating_a_scenes_trials_does_not_narrow_the_interval():
    values, scenes = np.tile([0.0, 1.0], 50), np.arange(100)
    once = mean(values, scenes)
    assert (once.low, once.high) == pytest.approx((0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=0.015)
    assert mean(values.repeat(10), scenes.repeat(10)) == once


def test_calibration_does_not_split_equal_chances():
    bins = calibration(np.full(100, 0.5), np.arange(100) < 50)
    assert [(b.predicted, b.observed, b.count) for b in bins] == [(0.5, 0.5, 100)]


def test_the_validation_matches_one_worked_by_hand(tmp_path):
    def trial(rival, listeners, seconds):
        said = {"text": "red", "target": 0, "listeners": listeners, "seconds": seconds}
        return line([{"color": {"red": 0.8}}, {"color": {"red": rival}}], said)

    found = validate(corpus(tmp_path, trial(0.2, [0, 0], 1), trial(0.6, [0, 1], 3)))
    m1, m2 = found.predictors["m1"], found.predictors["m2"]
    assert (found.trials, found.people.value, found.picks.value) == (4, 0.75, 1)
    assert (m1.right, m1.wrong) == pytest.approx(((0.6 + 0.6 + 0.2) / 3, 0.2))
    assert (m2.wrong, m2.auc.value) == pytest.approx((0.25, 2.5 / 3))
    assert (m2.pearson, m2.spearman) == pytest.approx((-1, -1))


def test_what_the_trials_cannot_show_is_null(tmp_path):
    corpus(tmp_path, line(CUPS, using("colour", listeners=[0])))
    done = run("listeners", tmp_path, "--json", "--plot", tmp_path / "plot.png")
    m2 = json.loads(done.stdout)["predictors"]["m2"]
    assert done.exit_code == 0
    assert (m2["right"], m2["wrong"], m2["auc"]["value"], m2["pearson"]) == (1, None, None, None)


def test_the_comparison_matches_one_worked_by_hand(tmp_path):
    entries = corpus(tmp_path, line(CUPS, using("colour"), using("size", "type")))
    systems = {"brief": Algorithm("full_brevity"), "long": lambda *_: "the red cup"}
    found = compare(entries, systems)
    brief, long, people = (means(found, name) for name in (*systems, "people"))
    assert (brief["dice"], brief["exact"], brief["unique"], brief["minimal"]) == (0.5, 0.5, 1, 1)
    assert (long["dice"], long["masi"]) == pytest.approx(((2 / 3 + 1 / 2) / 2, (1 / 3 + 1 / 9) / 2))
    assert (long["unique"], long["minimal"], long["words"], long["attributes"]) == (1, 0, 3, 2)
    assert (people["dice"], people["unique"], people["success"]) == (0, 0.5, 0.5)


def test_a_phrase_for_another_object_or_with_an_unknown_word_is_not_unique(tmp_path):
    systems = {"wrong": lambda *_: "the large cup", "odd": lambda *_: "the red polkadot cup"}
    found = compare(corpus(tmp_path, line(CUPS, using("colour"))), systems)
    wrong = means(found, "wrong")
    assert (wrong["unique"], wrong["specificity"], wrong["success"]) == (0, 1, 0)
    assert (means(found, "odd")["unique"], found.not_understood) == (0, {"odd": 1})
    assert math.isnan(means(found, "people")["dice"])


def test_an_annotated_landmark_counts(tmp_path):
    said = {"type": "ball", "relation": "on", "landmark-type": "cube"}
    scene = line([{"type": "ball"}] * 2 + [{"type": "cube"}, {"type": "mat"}])
    scene["objects"][0]["relations"], scene["objects"][1]["relations"] = {"on": [2]}, {"on": [3]}
    scene["references"] = [{"text": "sphere atop it", "target": 0, "attributes": said}]
    found = compare(corpus(tmp_path, scene))
    assert (means(found, "people")["unique"], means(found, "search")["dice"]) == (1, 1)
    assert means(found, "incremental")["unique"] == 0


def test_fitted_costs_recover_the_simulated_speakers_habits_and_can_be_used():
    entries = read_corpus(FURNITURE)
    fitted = fit(entries, Algorithm())
    assert max(fitted.costs["type"], fitted.costs["color"]) < 0 < fitted.costs["material"]
    found = compare(entries, {"plain": Algorithm(), "fitted": fitted})
    assert means(found, "fitted")["dice"] > means(found, "plain")["dice"]
    assert "color" in scene_of(entries[0]).describe(0, costs=fitted.costs).attributes


def test_a_scene_is_never_described_with_costs_learned_from_it(tmp_path):
    entries = corpus(tmp_path, line(CUPS, using("colour")), line(CUPS, using(*CUPS[0])))
    found = compare(entries, {"fitted": fit(entries, Algorithm(), folds=2)})
    # Each scene gets the other's habit: one attribute against three.
    assert (means(found, "fitted")["dice"], means(found, "fitted")["exact"]) == (0.5, 0)


def test_each_sizeable_condition_gets_its_own_costs(tmp_path):
    terse = line(CUPS, using("colour", condition="terse"))
    full = line(CUPS, using(*CUPS[0], condition="full"))
    entries = corpus(tmp_path, *[terse, full] * 50)
    apart = fit_by_condition(entries, Algorithm(), folds=2)
    assert means(compare(entries, {"apart": apart}), "apart")["exact"] == 1
    assert fit_by_condition(entries[:20], Algorithm()) is None


def test_phrases_may_cover_part_of_a_corpus_and_omit_a_lone_target(tmp_path):
    entries = corpus(tmp_path, *(line(CUPS, using("colour"), id=n) for n in range(3)))
    (tmp_path / "theirs.csv").write_text("ID;Phrase\n2;the red one\n")
    theirs = read_phrases(tmp_path / "theirs.csv", entries)
    found = compare(covered(entries, [theirs]), {"theirs": theirs})
    assert (found.scenes, means(found, "theirs")["exact"]) == (1, 1)
    done = run("generation", tmp_path, "--phrases", tmp_path / "theirs.csv")
    assert "2 of 3 targets lack a phrase" in done.stderr


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("b,0,red", "0 scenes have the id 'b'"),
        ("a,3,red", "target must be from 0 to 2"),
        ("a,0,blue", "already has a phrase, at .*line 2"),
        ("a,,red", "2 targets"),
        ("a,2,", "needs `id` and `text`"),
    ],
)
def test_a_bad_row_of_phrases_is_reported_with_its_line(tmp_path, row, complaint):
    entries = corpus(tmp_path, line(CUPS, using("colour"), using("size", target=2), id="a"))
    (tmp_path / "theirs.csv").write_text(f"id,target,text\na,0,red\n{row}\n")
    with pytest.raises(ValueError, match=f"theirs.csv, line 3: .*{complaint}"):
        read_phrases(tmp_path / "theirs.csv", entries)


def test_printed_costs_are_accepted_back():
    common = "generation", FURNITURE, "--algorithm", "search"
    printed = run(*common, "--fit").stdout.splitlines()[-1].removeprefix("search, fitted: ")
    plain, priced = (
        json.loads(run(*common, "--json", *more).stdout)["systems"]["search"]["dice"]["value"]
        for more in ([], ["--costs", printed])
    )
    assert priced > plain


def test_the_listeners_command_prints_every_predictor_and_draws_the_calibration(tmp_path):
    done = run("listeners", PATCHES, "--plot", tmp_path / "plot.svg")
    rows = {row.split()[0]: row.split()[1:] for row in done.stdout.splitlines()[-10:]}
    assert list(rows) == [*(f"m{n}" for n in range(1, 9)), "success", "probability"]
    assert float(rows["probability"][0]) > float(rows["probability"][1])
    assert "Calibration error" in (tmp_path / "plot.svg").read_text("utf-8")


def test_a_files_name_stays_text_in_the_table_and_the_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("$x^$\x1b.csv").write_text("id,text\ns0,the lamp\n")
    done = run("generation", FURNITURE, "--phrases", "$x^$\x1b.csv", "--plot", "plot.svg")
    assert r"$x^$\x1b.csv" in done.stdout
    assert r"$x^$\x1b.csv" in Path("plot.svg").read_text("utf-8")


def test_a_plot_never_replaces_a_picture_of_the_corpus(tmp_path):
    (picture := tmp_path / "a.png").write_text("kept")
    entry = {"image": "a.png", "objects": [{"point": [5, 5]}]}
    (tmp_path / "scenes.jsonl").write_text(json.dumps(entry))
    for command in "listeners", "generation":
        assert "would overwrite the input" in run(command, tmp_path, "--plot", picture).stderr
    assert picture.read_text() == "kept"


def test_no_labels_of_a_comparison_collide():
    names = ["search, fitted by condition", *(f"runs/{'long-name-' * 7}{n}.csv" for n in range(3))]
    systems = dict.fromkeys(names, Algorithm("greedy"))
    figure = draw_comparison(compare(read_corpus(FURNITURE)[:3], systems))
    figure.draw_without_rendering()
    texts = [axes.title for axes in figure.axes]
    for axes in figure.axes:
        low, high = axes.get_xlim()
        texts += [each for each in axes.get_xticklabels() if low <= each.get_position()[0] <= high]
        texts += axes.get_yticklabels()
    boxes = [text.get_window_extent().padded(2) for text in texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert figure.axes[0].get_yticklabels()[3].get_text().endswith("2.csv")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["listeners", FURNITURE], "`listeners`"),
        (["listeners", CORPORA / "absent.jsonl"], "absent.jsonl"),
        (["listeners", PATCHES, "--condition", "far"], "no condition 'far'"),
        (["listeners", PATCHES, "--plot", CORPORA / "no" / "plot.png"], "there is no folder"),
        (["generation", FURNITURE, "--plot", "plot.docx"], "cannot be saved as .docx"),
        (["generation", FURNITURE, "--algorithm", "best"], "algorithm must be"),
        (["generation", FURNITURE, "--threshold", "2"], "threshold must be"),
        (["generation", FURNITURE, "--costs", '{"colr": 1}'], "nothing costs 'colr'"),
        (["generation", FURNITURE, "--costs", "color=1"], "must be JSON"),
        (["generation", FURNITURE, "--fit", "--limit", "3"], "5 folds and 3 scenes"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(arguments, complaint):
    done = run(*arguments)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert complaint in done.stderr
