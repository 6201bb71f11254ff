"""Every short phrase that is true of a target, whether or not it tells it from the rest."""

from collections.abc import Collection, Iterator

from singleout.reg import expression as x
from singleout.reg.generation.options import Slot, is_said_twice
from singleout.reg.generation.search import Speaker

# Beside what is always said, a candidate has at most so many parts. A rank or a landmark counts as
# the second number.
MOST_PARTS, CLOSING = 3, 2
# The paper's weakest expressions fit their targets this well. So many of each kind are listed.
FAINT, OF_A_KIND = 0.2, 2


def candidates(speaker: Speaker, target: int, avoid: Collection[str]) -> list[x.Phrase]:
    """Shortest first. What the search would say is always among them."""
    middle, closing = speaker.slots(avoid)
    start = speaker.opening(target, [slot for slot in middle if slot.floor < 0])
    optional = [slot for slot in middle if slot.floor >= 0]

    def longer(phrase: x.Phrase, slot: Slot) -> Iterator[x.Phrase]:
        parts = [option.part for option in slot.options(speaker.evaluator.read(phrase), target)]
        if slot in optional:
            parts += _faint_words(speaker, phrase, slot, target)
        for part in parts:
            extended = speaker.extend(phrase, part)
            is_clumsy = any(is_said_twice(each, extended) for each in extended)
            if not is_clumsy and speaker.evaluator.read(extended).degrees[target] > 0:
                yield extended

    def grown(phrase: x.Phrase, first: int, room: int) -> Iterator[x.Phrase]:
        yield phrase
        for slot in closing if room >= CLOSING else ():
            yield from longer(phrase, slot)
        for at in range(first, len(optional)) if room else ():
            for extended in longer(phrase, optional[at]):
                yield from grown(extended, at + 1, room - 1)

    vocabulary = speaker.evaluator.domain.vocabulary
    found = [next(speaker.search(target, avoid=avoid)).phrase, *grown(start, 0, MOST_PARTS)]
    return sorted(dict.fromkeys(x.conjoin(each, vocabulary) for each in found), key=len)


def _faint_words(speaker: Speaker, phrase: x.Phrase, slot: Slot, target: int) -> list[x.Word]:
    """The truest plain terms of the slot's kind, though a careful speaker may shun them."""
    options, read = speaker.options, speaker.evaluator.read
    if (
        not speaker.evaluator.domain.has_shapes
        or slot.scales in options.said(read(phrase)).values()
    ):
        return []
    terms = options.ranks.terms.items()
    words = [
        x.Word(n) for n, t in terms if t.kind == slot.scales and not (t.cost and t.kind == "color")
    ]
    fits = {word: read(speaker.extend(phrase, word)).fits[-1].item(target) for word in words}
    truest = sorted(words, key=fits.__getitem__, reverse=True)[:OF_A_KIND]
    return [word for word in truest if fits[word] >= FAINT]
