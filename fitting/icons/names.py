"""The names that the network gives, and each glyph's share in them, from what families call it."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from families import LOGOS, THEMES, plain

HERE = Path(__file__).parent
LISTED = tomllib.loads((HERE / "glyph_names.toml").read_text())
SPELLINGS = tomllib.loads((HERE / "spellings.toml").read_text())
# The list begins with the meanings that make up most of any interface.
COMMON = list(LISTED)[:194]
UNNAMED = "unnamed"
MIN_MAKERS, MIN_LOGO_FAMILIES = 4, 4
FRAMES = {"circle", "circled", "square", "squared", "rectangle"}
BADGES = {"plus", "minus", "close", "check", "warning", "question", "info"}
LOGO_STYLE = re.compile(
    r"^(brand|logo|social)-|-(logo|icon|dark|light|block|plain|original|color)\b"
)
# The share that goes to a compound's parts, if it is a name itself and if it is not.
PARTS_OF_NAMED, PARTS_OF_RARE = 0.08, 0.85


def _inverse(table: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {other: name for name, others in table.items() for other in others}


WORDS, BRANDS = _inverse(SPELLINGS["words"]), _inverse(SPELLINGS["brands"])
EXCEPTIONS = {family: _inverse(table) for family, table in SPELLINGS["families"].items()}
MEANINGS = _inverse(LISTED) | {name.replace(" ", "-"): name for name in LISTED}
FILLERS, VAGUE = set(SPELLINGS["fillers"]), set(SPELLINGS["vague"])


def _key(words: Sequence[str]) -> str:
    """The same for "add-folder" as for "folder-plus"."""
    return "-".join(sorted(WORDS.get(word, word) for word in words) if len(words) > 1 else words)


def _spellings(glyph: str) -> Iterator[list[str]]:
    """Its name's words: all of them, then without fillers and numbers, then without frames."""
    words = plain(glyph).split("-")
    yield words
    words = [re.sub(r"(?<=[a-z]{3})\d+$", "", word) for word in words if not word.isdigit()]
    words = [word for word in words if word not in FILLERS] or words
    yield words
    yield [word for word in words if word not in FRAMES] or words


KEYS = {_key(name.split("-")): meaning for name, meaning in reversed(MEANINGS.items())}


def listed(family: str, glyph: str) -> str | None:
    """The meaning that the tables give to a glyph."""
    for words in _spellings(glyph):
        name = "-".join(words)
        found = EXCEPTIONS.get(family, {}).get(name) or MEANINGS.get(name) or KEYS.get(_key(words))
        if found:
            return found
    return None


def _words(glyph: str) -> list[str]:
    return [*_spellings(glyph)][-1]


def _brand(glyph: str) -> tuple[str, str]:
    """A logo's name, run together and as it is spelled."""
    words = LOGO_STYLE.sub("", plain(glyph)).split("-")
    words = [word for word in words if word not in {*FRAMES, "alt"} and not word.isdigit()] or words
    name = BRANDS.get("".join(words), " ".join(words))
    return name.replace(" ", ""), name


def _is_logo(family: str, glyph: str) -> bool:
    return family in (*LOGOS, "bxl") or bool(re.search(r"^(brand|logo|social)-|-logo\b", glyph))


class Names:
    """The listed meanings, the other names that several makers use, and the well-known brands."""

    def __init__(self, glyphs: Sequence[tuple[str, str]]) -> None:
        self.brands = self._brands([pair for pair in glyphs if _is_logo(*pair)])
        self.recurring: dict[str, str] = {}
        makers, spelled = defaultdict(set), defaultdict(Counter)
        for family, glyph in glyphs:
            words = _words(glyph)
            if family not in THEMES and not _is_logo(family, glyph) and not self.of(family, glyph):
                makers[_key(words)].add(family.split("-")[0])
                spelled[_key(words)][" ".join(words)] += 1
        for key in makers:
            has_word = any(len(word) > 1 and word not in VAGUE for word in key.split("-"))
            if len(makers[key]) >= MIN_MAKERS and has_word and not re.fullmatch(r"\w+-\w", key):
                self.recurring[key] = spelled[key].most_common(1)[0][0]
        taken = {*LISTED, *self.recurring.values(), *SPELLINGS["everyday"]}
        self.brands = {k: f"{n} logo" if n in taken else n for k, n in self.brands.items()}
        excepted = [name for table in EXCEPTIONS.values() for name in table.values()]
        every = [UNNAMED, *LISTED, *excepted, *self.recurring.values(), *self.brands.values()]
        self.all = list(dict.fromkeys(every))

    @staticmethod
    def _brands(logos: Sequence[tuple[str, str]]) -> dict[str, str]:
        families, spelled = defaultdict(set), defaultdict(Counter)
        for family, glyph in logos:
            key, name = _brand(glyph)
            families[key].add(family)
            spelled[key][name] += family != "simple-icons"  # which runs all words together
        makers = tuple(SPELLINGS["makers"])
        famous = {name.replace(" ", "") for name in SPELLINGS["brands"]}
        return {
            key: spelled[key].most_common(1)[0][0]
            for key, having in families.items()
            if len(having) >= MIN_LOGO_FAMILIES
            or key in famous
            or (len(having) > 1 and key.startswith(makers))
        }

    def of(self, family: str, glyph: str) -> str | None:
        key, spelled = _brand(glyph)
        if _is_logo(family, glyph):
            return self.brands.get(key)
        brand = None if spelled in SPELLINGS["everyday"] else self.brands.get(key)
        return listed(family, glyph) or self.recurring.get(_key(_words(glyph))) or brand

    def shares(self, family: str, glyph: str) -> dict[str, float]:
        """What the network should say of a glyph. Empty if its name does not tell."""
        name = self.of(family, glyph)
        if _is_logo(family, glyph):
            return {name or UNNAMED: 1.0}
        if name in COMMON:
            return {name: 1.0}
        words = _words(glyph)
        parts = {part: weight for part, weight in self._parts(words) if part not in (name, UNNAMED)}
        is_vague = family in THEMES or set(words) <= VAGUE or 0 < sum(parts.values()) < 1
        if name == UNNAMED or (not name and is_vague):
            return {}
        share = (PARTS_OF_NAMED if name else PARTS_OF_RARE) * bool(parts)
        shares = {part: share * weight / sum(parts.values()) for part, weight in parts.items()}
        return {name or UNNAMED: 1 - share} | shares

    def _parts(self, words: Sequence[str]) -> Iterator[tuple[str, float]]:
        """The longest names within a compound. The first weighs most, being what it shows."""
        start, weight = 0, 1.0
        while start < len(words):
            for end in range(min(len(words), start + 3), start, -1):
                if part := self._part(words[start:end]):
                    yield part, weight * (0.2 if part in BADGES else 1)
                    weight *= 1 if part in BADGES else 0.4
                    break
            start = end

    def _part(self, words: Sequence[str]) -> str | None:
        if len(words) > 1:
            return KEYS.get(_key(words)) or self.recurring.get(_key(words))
        word = WORDS.get(words[0], words[0])
        return word if word in LISTED else self.recurring.get(word)
