"""Which control an errand means: "Add the song to favourites", "Turn off autostart for Lamp".

Some of its terms are the control's *key*, as its caption or its icon's name. The rest must be on it
or around it. The reading that finds the most words closest to its control is the one meant.
"""

from singleout.reg import expression as x
from singleout.reg.building.errands import Errand
from singleout.reg.building.parser import Parse, Parser, Variant
from singleout.reg.errands.absence import missing
from singleout.reg.errands.keys import keys_of
from singleout.reg.errands.trial import Trial
from singleout.reg.interpretation import Interpretation
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.screens import PRESSED, any_role
from singleout.reg.parsing.captions import signs
from singleout.reg.verdict import GOOD_FIT

__all__ = ["as_errand"]


def as_errand(literal: Interpretation, parser: Parser, evaluator: Evaluator) -> Parse | None:
    """The text as an errand, unless its `literal` meaning is a control already, or is as good."""
    parse, phrase, domain = literal.parse, literal.reading.phrase, evaluator.domain
    preferred = (part.roles for part in phrase if isinstance(part, x.Prefer))
    wanted = next((roles for roles in preferred if roles and "button" not in roles), PRESSED)
    is_control = any_role(wanted, domain) >= GOOD_FIT
    fitting = [] if parse.unknown_words else [i for group in literal.fitting for i in group]
    if is_control[fitting].any() or (fitting and literal.groups is not None):
        return None
    errands = [each for each in parser.errands(parse.text) if _keeps_signs(each, parse.text)]
    if fitting:  # plain text is meant if it is all that was named
        errands = [each for each in errands if _says_more(each, phrase)]
    trials = (Trial(each, key, evaluator) for each in errands for key in keys_of(each, domain))
    scored = list(filter(None, (trial.scored() for trial in trials)))
    best = max((score for score, _ in scored), default=0.0)
    phrases = [each for score, each in scored if score == best]
    if fitting:
        phrases = [each for each in phrases if is_control[evaluator.read(each).degrees.argmax()]]
    if errands and parse.unknown_words and not phrases:
        phrases = list(filter(None, [missing(errands[0], domain)]))
    if not phrases:
        return None
    return Parse(parse.text, tuple(map(Variant, dict.fromkeys(phrases))), (), {}, frozenset(), {})


def _keeps_signs(errand: Errand, text: str) -> bool:
    """The grammar may take the minus of "Zoom -" for a pause."""
    return signs(text) <= set[str]().union(*(signs(term.text) for term in errand.terms))


def _says_more(errand: Errand, literal: x.Phrase) -> bool:
    said = sum(len(clause.terms) + len(clause.parts) for clause in errand.clauses)
    is_as_named = any(map(x.is_noun, literal)) and not (
        errand.roles and "button" not in errand.roles
    )
    return bool(errand.verb) and said + (not errand.points) > 1 and not is_as_named
