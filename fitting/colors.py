"""Fit the colour terms to the xkcd survey, and write fuzzy/vocabularies/colors.toml.

    python fitting/colors.py names.csv

The table has the columns r, g, b, name and count: how often people gave each name to each colour.
It is the tally that Heer and Stone publish with C3 (github.com/StanfordHCI/c3), with the middle of
each CIELAB cell in sRGB. Every term starts from the quantiles of its own answers.

A colour fits a name fully where people choose the name two thirds as often as they do anywhere.
A broad name also gets the answers that are kinds of it, so navy counts toward blue.
"""

import csv
import itertools
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomlkit
from inline import inline
from msgspec.structs import replace
from PIL import ImageColor
from scipy.optimize import least_squares
from scipy.spatial import KDTree
from skimage.color import hsv2rgb, rgb2lab

from singleout.adaptation.parameters import edges, moved
from singleout.fuzzy import Term
from singleout.fuzzy.vocabulary import BUILT_IN
from singleout.scene.columns import color_columns

HEADER = """\
# Written by fitting/colors.py from the xkcd colour survey (Randall Munroe 2010, as tallied by Heer
# and Stone 2012) and the CSS colour names, then refined by fitting/phrases.py.
version = 1
extends = []

[terms]
"""
KINDS = {
    "green": "lime, olive, mint, sage, chartreuse",
    "blue": "cerulean, azure, periwinkle, indigo, cyan, teal*, turquoise*, aqua*",
    "purple": "violet, lavender, lilac, plum, eggplant, indigo*, mauve*",
    "pink": "rose, salmon*, fuchsia, magenta*, mauve*, coral*",
    "red": "crimson, maroon, brick, burgundy*, rust*, coral*, magenta*",
    "brown": "tan*, burnt sienna, taupe*, rust*, ochre*",
    "yellow": "gold, mustard, goldenrod, ochre*, olive*",
    "orange": "peach*, coral*, rust*, terracotta*",
    "gray": "slate*, taupe*",
    "white": "cream*",
    "cyan": "aqua, turquoise, teal, aquamarine",
    "magenta": "fuchsia, pink purple",
}
# What it costs to say each name that descriptions may use; rarer names are only understood.
COSTS = dict.fromkeys([*KINDS, "black"], 0.0) | {"cyan": 0.03, "magenta": 0.03}
COSTS |= dict.fromkeys(["teal", "tan", "olive"], 0.03)
SHADES = {
    "light": "gray blue green red purple pink brown",
    "dark": "gray blue green red purple pink brown orange yellow",
    "bright": "blue green red purple pink",
}
COSTS |= {f"{tone} {hue}": 0.04 for tone, hues in SHADES.items() for hue in hues.split()}
SYNONYMS = {
    "gray": "concrete, cement, ash, stone, grayscale",
    "black": "blk",
    "white": "wht",
    "green": "grn",
    "blue": "blu",
    "purple": "purp, grape",
    "brown": "mud, dirt, mocha",
    "orange": "pumpkin",
    "dark gray": "charcoal",
    "gold": "golden",
    "crimson": "ruby",
    "sky blue": "sky",
    "navy blue": "navy",
    "royal blue": "royal, cobalt",
    "grass green": "grass",
    "army green": "army, camo, military",
    "pea green": "pea",
    "moss green": "moss",
    "leaf green": "leaf",
    "forest green": "forest",
    "kelly green": "emerald",
    "olive": "olive green, avocado",
    "bright yellow": "canary, sunshine",
    "mint": "mint green",
    "sage": "sage green",
    "seafoam green": "seafoam, sea foam, sea foam green",
    "ocean blue": "ocean, sea",
    "puke": "vomit",
    "blood red": "blood, scarlet",
    "ochre": "ocher",
    "fuchsia": "fuschia",
    "cornflower blue": "cornflower",
}
FULL_SHARE = 0.65
SMOOTHING_LAB = 4.0
# Keeps an edge that the survey does not pin down near its first guess.
RIDGE = 0.01


@dataclass(frozen=True)
class Survey:
    """Sample colours as columns, and each name's ideal degree in each."""

    columns: dict
    degrees: dict

    def residuals(self, name, term):
        wanted = self.degrees[name]
        # A narrow name must not give up its few cells to please the many that it is false of.
        weight = (0.6 + wanted) / np.sqrt(wanted.sum())
        return weight * (replace(term, swatch=None).degrees(self.columns.__getitem__) - wanted)


def read_survey(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    rgb, cell = np.unique([[int(r[c]) for c in "rgb"] for r in rows], axis=0, return_inverse=True)
    names, name = np.unique([r["name"].replace("grey", "gray") for r in rows], return_inverse=True)
    counts = np.zeros((len(rgb), len(names)))
    np.add.at(counts, (cell.ravel(), name), [int(r["count"]) for r in rows])
    # Pictures are full of pure colours and greys, which the survey's even cells all but miss.
    saturations, brightnesses = [0.06, 0.15, 0.3, 0.5, 0.75, 1], [0.15, 0.3, 0.5, 0.7, 0.85, 1]
    grid = [*itertools.product(np.arange(60) / 60, saturations, brightnesses)]
    samples = hsv2rgb(np.array([*grid, *((0, 0, level) for level in np.linspace(0, 1, 200))]))
    distance, near = KDTree(rgb2lab(rgb / 255)).query(rgb2lab(samples), 12)
    kernel = np.exp(-0.5 * (distance / SMOOTHING_LAB) ** 2)
    counts = np.einsum("ck,ckn->cn", kernel, counts[near])
    shares = counts / counts.sum(axis=1, keepdims=True)
    degrees = {}
    for own in map(str, names):
        share = shares @ [kinship(own, other) for other in names]
        degrees[own] = np.minimum(share / (FULL_SHARE * np.sort(share)[-5]), 1)
    return Survey(color_columns(255 * samples), degrees)


def kinship(name, answer):
    """How far `answer` counts as a use of `name`; a starred kind counts half."""
    kinds = KINDS.get(name, "").split(", ")
    words = answer.split()
    if answer == name or answer in kinds:
        return 1.0
    if len(words) > 1 and words[-1] == name:
        return 0.5 if words[0] in KINDS else 1.0
    return 0.5 if f"{answer}*" in kinds or (len(words) == 2 and words[0] == name in KINDS) else 0.0


def first_guess(survey, name):
    weight = survey.degrees[name] ** 2
    neutral = name in ("black", "white", "gray", "light gray", "dark gray")
    when = {}
    for column in ["chroma", "lightness"] if neutral else ["hue", "saturation", "brightness"]:
        values = survey.columns[column]
        if column == "hue":
            center = np.angle(weight @ np.exp(1j * np.radians(values)), deg=True) % 360
            values = (values - center + 180) % 360 - 180 + center
        low, high = np.quantile(values, [0.04, 0.96], weights=weight, method="inverted_cdf")
        soft = 12 if column == "hue" else 0.12
        when[column] = (low - soft, low + soft, high - soft, high + soft)
        # A narrow name may yet need an upper edge to its saturation: light red is not pure red.
        capped = column == "hue" or (column == "saturation" and name not in KINDS)
        if high > 0.95 and not capped:
            when[column] = when[column][:2]
        elif column != "hue" and low < 0.05 and neutral:
            when[column] = when[column][:1:-1]
    if not neutral:
        (low, _), (dark, light) = (
            np.quantile(survey.columns[column], [0.02, 0.98], weights=weight, method="inverted_cdf")
            for column in ("chroma", "lightness")
        )
        when["chroma"] = (low - 0.1, low + 0.05)
        # Pure blue is as bright as any colour, so only lightness can tell it from light blue.
        when["lightness"] = (dark - 0.15, dark + 0.05, light, light + 0.25)
    return when


def refined(survey, name, term):
    """The term that fits the survey best from this start, and its squared error."""
    free = edges(term)

    def residuals(steps):
        tried = moved(term, dict(zip(free, steps, strict=True)))
        return np.concatenate([survey.residuals(name, tried), RIDGE * steps])

    found = least_squares(residuals, np.zeros(len(free)), bounds=(-1.5, 1.5), ftol=3e-3)
    return moved(term, dict(zip(free, found.x, strict=True))), found.cost


def exceptions(term, side):
    """Corners to cut from one end of a hue range: yellow-green is green only when dark."""
    a, b, c, d = term.when["hue"]
    hue = [(a - 40, a - 20, b - 20, b + 5), (c - 5, c + 20, d + 20, d + 40)][side]
    for column in "saturation", "brightness":
        for ramp in (0.4, 0.8), (0.8, 0.4):
            yield replace(term, unless=(*term.unless, {"hue": hue, column: ramp}))


def fit(survey, name):
    term, error = refined(survey, name, Term(when=first_guess(survey, name)))
    for side in (0, 1) if name in KINDS and "hue" in term.when else ():
        cut = min((refined(survey, name, t) for t in exceptions(term, side)), key=lambda f: f[1])
        term, error = cut if cut[1] < 0.85 * error else (term, error)
    for column in [
        column for column in ("lightness", "brightness", "saturation") if len(term.when) > 2
    ]:
        simpler = replace(term, when={c: v for c, v in term.when.items() if c != column})
        error, simpler_error = (np.sum(survey.residuals(name, t) ** 2) for t in (term, simpler))
        term = simpler if simpler_error < 1.03 * error else term
    return {"when": term.when} | ({"unless": term.unless} if term.unless else {})


def write_colors(survey):
    css = {name: "#%02x%02x%02x" % ImageColor.getrgb(name) for name in ImageColor.colormap}  # noqa: UP031
    css = {name: code for name, code in css.items() if "grey" not in name}
    lines = []
    for name in sorted(survey.degrees, key=lambda name: (name not in COSTS, name)):
        entry = fit(survey, name)
        words = SYNONYMS[name].split(", ") if name in SYNONYMS else []
        if code := css.get(joined := name.replace(" ", "")):
            swatch = color_columns(np.array([ImageColor.getrgb(code)], float))
            agrees = Term(**entry).degrees(swatch.__getitem__)[0] >= 0.7
            # CSS's darkgray is a light grey, so it stays a name of its own.
            if joined == name:
                entry |= {} if agrees else {"swatch": css[name], "spread": 0.04}
                del css[name]
            elif agrees:
                words.append(joined)
                del css[joined]
        for word in css.keys() & words:
            entry |= {"swatch": css[word], "spread": 0.04}
        entry |= {"cost": COSTS[name]} if name in COSTS else {}
        entry |= {"words": words} if words else {}
        lines.append(f"{tomlkit.key(name).as_string()} = {inline(entry)}\n")
    taken = {word for words in SYNONYMS.values() for word in words.split(", ")}
    lines += [f'{name} = "{code}"\n' for name, code in css.items() if name not in taken]
    (BUILT_IN / "colors.toml").write_text(HEADER + "".join(lines), "utf-8")


if __name__ == "__main__":
    write_colors(read_survey(sys.argv[1]))
