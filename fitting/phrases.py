"""Fit the English vocabulary to what people said and chose, and write the numbers back.

    python fitting/phrases.py names.csv CORPUS... [--rounds N]

Run it after colors.py. It maximises the chance of each listener's click (or of the target, where
there is none), by Gauss-Newton steps through the product's own evaluator. Words are also drawn
toward being true of their targets, colours toward the xkcd survey, and every number toward its
start. Last, the chances are calibrated on real clicks alone. The last quarter of each corpus is
never fitted; its figures are printed.
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass
from dataclasses import replace as replace_field

import msgspec
import numpy as np
import tomlkit
from colors import read_survey
from edges import edges, inline, moved
from msgspec.structs import replace
from scipy.optimize import minimize

from singleout.evaluate.corpus import read_corpus
from singleout.evaluate.scenes import scene_of
from singleout.fuzzy import load_vocabulary
from singleout.fuzzy.vocabulary import BUILT_IN
from singleout.reg import expression as x
from singleout.reg.listener import Listener
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.verdict import candidates

FITTED_SHARE = 0.75
FEWEST_USES = 12
# The pulls on the fit, beside one nat for each trial.
TRUE_OF_TARGET, FALSE_OF_OTHERS, SURVEY, START = 0.8, 0.15, 2000.0, 6.0
NUDGE = 0.02
# Size and place words must keep judging an object against its rivals.
LEAST_RELATIVE = {"size": 0.55, "position": 0.4}
# Beyond this, "very" would deny a good fit.
CEILINGS = {"power": 2.5}
# What turns evidence into calibrated chances, with its bounds.
CALIBRATION = {"sharpness": (0.1, 5), "partial_sharpness": (0.1, 5), "lapse": (0.001, 0.03)}
# Which kind of part each number of [tuning] bears on; the others bear on every phrase.
BEARS_ON = {"blend": x.Blend, "extreme": x.Extreme, "negation": x.Not}


@dataclass(frozen=True)
class Trial:
    domain: object
    phrase: tuple
    target: int
    chosen: int
    clicked: bool
    whole: bool

    def hear(self, vocabulary):
        """The listener's evidence for each object, and each one's degree."""
        evaluator = Evaluator(replace_field(self.domain, vocabulary=vocabulary))
        reading = evaluator.read(self.phrase)
        return Listener(evaluator).evidence(reading), reading.degrees

    def ideal(self):
        """The degrees that a perfect phrase would have, and how much each one matters."""
        is_target = np.arange(self.domain.count) == self.target
        return is_target * 1.0, np.where(is_target, TRUE_OF_TARGET, FALSE_OF_OTHERS)


def read_trials(corpus):
    entries = read_corpus(corpus)
    parts = [], []
    for number, entry in enumerate(entries):
        scene = scene_of(entry)
        for said in entry.references:
            parse, domain = scene.resolve(said.words).parse, scene.discourse.domain
            chosen, clicked = (*said.listeners, said.referent)[0], bool(said.listeners)
            whole = not parse.unknown_words
            trial = Trial(domain, parse.phrase, said.referent, chosen, clicked, whole)
            parts[number >= FITTED_SHARE * len(entries)].append(trial)
    return parts


def parameters(vocabulary, trials):
    """Each free number, as (owner, name, field), with the trials that it bears on."""
    uses = defaultdict(set)
    for index, trial in enumerate(trials):
        for part in x.walk(trial.phrase):
            uses[type(part)].add(index)
            if isinstance(part, x.Word | x.Extreme | x.Relation | x.Compared):
                uses["terms", min(part.name, twin(part.name))].add(index)
            if isinstance(part, x.Hedged):
                uses["hedges", part.hedge].add(index)
    everywhere = range(len(trials))
    free = {("salience", "", f): everywhere for f in ["weight", *edges(vocabulary.salience)]}
    for field in [f for f in vocabulary.tuning.__struct_fields__ if f not in CALIBRATION]:
        kind = BEARS_ON.get(field.split("_")[0], x.Extreme if "ordinal" in field else None)
        free["tuning", "", field] = uses[kind] if kind else everywhere
    for name in vocabulary.hedges:
        free["hedges", name, "power"] = uses["hedges", name]
    for name, term in vocabulary.terms.items():
        # Relations and clock hours mean what they say, so only their weight is fitted.
        geometric = term.kind == "relation" or "bearing" in term.when
        fields = ["weight"] if geometric else ["weight", *edges(term)]
        fields += ["relative", "tolerance"] * bool(term.relative and term.when and not geometric)
        fields += [("scale", column) for column in term.scale] * (term.kind == "tone")
        fields += ["acuity"] * (term.kind == "color")
        free |= {("terms", name, field): uses["terms", name] for field in fields}
    return {key: sorted(used) for key, used in free.items() if len(used) >= FEWEST_USES}


def stepped(owner, steps):
    """A term, hedge or the tuning, after a step in each of some fields."""
    on_edges = {f: step for f, step in steps.items() if isinstance(f, tuple) and len(f) == 3}
    owner = moved(owner, on_edges) if on_edges else owner
    for field in steps.keys() - on_edges.keys():
        step = float(steps[field])
        if isinstance(field, tuple):
            owner = replace(
                owner, scale=owner.scale | {field[1]: owner.scale[field[1]] + 15 * step}
            )
        elif field in ("relative", "dilution", "alternatives_weight", "typicality_weight"):
            least = LEAST_RELATIVE.get(getattr(owner, "kind", None), 0.02)
            value = np.clip(
                getattr(owner, field) + 0.3 * step, min(least, getattr(owner, field)), 0.97
            )
            owner = replace(owner, **{field: float(value)})
        else:
            value = min(getattr(owner, field) * np.exp(step), CEILINGS.get(field, np.inf))
            owner = replace(owner, **{field: float(value)})
    return owner


def twin(name):
    """The term that means the same in a mirror."""
    if hour := re.fullmatch(r"(\d+) o'clock", name):
        return f"{(12 - int(hour[1])) or 12} o'clock"
    return re.sub(r"\b(left|right)\b", lambda side: "left" if side[0] == "right" else "right", name)


def reflected(term, other):
    """`other`, with the fitted numbers of its twin `term`; a term may be its own twin."""
    when = dict(other.when if term.kind == "relation" or "bearing" in term.when else term.when)
    if "x" in when:
        flipped = 1 - np.array(when["x"])
        when["x"] = tuple(
            (flipped if len(flipped) == 2 else (flipped[::-1] + when["x"]) / 2).tolist()
        )
    shared = {field: getattr(term, field) for field in ("weight", "relative", "tolerance")}
    return replace(other, when=when, **shared)


def varied(vocabulary, steps):
    grouped = defaultdict(dict)
    for (table, name, field), step in steps.items():
        grouped[table, name][field] = step
    changes = {"terms": dict(vocabulary.terms), "hedges": dict(vocabulary.hedges)}
    for (table, name), own in grouped.items():
        if name:
            changes[table][name] = stepped(changes[table][name], own)
        else:
            changes[table] = stepped(getattr(vocabulary, table), own)
    # A mirror must swap left and right and change nothing else.
    for table, name in grouped:
        if table == "terms" and changes[table][name].kind in ("position", "relation"):
            changes[table][twin(name)] = reflected(
                changes[table][name], vocabulary.terms[twin(name)]
            )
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
        (evidence, degrees), (ideal, weight) = trial.hear(vocabulary), trial.ideal()
        loss += weight @ (degrees - ideal) ** 2 / 2 - np.log(softmax(evidence)[trial.chosen])
    errors = (survey.residuals(name, vocabulary.terms[name]) for name in survey.degrees)
    return loss + SURVEY * sum(error @ error for error in errors) / 2


def newton_step(start, steps, free, trials, survey):
    now = varied(start, dict(zip(free, steps, strict=True)))
    plain = literal(now)
    heard = [trial.hear(now) for trial in trials]
    heard_plain = [trial.hear(plain) for trial in trials]
    slopes, drifts = defaultdict(list), defaultdict(list)
    for index, (key, used) in enumerate(free.items()):
        pragmatic = key[2] == "alternatives_weight"
        nudged = varied(now if pragmatic else plain, {key: NUDGE})
        for at in used:
            change = np.subtract(trials[at].hear(nudged), (heard if pragmatic else heard_plain)[at])
            slopes[at].append((index, change / NUDGE))
        if key[0] == "terms" and key[1] in survey.degrees:
            before, after = (survey.residuals(key[1], v.terms[key[1]]) for v in (now, nudged))
            drifts[key[1]].append((index, (after - before) / NUDGE))
    gradient, curvature = START * steps, START * np.eye(len(steps))
    for at, pairs in slopes.items():
        index, slope = map(np.array, zip(*pairs, strict=True))
        (evidence, degrees), (ideal, weight) = heard[at], trials[at].ideal()
        chance = softmax(evidence)
        centered = slope[:, 0] - (slope[:, 0] @ chance)[:, None]
        gradient[index] += (
            slope[:, 1] @ (weight * (degrees - ideal)) - centered[:, trials[at].chosen]
        )
        bend = (centered * chance) @ centered.T + (slope[:, 1] * weight) @ slope[:, 1].T
        curvature[np.ix_(index, index)] += bend
    for name, pairs in drifts.items():
        index, slope = map(np.array, zip(*pairs, strict=True))
        gradient[index] += SURVEY * slope @ survey.residuals(name, now.terms[name])
        curvature[np.ix_(index, index)] += SURVEY * slope @ slope.T
    return -np.linalg.solve(curvature, gradient).clip(-0.6, 0.6)


def calibrated(vocabulary, trials):
    heard = [(trial, trial.hear(vocabulary)[0]) for trial in trials if trial.clicked]

    def loss(numbers):
        sharpness, partial, lapse = numbers
        return -sum(
            np.log(
                (1 - lapse) * softmax(evidence * (sharpness if t.whole else partial))[t.chosen]
                + lapse / len(evidence)
            )
            for t, evidence in heard
        )

    now = [getattr(vocabulary.tuning, field) for field in CALIBRATION]
    best = minimize(loss, now, bounds=list(CALIBRATION.values())).x.tolist()
    numbers = dict(zip(CALIBRATION, best, strict=True))
    return replace(vocabulary, tuning=replace(vocabulary.tuning, **numbers))


def report(vocabulary, corpora):
    for corpus, parts in corpora.items():
        for part, trials in zip(("fitted", "held out"), parts, strict=True):
            heard = [(trial.target, *trial.hear(vocabulary)) for trial in trials]
            picks = np.mean([evidence.argmax() == target for target, evidence, _ in heard])
            sure = [c == [target] for target, _, d in heard if len(c := candidates(d)) == 1]
            figures = f"picks {picks:.3f}, one good fit {len(sure) / len(heard):.3f}"
            print(f"{corpus} {part}: {figures}, right {np.mean(sure):.3f}", flush=True)


def write(vocabulary, free):
    """Put the fitted entries back into the files, keeping their comments and order."""
    for path in BUILT_IN / "english.toml", BUILT_IN / "colors.toml":
        document = tomlkit.parse(path.read_text("utf-8"))
        twins = {(table, twin(name), field): None for table, name, field in free}
        for table, name, field in free | twins:
            holder = document.get(table, {})
            if not holder or (name and name not in holder):
                continue
            owner = getattr(vocabulary, table)
            if isinstance(field, tuple):
                field = {0: "when", "scale": "scale"}.get(field[0], "unless")
            value = msgspec.structs.asdict(owner[name] if name else owner)[field]
            if name:
                entry = holder[name].unwrap()
                entry = {"swatch": entry} if isinstance(entry, str) else entry
                holder[name] = tomlkit.value(inline(entry | {field: value}))
            else:
                holder[field] = tomlkit.value(inline(value))
        path.write_text(tomlkit.dumps(document), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--rounds", type=int, default=6)
    args = parser.parse_args()
    survey, start = read_survey(args.survey), load_vocabulary()
    corpora = {corpus: read_trials(corpus) for corpus in args.corpora}
    trials = [trial for fitted, _ in corpora.values() for trial in fitted]
    free = parameters(start, trials)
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
