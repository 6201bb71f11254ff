"""Fit the English vocabulary to what people said and chose, and write the numbers back.

    python fitting/phrases.py names.csv CORPUS... [--rounds N]

names.csv is the xkcd survey, as colors.py takes it. Each CORPUS is in the format that
docs/evaluation.md gives. The shipped numbers come from Colors in Context
(github.com/futurulus/coop-nets), OneCommon's first mentions of one dot and of several
(github.com/Alab-NII/onecommon), and RefCOCO's validation phrases with COCO's boxes and labels.
The five rounds take half an hour and 4 GB.

Colours start from their fit to the survey, and every other fitted number from a plain default.
Gauss-Newton steps through the product's own evaluator then raise the chance of each listener's
click, or of the target where there is none. Words are also drawn toward being true of their targets
alone, colours toward the survey, and every number toward its start. Last, the chances are
calibrated on real clicks. The last quarter of each corpus is never fitted; its figures are printed.
"""

import argparse
from functools import partial
from itertools import islice

import tomlkit
from colors import read_survey, write_colors
from inline import inline
from msgspec.structs import replace

from singleout.adaptation.newton import Problem, calibrated
from singleout.adaptation.parameters import CALIBRATION, family_of, members, parameters
from singleout.adaptation.training import TrainingData, figures
from singleout.evaluate import Judging, read_corpus
from singleout.fuzzy import load_vocabulary
from singleout.fuzzy.vocabulary import BUILT_IN, Tuning

# The pull of the survey, beside one nat for each trial.
SURVEY = 2000.0
PLAIN = {"weight": 3.0, "relative": 0.55, "tolerance": 4.0, "acuity": 1.0}
PLAIN_TUNING = Tuning(doubt=0.5, dilution=0.5, alternatives_weight=0.2, typicality_weight=0.2)


def plain(vocabulary, free):
    """The vocabulary with every number that a run of this script writes set to its default."""
    terms, hedges = dict(vocabulary.terms), dict(vocabulary.hedges)
    for name, term in terms.items():
        own = {f: v for f, v in PLAIN.items() if ("terms", family_of(name), f) in free}
        terms[name] = replace(term, **own)
    for name, hedge in hedges.items():
        hedges[name] = replace(hedge, power=2.0 if hedge.power > 1 else 0.5)
    salience = replace(vocabulary.salience, weight=PLAIN["weight"])
    return replace(vocabulary, terms=terms, hedges=hedges, tuning=PLAIN_TUNING, salience=salience)


def write(vocabulary, free):
    """Put the fitted entries back into the files, keeping their comments and order."""
    for path in BUILT_IN / "english.toml", BUILT_IN / "colors.toml":
        document = tomlkit.parse(path.read_text("utf-8"))
        for table, pattern, field in (key for key in free if key[0] in document):
            holder, owner = document[table], getattr(vocabulary, table)
            if isinstance(field, tuple):
                field = "unless" if field[0] else "when"
            if not pattern:
                holder[field] = tomlkit.value(inline(getattr(owner, field)))
            for name in members(tuple(holder), pattern) if pattern else ():
                entry = holder[name].unwrap()
                entry = {"swatch": entry} if isinstance(entry, str) else entry
                holder[name] = tomlkit.value(inline(entry | {field: getattr(owner[name], field)}))
        path.write_text(tomlkit.dumps(document), "utf-8")


def from_survey(survey, name, term):
    return SURVEY**0.5 * survey.residuals(name, term)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    survey = read_survey(args.survey)
    write_colors(survey)
    corpora = {corpus: TrainingData(Judging()) for corpus in args.corpora}
    for corpus, training in corpora.items():
        training.read(read_corpus(corpus))
    trials = [trial for training in corpora.values() for trial in training.fitted]
    start = plain(load_vocabulary(), parameters(load_vocabulary(), trials))
    anchors = {name: partial(from_survey, survey, name) for name in survey.degrees}
    problem, fitted = Problem(start, trials, anchors), start
    for fitted in islice(problem.improved(), args.rounds):
        write(fitted, problem.free)
    write(calibrated(fitted, trials), [("tuning", "", name) for name in CALIBRATION])
    for corpus, training in corpora.items():
        print(corpus, "fitted", figures(fitted, training.fitted))
        print(corpus, "held out", figures(fitted, training.held_out))


if __name__ == "__main__":
    main()
