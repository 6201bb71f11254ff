"""Results by writer, picture and phrase. All the answers here are made up."""

import csv
from pathlib import Path

import numpy as np
import pytest
from commands import run, write_cases
from scipy.stats import binomtest

from singleout import study
from singleout.study.intervals import accuracy, gap
from singleout.study.trials import read_trials

pytest.importorskip("gpboost")

OLD = Path(__file__).parent.parent / "fixtures" / "study" / "0.1.0" / "trials.csv"


def trials_file(path, is_right, *, people=10, items=10, **more):
    """Ann and Bob take turns. No phrase has degrees, so no model is fitted."""
    rows = []
    for person, item in np.ndindex(people, items):
        writer = ("Ann", "Bob")[(person + item) % 2]
        rows.append(
            {
                "participant": f"simulated-{person}",
                "item": item,
                "order": item,
                "correct": int(is_right(person, item, writer)),
                "membership": "",
                "distractor": "",
                "Writer": writer,
                "image": f"{item // 5}.png",
                "phrase": f"{writer} {item}",
                "clock": person * items + item,
                "predicted_correct": 0.9 if writer == "Ann" else 0.5,
                **more,
            }
        )
    return write_cases(path, [row.values() for row in rows], header=rows[0])


def ann_is_better(person, item, writer):
    return writer == "Ann" or (person + 2 * item) % 5 < 2


def test_two_writers_are_compared_with_predicted_beside_observed(tmp_path):
    report = study.analyze(trials_file(tmp_path / "t.csv", ann_is_better))
    assert list(report.groups) == ["writer", "image", "phrase"]
    writers = report.groups["writer"]
    assert writers["correct"] == {"Bob": 0.4, "Ann": 1.0}
    assert writers["predicted"] == pytest.approx({"Bob": 0.5, "Ann": 0.9})
    assert writers["high"]["Bob"] < writers["low"]["Ann"] < 1
    assert report.summary.endswith("70.0% correct")
    assert report.findings[1].startswith(
        "By writer, “Ann” did better: 100% right for “Ann” and 40%"
    )


def test_a_small_gap_is_not_called_a_win(tmp_path):
    path = trials_file(tmp_path / "t.csv", lambda person, item, _: (person, item) != (0, 0))
    assert "no clear winner" in study.analyze(path).findings[1]


def test_the_command_groups_by_any_columns_and_names_them_for_an_unknown_one(tmp_path):
    path = trials_file(tmp_path / "t.csv", ann_is_better)
    result = run("study", "analyze", path, "-o", tmp_path / "out", "--by", "Writer,picture")
    assert (result.exit_code, "Ann / 1.png" in result.stdout) == (0, True)
    rows = list(csv.DictReader((tmp_path / "out" / "groups.csv").read_text().splitlines()))
    assert [(row["by"], row["trials"]) for row in rows] == [("writer,image", "25")] * 4
    result = run("study", "analyze", path, "-o", tmp_path / "new", "--by", "author")
    assert (result.exit_code, "'author' to group by; they have" in result.stderr) == (2, True)


def test_trials_that_share_nothing_have_wilsons_interval(tmp_path):
    path = trials_file(tmp_path / "t.csv", lambda person, item, _: (person + item) % 10 < 8)
    expected = binomtest(80, 100).proportion_ci(method="wilson")
    assert accuracy(read_trials([path])) == pytest.approx((0.8, *expected))


@pytest.mark.parametrize("axis", [0, 1])
def test_errors_that_are_all_from_two_participants_or_two_items_prove_less(tmp_path, axis):
    path = trials_file(tmp_path / "t.csv", lambda *place: place[axis] < 8)
    assert accuracy(read_trials([path])).low < binomtest(8, 10).proportion_ci(method="wilson").low


def test_equal_writers_are_seldom_told_apart(tmp_path):
    random, alarms = np.random.default_rng(0), 0
    trials = read_trials([trials_file(tmp_path / "t.csv", ann_is_better, people=20)])
    is_ann = trials.labels["writer"] == "Ann"
    _, phrase = np.unique(trials.labels["phrase"], return_inverse=True)
    for _ in range(400):
        trials.correct[:] = random.logistic(size=200) < random.normal(1, 1.5, 20)[phrase]
        _, low, high = gap(trials, is_ann)
        alarms += not low <= 0 <= high
    assert alarms / 400 < 0.07


def test_different_studies_are_named_and_shown_apart(tmp_path):
    trials_file(tmp_path / "a.csv", ann_is_better, study="pilot", items=5)
    trials_file(tmp_path / "b.csv", ann_is_better, study="main")
    report = study.analyze(tmp_path)
    assert "2 different studies: pilot (50 trials), main (100 trials)" in report.notes[0]
    assert report.groups["study"]["trials"] == {"pilot": 50, "main": 100}
    assert "run_status" not in report.groups


def test_trials_from_release_0_1_0_gain_their_picture_and_their_abandoned_run():
    report = study.analyze(OLD, by=["picture", "phrase", "run status"])
    assert report.summary == "7 trials, 3 participants, 3 items, 85.7% correct"
    assert report.groups["image"]["trials"] == {"row.png": 7}
    assert report.groups["run_status"]["trials"] == {"finished": 6, "abandoned": 1}
    assert report.groups["phrase"]["correct"]["the circle"] == 0.5
    assert report.groups["phrase"]["m2"]["the red circle"] == 1
    assert "simulated-c (1 of 3)" in report.notes[0]


def pooled(tmp_path, rows):
    lines = ["participant,item,correct,membership,distractor,similarity,stamp", *rows]
    (tmp_path / "pooled.csv").write_text("\n".join(lines), "utf-8")
    return study.analyze(tmp_path / "pooled.csv")


def test_a_close_rival_is_named_as_the_cause_where_a_better_fit_did_worse(tmp_path):
    kinds = ["0,0.9,0.85,similar", "1,0.9,0.85,similar", "1,0.4,0,dissimilar", "1,0.4,0,dissimilar"]
    rows = [f"p{p},i{i},{kind},t{p}{i}" for p in range(4) for i, kind in enumerate(kinds)]
    report = pooled(tmp_path, rows)
    said = " ".join(report.findings)
    assert "more often had a close rival (100% of their trials, against 0%)" in said
    assert "No model could be estimated of how the measures predict the time to answer" in said
    assert any("stamp has 16 values in 16 trials" in note for note in report.cautions)


def test_a_code_in_another_case_is_the_same_participant_unless_both_met_an_item(tmp_path):
    given = [("kb", 0), ("KB", 1), ("jo", 0), ("JO", 0)]
    report = pooled(tmp_path, [f"{code},i{item},1,1,0,dissimilar," for code, item in given])
    assert report.trials.participant.tolist() == ["kb", "kb", "jo", "JO"]
    assert "The codes jo, JO met the same items, so they count apart." in report.cautions
