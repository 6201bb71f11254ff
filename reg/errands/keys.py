"""The captions and icons on a screen that some of an errand's words may name."""

from typing import NamedTuple

from singleout.reg import expression as x
from singleout.reg.building.errands import Errand, Term
from singleout.reg.domain import Domain
from singleout.reg.meaning.screens import ENTRIES, any_role
from singleout.reg.parsing.bare_captions import squeezed
from singleout.reg.parsing.captions import MORE_WORDS, changes_the_act, gist, signs
from singleout.reg.verdict import GOOD_FIT

# What each word counts: of a whole caption, of an icon's name, and of a part of a caption.
WHOLE, DRAWN, IN_PART = 1.0, 0.95, 0.7
MOST_KEYS = 24


class Key(NamedTuple):
    """The terms that name a control, the parts that say so, and what each word counts."""

    terms: tuple[Term, ...] = ()
    parts: x.Phrase = ()
    worth: float = 0.0

    @property
    def score(self) -> float:
        return self.worth * sum(len(gist(term.text)) for term in self.terms)


def keys_of(errand: Errand, domain: Domain) -> list[Key]:
    """The likeliest keys, and none at all, since a role or a verb may be enough."""
    terms = [*errand.terms, *([Term(errand.verb)] if errand.verb else [])]
    keys: dict[object, Key] = {}
    for term in terms:
        if domain.drawn_as(term.text).max(initial=0) >= GOOD_FIT:
            parts = x.Noun("icon"), x.Caption(term.text.lower(), may_be_icon=True)
            keys[term] = Key((term,), parts, DRAWN)
    is_entry = any_role(ENTRIES, domain) >= GOOD_FIT
    for owner, text in zip(*domain.writings, strict=True):
        caption = (x.Caption(text, of_control=True),)
        own = tuple(term for term in terms if gist(term.text) <= gist(text))
        said = frozenset[str]().union(*(gist(term.text) for term in own))
        unsaid = len(gist(text) - said)
        if whole := next((term for term in terms if _is_whole(term.text, text)), None):
            keys[text] = Key((whole,), caption, WHOLE)
        elif own and not unsaid:
            keys[text] = Key(own, caption, WHOLE)
        elif own and unsaid <= MORE_WORDS and (is_entry[owner] or not changes_the_act(text, said)):
            keys[text] = Key(own, caption, IN_PART)
    return [Key(), *sorted(keys.values(), key=lambda key: -key.score)[:MOST_KEYS]]


def _is_whole(said: str, written: str) -> bool:
    return squeezed(said) == squeezed(written) and signs(said) <= signs(written)
