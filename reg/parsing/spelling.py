"""Typos: correct those with one plausible reading, and never touch a real word."""

from functools import cache, lru_cache

from singleout.reg.parsing.lexicon import GRADABLE, Lexicon

# Shorter strings are one slip away from too many words; longer ones can bear two slips.
SHORTEST, TWO_SLIPS = 4, 8
# No two known words run together are longer, and the slips to try grow with the length.
LONGEST = 24


@cache
def english_words() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(distance=1).word_frequency.dictionary)


def is_english(word: str) -> bool:
    return word in english_words()


@lru_cache(maxsize=8)
def _spellings(lexicon: Lexicon) -> list[str]:
    """Every single word of the lexicon, with the regular forms of its terms."""
    words = [word for word in lexicon.entries if " " not in word]
    stems = [w.removesuffix("e") for w in words if len(w) > 2 and _is_gradable(w, lexicon)]
    return [
        *words,
        *(f"{word}s" for word in words if lexicon.entries[word][0].kind == "NOUN"),
        "grey",
        "colour",
        *(stem + end for stem in stems for end in ("er", "est", "ish")),
    ]


def _is_gradable(word: str, lexicon: Lexicon) -> bool:
    return any(sense.kind in GRADABLE for sense in lexicon.entries[word])


def correction(word: str, lexicon: Lexicon) -> str | None:
    """The one known word, or pair of words run together, that `word` is a slip for."""
    if not (SHORTEST <= len(word) <= LONGEST and word.isalpha()):
        return None
    # A slip must not turn a word into one that is passed over.
    readings = [known for known in _nearest(word, lexicon) if lexicon.kinds(known) != {"CHAT"}]
    meanings = {lexicon.find(reading) or reading for reading in readings}
    return readings[0] if len(meanings) == 1 and word not in english_words() else None


def _nearest(word: str, lexicon: Lexicon) -> list[str]:
    """The known spellings from which the likeliest slips lead to `word`."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 2 if len(word) >= TWO_SLIPS else 1
    near = process.extract(word, _spellings(lexicon), scorer=OSA.distance, score_cutoff=slips)
    readings = [known for known, distance, _ in near if distance == near[0][1]]
    # People seldom get the first letter wrong: "yelow" is yellow, not below.
    readings = [known for known in readings if known[0] == word[0]] or readings
    # Swapping two letters is a likelier slip than adding one: "balck" is black, not back.
    readings = [known for known in readings if sorted(known) == sorted(word)] or readings
    # A lost space is one slip, so "topright" is not "stoplight".
    if not near or near[0][1] > 1:
        halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 2))
        pairs = [f"{a} {b}" for a, b in halves if a in lexicon.entries and b in lexicon.entries]
        return pairs or readings
    return readings
