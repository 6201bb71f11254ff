"""The analysis of trials. fixtures/study/lme4.R printed the expected values, with lme4 1.1.31."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands import write_cases

from singleout import study
from singleout.cli import app
from singleout.study.figures import paper_figures
from singleout.study.models import NoFitError, time_model
from singleout.study.trials import REQUIRED, read_trials

pytest.importorskip("gpboost")

TRIALS = Path(__file__).parent.parent / "fixtures" / "study" / "simulated-trials.csv"
# Log-likelihood and BIC.
LME4_FITS = {
    ("2a", "Intercept"): (-297.170, 614.541),
    ("2a", "Similarity"): (-278.685, 584.304),
    ("2a", "Membership"): (-287.127, 601.188),
    ("2a", "Property"): (-296.680, 620.294),
    ("2a", "Property, as categories"): (-294.601, 629.603),
    ("4a", "m2"): (-268.025, 562.983),
    ("4a", "m7"): (-293.840, 614.613),
    ("2b", "Intercept"): (-7366.276, 14759.486),
    ("2b", "Similarity"): (-7346.900, 14727.468),
    ("2b", "Membership"): (-7359.805, 14753.276),
    ("2b", "Property"): (-7365.962, 14765.590),
    ("2b", "Property, as categories"): (-7362.859, 14772.852),
    ("4b", "m2"): (-7357.259, 14748.184),
    ("4b", "m7"): (-7345.559, 14724.785),
}


@pytest.fixture(scope="module")
def report():
    return study.analyze(TRIALS)


def edited(folder, change=lambda row: row, name="trials.csv", **dialect):
    """The fixture with each row changed, or dropped where `change` gives nothing."""
    rows = list(filter(None, map(change, csv.DictReader(TRIALS.read_text().splitlines()))))
    with (folder / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return folder / name


def without(*columns):
    return lambda row: {name: cell for name, cell in row.items() if name not in columns}


def analyze(*paths):
    out = paths[0].parent / "report"
    return CliRunner().invoke(app, ["study", "analyze", *map(str, paths), "--output", str(out)])


@pytest.mark.parametrize(("number", "row"), LME4_FITS)
def test_likelihood_and_bic_equal_lme4s(report, number, row):
    table = report.tables[number]
    ours = table["log likelihood"][row], table["BIC"][row]
    assert ours == pytest.approx(LME4_FITS[number, row], abs=0.01)


def test_the_full_models_equal_lme4s(report):
    def column(number, name):
        return list(report.tables[number][name].values())

    assert column("3a", "effect")[4:] == ["S x M", "S x P", "M x P", "S x M x P"]
    logits = [3.438, -0.6182, -0.3197, 0.1379, -0.263, -0.4494, -0.03562, -0.03521]
    assert column("3a", "estimate") == pytest.approx(logits, rel=0.005)
    z = [8.828, -0.862, -3.24, 0.43, -1.334, -0.715, -0.412, -0.204]
    assert column("3a", "z") == pytest.approx(z, rel=0.025)
    times = [3376, 126.6, -130.1, 74.83, 168.3, 136.9, -4.327, -6.43]
    assert column("3b", "estimate") == pytest.approx(times, rel=0.001)
    t = [19.428, 0.546, -3.722, 0.616, 2.408, 0.661, -0.138, -0.103]
    assert column("3b", "t") == pytest.approx(t, abs=0.002)


def test_tests_means_and_correlations_equal_rs(report):
    tables = report.tables
    assert tables["2a"]["chi-squared"]["Similarity"] == pytest.approx(36.97, abs=0.01)
    assert tables["2a"]["p"]["Property, as categories"] == pytest.approx(0.162, abs=0.001)
    assert tables["4a"]["z"]["m2"] == pytest.approx(7.219, rel=0.01)
    assert tables["4b"]["t"]["m7"] == pytest.approx(-6.522, abs=0.002)
    assert tables["5"]["sensitivity"]["m2"] == pytest.approx(0.7606183 - 0.478125)
    assert tables["6"]["Pearson r"]["m2"] == pytest.approx(-0.1339149)
    assert tables["6"]["Spearman rho"]["m2"] == pytest.approx(-0.1175004)


def test_the_command_writes_every_table_and_figure_and_says_what_is_simulated(tmp_path):
    result = analyze(edited(tmp_path))
    assert (result.exit_code, "840 of the trials are simulated" in result.stderr) == (0, True)
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    assert (page.count("<table>"), page.count('src="data:image/png')) == (8, 4)
    assert "<h1>Specificity and reference (simulated)" in page
    assert len(list((tmp_path / "report").glob("table-*.csv"))) == 8
    rows = list(csv.DictReader((tmp_path / "report" / "table-4a.csv").read_text().splitlines()))
    assert (rows[1]["measure"], rows[1]["simulated"]) == ("m2", "1")
    assert float(rows[1]["BIC"]) == pytest.approx(562.983, abs=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (without("membership"), "membership"),
        (lambda row: row["participant"] == "s3" and row, "from one participant, 's3'"),
        (lambda row: row | {"correct": "maybe"}, "line 2: correct: 'maybe' must be 1 or 0"),
        (lambda row: row | {"membership": "3"}, "line 2: membership: '3' must be a degree"),
        (lambda row: row | {"time_ms": "-5"}, "line 2: time_ms"),
        (lambda row: row | {"time_ms": "1.392"}, "'1.392' looks like seconds or thousands"),
        (lambda row: row | {"version": "2"}, "version 2"),
        (lambda row: row | {"order": "0"}, "two people share that code"),
    ],
)
def test_trials_that_cannot_be_analysed_get_one_line(tmp_path, change, message):
    result = analyze(edited(tmp_path, change))
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
    assert not (tmp_path / "report").exists()


def test_with_no_errors_only_times_are_modelled(tmp_path):
    report = study.analyze(edited(tmp_path, lambda row: row | {"correct": "1"}))
    assert report.tables["4a"]["BIC"] == report.tables["5"]["sensitivity"] == {}
    assert any("there are no errors" in note for note in report.notes)
    assert report.tables["4b"]["BIC"]["m2"] == pytest.approx(14748.184, abs=0.01)


def test_a_factor_that_separates_the_errors_gets_no_estimate(tmp_path):
    def change(row):
        return row | {"correct": "1"} if row["similarity"] == "dissimilar" else row

    table = study.analyze(edited(tmp_path, change)).tables["2a"]
    assert "Membership" in table["BIC"]
    assert "infinite" in table.reason(table.rows[1])


def test_the_required_columns_are_enough_for_accuracy(tmp_path):
    report = study.analyze(edited(tmp_path, without("time_ms", "property", "similarity")))
    assert report.tables["4a"]["BIC"]["m2"] == pytest.approx(562.983, abs=0.01)
    assert list(report.tables["3a"]["z"]) == ["Intercept", "M"]
    assert "there are no times" in report.save(tmp_path).read_text("utf-8")
    assert list(report.figures) == ["1", "4"]


def test_a_users_own_property_names_stay_text(tmp_path):
    names = {"color": "<script>$\\nope$", "size": "=1+1"}

    def change(row):
        return row | {"property": names.get(row["property"], "漢字")}

    report = study.analyze(edited(tmp_path, change))
    assert "P[=1+1]" in report.tables["3a"]["z"]
    assert "<script>" not in report.save(tmp_path).read_text("utf-8")


def test_a_spreadsheets_copy_reads_the_same(tmp_path):
    def change(row):
        cells = {name.title(): cell.replace(".", ",") for name, cell in row.items()}
        return cells | {"Correct": "TRUE" if row["correct"] == "1" else "FALSE"}

    clean, saved = read_trials([TRIALS]), read_trials([edited(tmp_path, change, delimiter=";")])
    for column in "correct", "membership", "distractor", "time_ms":
        assert getattr(saved, column).tolist() == getattr(clean, column).tolist()


def test_a_trial_saved_twice_counts_once_and_an_interrupted_one_has_no_time(tmp_path):
    numbers = {}

    def change(row):
        order = numbers.setdefault(row["item"], len(numbers))
        return row | {"order": order, "interrupted": int(order == 7)}

    edited(tmp_path, change, "all.csv")
    edited(tmp_path, lambda row: row["participant"] == "s0" and change(row), "s0.csv")
    trials = read_trials([tmp_path])
    assert (len(trials), len(trials.timed())) == (840, 819)
    assert [note.split()[-1] for note in trials.notes] == ["40.", "21."]


def test_figure_3_has_every_property(tmp_path):
    def change(row):
        return row | {"property": f"kind {row['item'][-1]}" if row["item"][-1] != "0" else ""}

    figure = paper_figures(read_trials([edited(tmp_path, change)]))["3"]
    titles = ["(none)", *(f"kind {number}" for number in range(1, 10))]
    assert [axes.get_title() for axes in figure.axes] == titles * 2


def test_the_findings_follow_the_data(report, tmp_path):
    overall, similarity, _, accuracy, time = report.findings
    assert "21 simulated participants touched the intended object in 89% of 840" in overall
    assert "82% of answers were right, against 95%" in similarity
    assert "unlikely to be chance" in similarity
    assert "the more answers were right" in accuracy
    assert "the best was m2: the target's lead" in accuracy
    assert "the quicker the answer" in time

    def reverse(row):
        return without("time_ms")(row) | {"correct": 1 - int(row["correct"])}

    assert "the fewer answers were right" in study.analyze(edited(tmp_path, reverse)).findings[-2]


def test_a_fit_whose_variances_run_away_is_not_reported(tmp_path):
    answers = {0.1: "111", 0.2: "111", 0.3: "110", 0.8: "000", 0.9: "000", 1.0: "000", 0.95: "111"}
    rows = [
        (person, item, right, item, 0)
        for item, marks in answers.items()
        for person, right in enumerate(marks)
    ]
    report = study.analyze(write_cases(tmp_path / "t.csv", rows, header=REQUIRED))
    assert report.tables["4a"]["z"] == {}
    assert any("did not converge" in note for note in report.notes)
    assert "No model could be estimated of how the measures predict" in report.findings[-2]
    assert "did not converge" in report.findings[-2]


def test_a_fit_that_leaves_no_residual_is_not_reported(tmp_path):
    def change(row):
        return row | {
            "time_ms": 1000 + 10 * int(row["participant"][1:]) + 500 * float(row["membership"])
        }

    trials = read_trials([edited(tmp_path, change)])
    with pytest.raises(NoFitError, match="did not converge"):
        time_model(trials, [trials.membership])


def test_a_phrase_that_fits_a_distractor_better_has_no_success(tmp_path):
    path = edited(tmp_path, lambda row: row | {"membership": "0.3", "distractor": "0.9"})
    assert not any(values.any() for values in read_trials([path]).measures.values())
