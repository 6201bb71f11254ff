"""One reading of an errand: the phrase that it stands for, and whether that does it justice."""

from collections.abc import Iterator

from singleout.reg import expression as x
from singleout.reg.building.errands import MEANS, Clause, Errand, Term
from singleout.reg.domain import Domain
from singleout.reg.errands.keys import DRAWN, IN_PART, Key
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.screens import ENTRIES, LABELLED, MARKS, PRESSED, any_role, held_by
from singleout.reg.meaning.surroundings import closeness
from singleout.reg.parsing.bare_captions import squeezed
from singleout.reg.parsing.captions import gist
from singleout.reg.verdict import GOOD_FIT, candidates

# What a role, a state or a place counts toward a reading, and what it is worth to mean a control.
MEASURED, IS_CONTROL = 0.9, 0.3
# The containers that are always drawn, and those that may be no more than their words.
FRAMES = {"dialog", "banner", "sidebar", "header", "footer", "toolbar", "legend", "breadcrumb"}
CONTAINERS = {*FRAMES, "card", "row", "table", "chart"}
# The prepositions that lead to where a control is, and to a result or a value.
WHERE = ("in", "on", "at", "from", "of", "under", MEANS)
RESULT = ("to", "into", "as", "by", "with")
# How a chart's marks show more.
AMOUNTS = {"bar": "large", "slice": "large", "point": "top"}


class Trial:
    """The errand with one choice of key. Its `own` clauses are about the control itself."""

    def __init__(self, errand: Errand, key: Key, evaluator: Evaluator) -> None:
        self.errand, self.key, self.evaluator = errand, key, evaluator
        self.domain, clauses = evaluator.domain, errand.clauses
        self.by_verb = Term(errand.verb) in key.terms
        self.keyed = [clause for clause in clauses if {*clause.terms} & {*key.terms}]
        means = [each for each in clauses if each.lead == MEANS and not self._is(each, CONTAINERS)]
        is_object = not (self.by_verb or means) and (errand.points or not self.keyed)
        self.own = [*means, *self.keyed, *clauses[:1] * is_object]

    def scored(self) -> tuple[float, x.Phrase] | None:
        errand, parts = self.errand, [*self.key.parts, *self._measured()]
        controls = self._fitting(parts, before=x.RANKED)
        score = self.key.score + MEASURED * sum(len(c.parts) + len(c.roles) for c in errand.clauses)
        score += MEASURED * (errand.most is not None)
        is_single, asides = len(controls) == 1, []
        for clause in errand.clauses:
            for term in (term for term in clause.terms if term not in self.key.terms):
                close = closeness(term.text, self.domain)[controls].max(initial=0)
                score += close * len(gist(term.text))
                parts.append(x.About(term.text, aside=not close))
                asides += [] if close else [(clause, term)]
        controls = self._fitting(parts)
        # With nothing to go by, "Turn on the light" does not mean whichever switch there is.
        if not (controls and score and self._is_meant(controls[0], parts, bool(asides))):
            return None
        if not all(self._is_aside(clause, term, controls[0], is_single) for clause, term in asides):
            return None
        if not (errand.points or self.by_verb):
            parts.append(x.About(errand.verb, aside=True))
        score += IS_CONTROL * self._has(controls[0], *PRESSED)
        return round(score, 2), self._conjoin(*parts)

    def _measured(self) -> Iterator[x.Expression]:
        """The roles, states and places: of the control itself, or of what it goes with."""
        errand = self.errand
        if errand.most is not None:
            yield from _by_amount(errand.most, self.domain)
        wanted = errand.roles if (errand.points or errand.has_means) and not self.by_verb else []
        if wanted and "button" not in wanted:
            yield from x.any_of((x.Noun(role, True),) for role in wanted)
        yield x.Prefer(tuple(wanted or PRESSED))
        for clause in errand.clauses:
            yield from self._of_clause(clause)

    def _of_clause(self, clause: Clause) -> Iterator[x.Expression]:
        is_place = self._is(clause, CONTAINERS)
        if clause.lead in WHERE and is_place and (not clause.terms or self._is(clause, FRAMES)):
            yield x.Relation("inside", self._conjoin(x.Noun(clause.roles[-1]), *clause.parts))
            return
        placing = [part for part in clause.parts if _places(part, self.domain)]
        looks = [part for part in clause.parts if part not in placing]
        yield from _ranked(placing, self.domain)
        if clause in self.own and not (is_place and self.key.terms):
            yield from looks
            yield from (x.Noun(role, bool(self.key.terms)) for role in clause.roles)
            return
        whose = x.Belongs(self._conjoin(*map(x.Noun, clause.roles), *looks))
        if looks or (is_place and not clause.terms and self._fitting([*self.key.parts, whose])):
            yield whose

    def _is_meant(self, control: int, parts: list[x.Expression], has_asides: bool) -> bool:
        """Whether the verb could be done to that control, or said of it."""
        errand, key, first = self.errand, self.key, self.errand.clauses[0]
        is_pressed = self._has(control, *PRESSED)
        if not key.terms:
            is_typed = any(isinstance(part, x.Noun | x.Or) for part in parts)
            return is_typed and (errand.points or errand.has_means or self._takes_any_verb(control))
        is_doubtful = key.worth == IN_PART and (has_asides or not is_pressed)
        if is_doubtful and not self._has(control, *LABELLED):
            return False  # "Delete the photo" is not "Delete account"
        if self.by_verb:  # but "Check the box" does not mean a tick icon
            is_done_to = errand.points and first.roles and not self._is(first, CONTAINERS)
            return is_pressed and (len(key.terms) > 1 or not is_done_to)
        lead, is_named = self.keyed[0].lead, any(term.is_name for term in key.terms)
        if not (is_pressed or (is_named and (errand.points or errand.has_means or lead == "by"))):
            return False
        if lead == MEANS or (errand.is_light and lead in ("", *RESULT)):
            return True
        if lead:  # what is "in the Desk row" or "for Desk" is not Desk itself
            return errand.points and self._has(control, *LABELLED, *MARKS)
        return errand.points or errand.has_means or self._takes_any_verb(control)

    def _takes_any_verb(self, control: int) -> bool:
        """Whatever is done to an input is done by touching it, unless an icon may do that."""
        is_icon = self.domain.vocabulary.icons_named(self.errand.verb)
        is_input = self._has(control, *LABELLED)
        return self._has(control, *self.errand.roles) or (is_input and not is_icon)

    def _is_aside(self, clause: Clause, term: Term, control: int, is_single: bool) -> bool:
        """Whether a term that is not near the control only says what is typed, or names a sort."""
        is_own, names = clause in self.own, [each for each in clause.terms if each.is_name]
        is_company = clause.lead == "with" and "button" in self.errand.roles  # "Open the chat with"
        is_value = clause.lead in RESULT and not (is_own or is_company)
        if is_value and self._has(control, *ENTRIES, "slider"):
            return True
        pairs = zip(*self.domain.writings, strict=True)
        written = [owner for owner, text in pairs if squeezed(text) == squeezed(term.text)]
        # What a row or a card says is one of the app's things, and not their sort.
        _, holders = held_by(any_role(("row", "card"), self.domain) >= GOOD_FIT, self.domain)
        if term.is_name or term.describes or holders[written].any():
            return False
        if names and clause.ends_in_term:  # "the Drafts folder", "invoice INV-1045"
            return bool(clause.has_article or clause.lead or written or clause.terms[0] is term)
        if self.errand.points and clause.lead in WHERE and not names:
            return clause.lead == "of"  # the others say where to look
        is_drawn = self.by_verb and self.key.worth == DRAWN
        is_followed = clause is not self.errand.clauses[-1]
        if not (clause.has_article or clause.lead or is_drawn or (self.by_verb and is_followed)):
            return False  # "Save changes" may be a caption
        is_head = clause.ends_in_term and term is clause.terms[-1]
        return is_head or (is_single and bool(self.key.terms) and not is_own)

    def _is(self, clause: Clause, kinds: set[str]) -> bool:
        """Whether the clause's noun is a word for one of these roles, and for nothing else."""
        roles = self.domain.graded_classes(clause.roles[-1]) if clause.roles else []
        return bool(roles) and {*roles} <= kinds

    def _has(self, control: int, *roles: str) -> bool:
        return bool(any_role(roles, self.domain)[control] >= GOOD_FIT)

    def _conjoin(self, *parts: x.Expression) -> x.Phrase:
        return x.conjoin(parts, self.domain.vocabulary)

    def _fitting(self, parts: list[x.Expression], *, before: int = x.GROUPED) -> list[int]:
        """The objects that fit the parts of earlier stages, best first."""
        degrees = self.evaluator.read(self._conjoin(*parts)).up_to(before).degrees
        return sorted(candidates(degrees), key=lambda index: -degrees[index])


def _places(part: x.Expression, domain: Domain) -> bool:
    """Whether it says where something is, which then holds of its controls as well."""
    if isinstance(part, x.Word | x.Extreme):
        return domain.term(part.name).kind == "position"
    return x.stage(part, domain.vocabulary) >= x.RELATIONAL and not isinstance(part, x.Not)


def _ranked(parts: list[x.Expression], domain: Domain) -> Iterator[x.Expression]:
    """Among controls, "top right" is the foremost that way, and "corner" adds nothing to it."""
    sided = [p for p in parts if isinstance(p, x.Word) and domain.term(p.name).scale]
    yield from (x.Extreme(part.name) for part in sided)
    yield from (p for p in parts if p not in sided and not (sided and p == x.Word("corner")))


def _by_amount(most: bool, domain: Domain) -> Iterator[x.Expression]:
    """The mark of a chart that stands for the most, or the fewest."""
    marks = [mark for mark in AMOUNTS if domain.fits[mark].max() >= GOOD_FIT] or ["bar"]
    yield from x.any_of((x.Noun(mark),) for mark in marks)
    yield from x.any_of((x.Noun(mark), x.Extreme(AMOUNTS[mark], 1, not most)) for mark in marks)
