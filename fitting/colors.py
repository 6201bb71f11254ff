"""Fit the colour terms to the xkcd survey, and write fuzzy/vocabularies/colors.toml.

    python fitting/colors.py names.csv      # columns r, g, b, name, count

A colour fits a name fully where people choose the name at least half as often as they do anywhere.
A broad name also gets the answers that are kinds of it, so navy counts toward blue.
"""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomlkit
from msgspec.structs import replace
from PIL import ImageColor
from scipy.optimize import least_squares
from scipy.spatial import KDTree
from skimage.color import rgb2lab

from singleout.columns import color_columns
from singleout.fuzzy import Term
from singleout.fuzzy.vocabulary import BUILT_IN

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
    "purple": "violet, lavender, lilac, plum, eggplant, indigo*, mauve*, magenta*",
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
COSTS |= {f"{tone} {hue}": 0.04 for tone in ("light", "dark") for hue in ("gray", "blue", "green")}
COSTS |= {f"bright {hue}": 0.04 for hue in ("green", "blue", "purple", "pink")}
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
    "sky blue": "sky",
    "navy blue": "navy",
    "royal blue": "royal, cobalt",
    "grass green": "grass",
    "army green": "army, camo",
    "pea green": "pea",
    "moss green": "moss",
    "leaf green": "leaf",
    "forest green": "forest",
    "kelly green": "emerald",
    "olive": "olive green",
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
SMOOTHING_LAB = 4.0
# Keeps an edge that the survey does not pin down near its first guess.
RIDGE = 0.05


@dataclass(frozen=True)
class Survey:
    """The survey's colour cells as columns, and each name's ideal degree in each."""

    columns: dict
    degrees: dict

    def residuals(self, name, term):
        wanted = self.degrees[name]
        # A narrow name must not give up its few cells to please the many that it is false of.
        weight = (0.15 + wanted) / np.sqrt(wanted.sum())
        return weight * (replace(term, swatch=None).degrees(self.columns.__getitem__) - wanted)


def read_survey(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    rgb, cell = np.unique([[int(r[c]) for c in "rgb"] for r in rows], axis=0, return_inverse=True)
    names, name = np.unique([r["name"].replace("grey", "gray") for r in rows], return_inverse=True)
    counts = np.zeros((len(rgb), len(names)))
    np.add.at(counts, (cell.ravel(), name), [int(r["count"]) for r in rows])
    lab = rgb2lab(rgb / 255)
    distance, near = KDTree(lab).query(lab, 12)
    kernel = np.exp(-0.5 * (distance / SMOOTHING_LAB) ** 2)
    counts = np.einsum("ck,ckn->cn", kernel, counts[near])
    shares = counts / counts.sum(axis=1, keepdims=True)
    degrees = {}
    for own in map(str, names):
        share = shares @ [kinship(own, other) for other in names]
        degrees[own] = np.minimum(share / (0.5 * np.sort(share)[-5]), 1)
    return Survey(color_columns(rgb.astype(float)), degrees)


def kinship(name, answer):
    """How far `answer` counts as a use of `name`; a starred kind counts half."""
    kinds = KINDS.get(name, "").split(", ")
    words = answer.split()
    if answer == name or answer in kinds:
        return 1.0
    if len(words) > 1 and words[-1] == name:
        return 0.5 if words[0] in KINDS else 1.0
    return 0.5 if f"{answer}*" in kinds or (len(words) == 2 and words[0] == name in KINDS) else 0.0


def to_free(corners):
    """Each edge as its middle and log width, which any number keeps valid."""
    a, b = np.reshape(corners, (-1, 2)).T
    return np.column_stack([(a + b) / 2, np.log(abs(b - a))]).ravel()


def from_free(free, like):
    middle, width = np.reshape(free, (-1, 2)).T
    half = np.exp(width) / 2 * np.sign(np.diff(np.reshape(like, (-1, 2))).ravel())
    return tuple(np.column_stack([middle - half, middle + half]).ravel().tolist())


def first_guess(survey, name):
    weight = survey.degrees[name] ** 2
    neutral = np.average(survey.columns["chroma"], weights=weight) < 0.12
    when = {}
    for column in ["chroma", "lightness"] if neutral else ["hue", "saturation", "brightness"]:
        values = survey.columns[column]
        if column == "hue":
            center = np.angle(weight @ np.exp(1j * np.radians(values)), deg=True) % 360
            values = (values - center + 180) % 360 - 180 + center
        low, high = np.quantile(values, [0.04, 0.96], weights=weight, method="inverted_cdf")
        soft = 12 if column == "hue" else 0.12
        when[column] = (low - soft, low + soft, high - soft, high + soft)
        if column != "hue" and high > 0.95:
            when[column] = when[column][:2]
        elif column != "hue" and low < 0.05 and neutral:
            when[column] = when[column][:1:-1]
    if not neutral:
        low = np.quantile(survey.columns["chroma"], 0.02, weights=weight, method="inverted_cdf")
        high = np.quantile(survey.columns["lightness"], 0.98, weights=weight, method="inverted_cdf")
        when["chroma"] = (low - 0.1, low + 0.05)
        when["lightness"] = (-0.3, 0.0, high, high + 0.25)
    return when


def fit(survey, name):
    guess = first_guess(survey, name)
    start = np.concatenate([to_free(corners) for corners in guess.values()])
    unit = np.concatenate(
        [[40 if c == "hue" else 0.3, 1] * (len(v) // 2) for c, v in guess.items()]
    )
    cuts = np.cumsum([len(corners) for corners in guess.values()])[:-1]

    def term(step):
        pieces = zip(guess.items(), np.split(start + unit * step, cuts), strict=True)
        return Term(when={column: from_free(free, like) for (column, like), free in pieces})

    def residuals(step):
        return np.concatenate([survey.residuals(name, term(step)), RIDGE * 0.3 * step])

    return term(least_squares(residuals, 0 * start, bounds=(-1.5, 1.5), ftol=1e-3).x).when


def inline(value):
    """`value` as TOML on one line, with numbers rounded."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {inline(v)}" for key, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return f'"{value}"' if isinstance(value, str) else repr(round(float(value), 3))


def main():
    survey = read_survey(sys.argv[1])
    css = {name: "#%02x%02x%02x" % ImageColor.getrgb(name) for name in ImageColor.colormap}  # noqa: UP031
    css = {name: code for name, code in css.items() if "grey" not in name}
    lines = []
    for name in sorted(survey.degrees, key=lambda name: (name not in COSTS, name)):
        entry = {"when": fit(survey, name), "acuity": 1.0, "weight": 1.0}
        words = SYNONYMS[name].split(", ") if name in SYNONYMS else []
        if code := css.pop(name.replace(" ", ""), None):
            swatch = color_columns(np.array([ImageColor.getrgb(code)], float))
            if Term(when=entry["when"]).degrees(swatch.__getitem__)[0] < 0.7:
                entry |= {"swatch": code, "spread": 0.04}
            words += [name.replace(" ", "")] * (" " in name)
        entry |= {"cost": COSTS[name]} if name in COSTS else {}
        entry |= {"words": words} if words else {}
        lines.append(f"{tomlkit.key(name).as_string()} = {inline(entry)}\n")
    taken = {word for words in SYNONYMS.values() for word in words.split(", ")}
    lines += [f'{name} = "{code}"\n' for name, code in css.items() if name not in taken]
    (BUILT_IN / "colors.toml").write_text(HEADER + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
