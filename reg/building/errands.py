"""An errand, taken apart into its verb and the clauses that its prepositions lead."""

from dataclasses import dataclass, field
from typing import NamedTuple

from singleout.reg import expression as x
from singleout.reg.building import phrases
from singleout.reg.building.context import Context, Draft, Role
from singleout.reg.building.screens import only_points
from singleout.reg.parsing.chart import Node

MEANS = "using"
# Words that end so say which thing is meant, and never just its sort.
_DESCRIBING = ("ed", "est")


class Term(NamedTuple):
    """A name must be on the screen. So must a word that `describes`."""

    text: str
    is_name: bool = False
    describes: bool = False


@dataclass(eq=False)
class Clause:
    """`lead` is its preposition, which the verb's object lacks. `parts` can be measured."""

    lead: str = ""
    has_article: bool = False
    terms: list[Term] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    parts: x.Phrase = ()
    ends_in_term: bool = False


@dataclass
class Errand:
    """The `verb` either only `points`, as "click" does, or may be what a control says.

    `roles` are those that it is done to. `most` says whether a chart's most or fewest is wanted.
    """

    verb: str = ""
    points: bool = True
    is_light: bool = False
    roles: list[str] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    most: bool | None = None

    @property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.terms]

    @property
    def has_means(self) -> bool:
        """Whether it goes on to say how: "with the bin icon"."""
        return any(clause.lead == MEANS for clause in self.clauses)


def build_errand(context: Context, node: Node) -> Errand:
    errand, clause, draft = Errand(), Clause(), Draft(Role.REFERENT)
    drafts, is_predicate = {clause: draft}, False
    for item in node.items:
        if isinstance(item, int):
            kind = context.lattice.edges[item].kind
            clause.has_article |= kind in ("THE", "A", "OWNER", "ITS", '"another"')
            is_predicate |= kind in ("IS", "HAS", "TITLED")
        elif item.rule == "verb":
            _take_verb(context, item, errand, clause)
        elif item.rule == "lead":
            clause, is_predicate = Clause(_lead(context, item, errand)), False
            draft = drafts[clause] = Draft(Role.REFERENT)
        elif item.rule == "term":
            (sense,) = context.senses(item, "TERM")
            describes = is_predicate or sense.value.endswith(_DESCRIBING)
            clause.terms.append(Term(sense.value, sense.form == "name", describes))
            clause.ends_in_term = True
        elif item.rule == "role":
            clause.roles.append(context.value(item, "ROLE") or "")
            clause.ends_in_term = False
        elif item.rule == "amount":
            errand.most = "ON_MOST" in item
        elif item.rule == "denial":
            denied = context.build_children(item, Draft(Role.REFERENT))
            phrases.deny(context, context.close(context, denied), draft)
        else:
            context.build(item, draft)
    for clause, draft in drafts.items():
        clause.parts = context.close(context, draft)
    errand.clauses = list(drafts)
    return errand


def _take_verb(context: Context, node: Node, errand: Errand, first: Clause) -> None:
    errand.verb = context.text(node.tokens[0][1])
    verb = errand.verb.lower()
    kinds = {sense.kind for sense in context.lexicon.find(verb)}
    is_done_to = kinds & {"ACT", "ENTER", "MOVE"} and only_points(verb, context.domain)
    errand.points = bool(is_done_to) or "SEEK" in kinds
    errand.is_light, errand.roles = "ON_LIGHT" in kinds, context.domain.vocabulary.done_to(verb)
    # "Switch to week view" has its preposition in its verb.
    first.has_article = verb.endswith(" to")


def _lead(context: Context, node: Node, errand: Errand) -> str:
    means = node.child("means")
    if means is None:
        return context.text(node).lower()
    if doing := context.value(means, "ON_DOING"):
        errand.roles = context.domain.vocabulary.done_to(doing)
    return MEANS
