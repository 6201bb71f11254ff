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
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from dataclasses import replace as replace_field
from functools import cache

import numpy as np
import tomlkit
from colors import read_survey, write_colors
from edges import edges, inline, moved
from msgspec.structs import replace
from scipy.optimize import minimize

from singleout.evaluate.corpus import read_corpus
from singleout.evaluate.scenes import scene_of
from singleout.fuzzy import load_vocabulary
from singleout.fuzzy.vocabulary import BUILT_IN, Tuning
from singleout.reg import expression as x
from singleout.reg.interpretation import Interpretation
from singleout.reg.listener import Listener
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.verdict import SURE

FITTED_SHARE = 0.75
FEWEST_USES = 12
# No corpus gives more trials than this for each of its scenes.
MOST_EACH_SCENE = 3
# The pulls on the fit, beside one nat for each trial.
TRUE_OF_TARGET, FALSE_OF_OTHERS, SURVEY, START = 1.2, 0.1, 2000.0, 3.0
# The degrees themselves must rank the target too, since the verdict comes from their ratio.
VERDICT, VERDICT_SHARPNESS, VERDICT_FLOOR = 1.0, 1.6, 0.05
NUDGE = 0.02
# Whatever leads its class in size or place must match the word for that.
LEAST_RELATIVE = {"size": 0.55, "position": 0.55, "arrangement": 0.55}
# Beyond these, "very" would deny a good fit, and the middle one of three would not be "the middle".
CEILINGS = {"power": 2.5, "tolerance": 8.5}
SHARES = ("relative", "dilution", "alternatives_weight", "typicality_weight")
PLAIN = {"weight": 3.0, "relative": 0.55, "tolerance": 4.0, "acuity": 1.0}
PLAIN_TUNING = Tuning(doubt=0.5, dilution=0.5, alternatives_weight=0.2, typicality_weight=0.2)
# What turns evidence into calibrated chances, with its bounds.
CALIBRATION = {"sharpness": (0.1, 5), "partial_sharpness": (0.1, 5), "lapse": (0.001, 0.03)}
# Which kind of part each number of [tuning] bears on; the others bear on every phrase.
BEARS_ON = {
    "blend": x.Blend,
    "negation": x.Not,
    "member": x.Member,
    **dict.fromkeys(["extreme", "ordinal"], x.Extreme),
    **dict.fromkeys(["company", "spacing", "likeness"], x.Count),
}
# Terms that a mirror or a quarter turn makes of each other share their numbers.
TIED = [
    "left|right|top|bottom",
    "(top|bottom) (left|right)",
    "far (left|right)",
    "medium (width|height)",
    r"\d+ o'clock",
    "front|back",
    "small|large",
    "tiny|huge",
    "above|below|(left|right) of",
    "(above|below) (left|right) of",
    "in front of|behind",
    "vertical|horizontal",
]


@dataclass(frozen=True)
class Trial:
    """`target` and `chosen` number the phrase's referents, which may be groups."""

    domain: object
    parse: object
    target: int
    chosen: int
    clicked: bool

    def meaning(self, vocabulary):
        domain = replace_field(self.domain, vocabulary=vocabulary)
        return Interpretation(self.parse, Listener(Evaluator(domain)))

    def judge(self, vocabulary):
        """For each referent: the listener's evidence, the verdict's, and the degree."""
        meaning = self.meaning(vocabulary)
        degrees = meaning.referent_degrees
        return np.array(
            [meaning.evidence, VERDICT_SHARPNESS * np.log(degrees + VERDICT_FLOOR), degrees]
        )

    def ideal(self, count):
        """The degrees that a perfect phrase would have, and how much each one matters."""
        is_target = np.arange(count) == self.target
        return is_target * 1.0, np.where(is_target, TRUE_OF_TARGET, FALSE_OF_OTHERS)

    def choices(self):
        """The rows of `judge` that are evidence, each with its right answer and its pull."""
        return (0, self.chosen, 1.0), (1, self.target, VERDICT)


def read_trials(corpus):
    entries = read_corpus(corpus)
    parts = [], []
    for number, entry in enumerate(entries):
        scene = scene_of(entry)
        for said in entry.references[:MOST_EACH_SCENE]:
            meaning = scene.resolve(said.words).meaning
            target = meaning.referent_of(tuple(said.group or [said.referent]))
            # Only a counted group has the same referents whatever the numbers are.
            counted = all(count.number for count in parts_of(meaning.parse, x.Count))
            if target is None or not counted or any(parts_of(meaning.parse, x.Joined | x.Among)):
                continue
            clicked = bool(said.listeners) and meaning.groups is None
            chosen = said.listeners[0] if clicked else target
            trial = Trial(scene.discourse.domain, meaning.parse, target, chosen, clicked)
            parts[number >= FITTED_SHARE * len(entries)].append(trial)
    return parts


def parts_of(parse, kind):
    parts = (part for variant in parse.variants for part in x.walk(variant.phrase))
    return (part for part in parts if isinstance(part, kind))


def family(name):
    return next((pattern for pattern in TIED if re.fullmatch(pattern, name)), name)


def parameters(vocabulary, trials):
    """Each free number, as (table, family of names, field), with the trials that it bears on."""
    uses = defaultdict(set)
    for index, trial in enumerate(trials):
        for part in parts_of(trial.parse, x.Expression):
            uses[type(part)].add(index)
            if isinstance(part, x.Word | x.Extreme | x.Relation | x.Compared):
                uses["terms", family(part.name)].add(index)
            if isinstance(part, x.Hedged):
                uses["hedges", part.hedge].add(index)
    labelled = [index for index, trial in enumerate(trials) if trial.domain.known_labels]
    free = {("salience", "", "weight"): labelled}
    for field in [f for f in vocabulary.tuning.__struct_fields__ if f not in CALIBRATION]:
        kind = BEARS_ON.get(field.split("_")[0])
        free["tuning", "", field] = uses[kind] if kind else range(len(trials))
    for name in vocabulary.hedges:
        free["hedges", name, "power"] = uses["hedges", name]
    from_survey = tomllib.loads((BUILT_IN / "colors.toml").read_text("utf-8"))["terms"]
    for name, term in vocabulary.terms.items():
        fields = ["weight"]
        if term.relative and term.when and term.kind != "relation":
            fields += ["relative", "tolerance"]
        if name in from_survey:
            fields += ["acuity", *edges(term)]
        free |= {("terms", family(name), field): uses["terms", family(name)] for field in fields}
    return {key: sorted(used) for key, used in free.items() if len(used) >= FEWEST_USES}


def plain(vocabulary, free):
    """The vocabulary with every number that a run of this script writes set to its default."""
    terms, hedges = dict(vocabulary.terms), dict(vocabulary.hedges)
    for name, term in terms.items():
        own = {f: v for f, v in PLAIN.items() if ("terms", family(name), f) in free}
        terms[name] = replace(term, **own)
    for name, hedge in hedges.items():
        hedges[name] = replace(hedge, power=2.0 if hedge.power > 1 else 0.5)
    salience = replace(vocabulary.salience, weight=PLAIN["weight"])
    return replace(vocabulary, terms=terms, hedges=hedges, tuning=PLAIN_TUNING, salience=salience)


@cache
def members(vocabulary_terms, pattern):
    return [name for name in vocabulary_terms if family(name) == pattern]


def stepped(owner, steps):
    """A term, hedge or the tuning, after a step in each of some fields."""
    on_edges = {field: step for field, step in steps.items() if isinstance(field, tuple)}
    owner = moved(owner, on_edges) if on_edges else owner
    for field in steps.keys() - on_edges.keys():
        now, step = getattr(owner, field), float(steps[field])
        if field in SHARES:
            least = LEAST_RELATIVE.get(getattr(owner, "kind", None), 0.02)
            value = np.clip(now + 0.3 * step, least, 0.97)
        else:
            value = min(now * np.exp(step), CEILINGS.get(field, np.inf))
        owner = replace(owner, **{field: float(value)})
    return owner


def varied(vocabulary, steps):
    grouped = defaultdict(dict)
    for (table, name, field), step in steps.items():
        grouped[table, name][field] = step
    changes = {"terms": dict(vocabulary.terms), "hedges": dict(vocabulary.hedges)}
    for (table, pattern), own in grouped.items():
        if not pattern:
            changes[table] = stepped(getattr(vocabulary, table), own)
        for name in members(tuple(changes[table]), pattern) if pattern else ():
            changes[table][name] = stepped(changes[table][name], own)
    return replace(vocabulary, **changes)


def literal(vocabulary):
    """The vocabulary without the listener's costly look at other colour names."""
    return replace(vocabulary, tuning=replace(vocabulary.tuning, alternatives_weight=0.0))


def softmax(evidence):
    odds = np.exp(evidence - evidence.max())
    return odds / odds.sum()


def total_loss(vocabulary, trials, survey, steps):
    loss = START * (steps @ steps) / 2
    for trial in trials:
        judged = trial.judge(vocabulary)
        ideal, weight = trial.ideal(judged.shape[1])
        loss += weight @ (judged[2] - ideal) ** 2 / 2
        for row, right, pull in trial.choices():
            loss -= pull * np.log(softmax(judged[row])[right] + 1e-6)
    errors = (survey.residuals(name, vocabulary.terms[name]) for name in survey.degrees)
    return loss + SURVEY * sum(error @ error for error in errors) / 2


def newton_step(start, steps, free, trials, survey):
    now = varied(start, dict(zip(free, steps, strict=True)))
    quick = literal(now)
    judged = [trial.judge(now) for trial in trials]
    judged_quickly = [trial.judge(quick) for trial in trials]
    slopes, drifts = defaultdict(list), defaultdict(list)
    for index, (key, used) in enumerate(free.items()):
        pragmatic = key[2] == "alternatives_weight"
        nudged = varied(now if pragmatic else quick, {key: NUDGE})
        for at in used:
            change = np.subtract(
                trials[at].judge(nudged), (judged if pragmatic else judged_quickly)[at]
            )
            slopes[at].append((index, change / NUDGE))
        if key[0] == "terms" and key[1] in survey.degrees:
            before, after = (survey.residuals(key[1], v.terms[key[1]]) for v in (now, nudged))
            drifts[key[1]].append((index, (after - before) / NUDGE))
    gradient, curvature = START * steps, START * np.eye(len(steps))
    for at, pairs in slopes.items():
        index, slope = map(np.array, zip(*pairs, strict=True))
        ideal, weight = trials[at].ideal(slope.shape[2])
        gradient[index] += slope[:, 2] @ (weight * (judged[at][2] - ideal))
        bend = (slope[:, 2] * weight) @ slope[:, 2].T
        for row, right, pull in trials[at].choices():
            chance = softmax(judged[at][row])
            centered = slope[:, row] - (slope[:, row] @ chance)[:, None]
            gradient[index] -= pull * centered[:, right]
            bend += pull * (centered * chance) @ centered.T
        curvature[np.ix_(index, index)] += bend
    for name, pairs in drifts.items():
        index, slope = map(np.array, zip(*pairs, strict=True))
        gradient[index] += SURVEY * slope @ survey.residuals(name, now.terms[name])
        curvature[np.ix_(index, index)] += SURVEY * slope @ slope.T
    return -np.linalg.solve(curvature, gradient).clip(-0.6, 0.6)


def calibrated(vocabulary, trials):
    judged = [(trial, trial.judge(vocabulary)[0]) for trial in trials if trial.clicked]

    def loss(numbers):
        sharpness, partial, lapse = numbers
        return -sum(
            np.log(
                (1 - lapse)
                * softmax(evidence * (sharpness if not t.parse.unknown_words else partial))[
                    t.chosen
                ]
                + lapse / len(evidence)
            )
            for t, evidence in judged
        )

    now = [getattr(vocabulary.tuning, field) for field in CALIBRATION]
    best = minimize(loss, now, bounds=list(CALIBRATION.values())).x.tolist()
    numbers = dict(zip(CALIBRATION, best, strict=True))
    return replace(vocabulary, tuning=replace(vocabulary.tuning, **numbers))


def report(vocabulary, corpora):
    """Over the trials that could be fitted, so not quite the whole of each corpus."""
    for corpus, parts in corpora.items():
        for part, trials in zip(("fitted", "held out"), parts, strict=True):
            pairs = [(trial.target, trial.meaning(vocabulary)) for trial in trials]
            picks = np.mean([meaning.evidence.argmax() == target for target, meaning in pairs])
            sure = [m.fitting == [m.members_of(target)] for target, m in pairs if m.verdict in SURE]
            figures = f"picks {picks:.3f}, sure {len(sure) / len(pairs):.3f}"
            print(f"{corpus} {part}: {figures}, sure right {np.mean(sure):.3f}", flush=True)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    survey = read_survey(args.survey)
    write_colors(survey)
    corpora = {corpus: read_trials(corpus) for corpus in args.corpora}
    trials = [trial for fitted, _ in corpora.values() for trial in fitted]
    free = parameters(load_vocabulary(), trials)
    start = plain(load_vocabulary(), free)
    steps, fitted = np.zeros(len(free)), start
    loss = total_loss(start, trials, survey, steps)
    for _ in range(args.rounds):
        step = newton_step(start, steps, free, trials, survey)
        for share in 1, 0.5, 0.2:
            tried = varied(start, dict(zip(free, steps + share * step, strict=True)))
            if (lower := total_loss(tried, trials, survey, steps + share * step)) < loss:
                steps, fitted, loss = steps + share * step, tried, lower
                break
        print(f"{len(free)} numbers, {len(trials)} trials: loss {loss:.0f}", flush=True)
        write(fitted, free)
    write(calibrated(fitted, trials), dict.fromkeys(("tuning", "", f) for f in CALIBRATION))
    report(fitted, corpora)


if __name__ == "__main__":
    main()
