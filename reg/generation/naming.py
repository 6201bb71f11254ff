"""The nouns, captions and looks that an object can surely be given."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.domain import Palette
from singleout.reg.meaning.comparison import FRINGE
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

# Circles are dots when there are this many, each with less than this share of the picture's side.
DOTS, DOT_EXTENT = 4, 0.06
# What a widget is for says more than its outline, unless it is only some text or a picture.
ROLE_BONUS, VAGUE_ROLES = 0.45, ("text", "icon")
SURE_ROLE, ICON_SHARE = 0.65, 0.8
# A look that the models proposed is said if the judge gives it the first chance. A noun needs less,
# since the judge spreads its belief over a crowd.
LIKELY_LOOK, LIKELY_NOUN = 0.6, 0.3
# Light and shade mottle a real thing. It has a colour if the first share of it has that to the
# degree PLAINLY. That is worth saying if less than the second share of a rival has it even FAINTLY.
MOSTLY, HARDLY, PLAINLY, FAINTLY = 0.6, 0.25, 0.75, 0.25
# A rival may only be in other light, which scales these columns by these factors.
LIT, LIGHTS = ("lightness", "brightness", "chroma", "red", "green", "blue"), (0.75, 1.0, 1.25)
# The hues that no skin has, which can be put down to clothes. So much of a torso must have one.
DYES, DRESSED = ("red", "yellow", "green", "blue", "purple"), 0.5


class Naming:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._domain = evaluator, evaluator.domain
        self._shares: dict[tuple[str, str], tuple[Degrees, Degrees]] = {}

    def noun(self, target: int) -> x.Noun | None:
        """Of the nouns that the models propose, the first that the judge bears out, if any is."""
        if not (self._domain.sought and self._domain.takes_names):
            name = self._best_nouns[target]
            return None if name is None else x.Noun(name)
        proposed = [*self._domain.proposals(target, "noun")]
        likely = (noun for noun in proposed if self._chance(noun, target) >= LIKELY_NOUN)
        return x.Noun(next(likely, None) or next(iter(proposed), x.ANYTHING))

    def caption(self, target: int) -> x.Described | None:
        """Of the names that are true of it, the first that leaves the fewest rivals."""
        best: tuple[int, x.Described] | None = None
        for words in self._domain.names(target):
            part = x.Described(words, None if words[0] == words[-1] == '"' else x.ANYTHING)
            degrees = self._evaluator.read((part,)).degrees
            rivals = int(np.count_nonzero(degrees >= FRINGE * degrees[target]))
            if degrees[target] >= GOOD_FIT and (best is None or rivals < best[0]):
                best = rivals, part
            if best and best[0] == 1:
                break
        return best[1] if best else None

    def looks(self, kind: str, reading: Reading, target: int) -> Iterator[x.Described]:
        """The phrase's noun with each look that the models propose for it, and deny its rivals."""
        noun = x.head_of(reading.phrase) or x.ANYTHING
        if any(isinstance(part, x.Described) for part in reading.phrase):
            return
        for pattern in self._domain.proposals(target, kind, _rivals(reading, target)):
            if self._chance(words := pattern.format(noun), target) >= LIKELY_LOOK:
                yield x.Described(words, noun)

    def is_plainly(self, color: str, reading: Reading, target: int) -> bool:
        """Whether the pixels alone leave no doubt that it has the colour, and a rival lacks it."""
        return self._stands_out(color, "whole", MOSTLY, reading, target)

    def clothes(self, reading: Reading, target: int) -> Iterator[x.Wearing]:
        """The colour of a torso, by its pixels."""
        for color in filter(self._domain.can_check, DYES):
            if self._stands_out(color, "upper", DRESSED, reading, target):
                yield x.Wearing((x.Word(color),))

    def _stands_out(
        self, color: str, band: str, least: float, reading: Reading, target: int
    ) -> bool:
        if self._domain.palette is None:
            return True
        if (color, band) not in self._shares:
            self._shares[color, band] = self._shares_of(color, self._domain.palette(band))
        plain, faint = self._shares[color, band]
        others = faint[_rivals(reading, target)]
        return bool(plain[target] >= least and (not len(others) or others.min() < HARDLY))

    def _shares_of(self, color: str, palette: Palette) -> tuple[Degrees, Degrees]:
        """How much of each object plainly has the colour, and how much may in some light."""
        columns, shares = palette

        def fits(light: float) -> Degrees:
            lit = self._domain.term(color).degrees(
                lambda n: columns[n] * (light if n in LIT else 1)
            )
            return lit.reshape(shares.shape)

        is_plain = fits(1) >= PLAINLY
        may_have = np.max([fits(light) for light in LIGHTS], axis=0) >= FAINTLY
        return (is_plain * shares).sum(axis=1), (may_have * shares).sum(axis=1)

    def _chance(self, words: str, target: int) -> float:
        chances = self._evaluator.judge(words)
        return 0.0 if chances is None else chances.item(target)

    @cached_property
    def _best_nouns(self) -> list[str | None]:
        """Each object's label or best class; what a widget is for says more than its outline."""
        names = [name for name in self._domain.fits if name != "shape"]
        table = np.array([np.zeros(self._domain.count), *(self._domain.fits[n] for n in names)])
        roles = self._domain.vocabulary.roles.keys() - VAGUE_ROLES
        bonus = np.array([0.0, *(ROLE_BONUS * (name in roles) for name in names)])[:, None]
        # A role that only just fits is a fallback for listeners, as "button" is for a bare icon.
        sure = table >= np.where(bonus > 0, SURE_ROLE, GOOD_FIT)
        if "badge" in names and self._domain.texts:  # one with no words is an icon
            sure[1 + names.index("badge")] &= np.array(list(map(bool, self._domain.texts)))
        if "icon" in names:
            bonus[1 + names.index("icon")] = ROLE_BONUS * ICON_SHARE
        best = np.where(sure, table + bonus, 0.0).argmax(axis=0).tolist()
        labels = self._domain.labels or [None] * self._domain.count
        if "dot" in self._domain.vocabulary.shapes.get("circle", ()) and "circle" in names:
            extents = self._domain.columns["extent"][self._domain.fits["circle"] >= GOOD_FIT]
            if len(extents) >= DOTS and extents.max() < DOT_EXTENT:
                names[names.index("circle")] = "dot"
        return [
            label or (names[i - 1] if i else None) for label, i in zip(labels, best, strict=True)
        ]


def _rivals(reading: Reading, target: int) -> list[int]:
    return [index for index in reading.rivals.core.tolist() if index != target]
