"""What an object is like: adjectives, their degrees, comparisons and clothes."""

from functools import reduce

from singleout.fuzzy import Vocabulary
from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.building.descriptions import add_hue
from singleout.reg.parsing.chart import Node
from singleout.reg.parsing.lexicon import GRADABLE
from singleout.reg.viewpoint import turned

SHAPE = "shape"
LOOKS = ("orientation", "fill")  # kinds of term that a model judges where no outline can


def quality(context: Context, node: Node, draft: Draft) -> None:
    domain, senses = context.domain, context.lattice.senses
    words: list[x.Expression] = []
    for edge in context.edges(node, "COLOR", "QUALITY"):
        name = senses[edge].value
        if domain.attributes and (stated := context.stated(domain.term(name).kind, [name])):
            words.append(stated)
        elif domain.is_open and domain.term(name).kind in LOOKS and not domain.can_check(name):
            draft.looks.append(context.text(edge).lower())
        elif context.checks(name, edge):
            words.append(x.Word(name))
    if not words:
        return
    part = reduce(x.Blend, words)
    if domain.takes_names and x.is_color(part, domain.vocabulary):
        add_hue(context, node, draft)
    hedge = context.last_value(node, "HEDGE")
    if len(words) == 1 and not hedge and (senses[edge].form == "ish" or '"ish"' in node):
        hedge = "ish"
    draft.parts.append(x.Hedged(hedge, part) if hedge in domain.vocabulary.hedges else part)


def stated(context: Context, node: Node, draft: Draft) -> None:
    (sense,) = context.senses(node, "ATTRIBUTE")
    draft.parts.append(x.Attribute(sense.form, sense.value))


def either(context: Context, node: Node, draft: Draft) -> None:
    drafts = [context.build(child, Draft(draft.role)) for child in node.children]
    draft.parts += x.any_of([context.close(context, each) for each in drafts])


def non(context: Context, node: Node, draft: Draft) -> None:
    if phrase := context.close(context, context.build_children(node, Draft(Role.REFERENT))):
        draft.parts.append(x.Not(phrase))


def nth(context: Context, node: Node, draft: Draft) -> int:
    """The rank before a superlative: "second largest", "next closest"."""
    if "ORDINAL" not in node and len(draft.ranks) == 1 and draft.ranks[0] > 0:
        return draft.ranks.pop()
    return int(context.value(node, "ORDINAL") or (2 if '"next"' in node else 1))


def _graded(context: Context, node: Node, kind: str) -> str | None:
    """The term that the node grades, as the picture has it; None if it cannot be checked."""
    edge = next(context.edges(node, kind, *GRADABLE))
    name = context.lattice.senses[edge].value
    if context.domain.term(name).kind == "position":
        name = turned(context.upright(name), context.stand_of(node, "OWNER"))
    return name if context.checks(name, edge) else None


def ranked(context: Context, node: Node, draft: Draft) -> None:
    if name := _graded(context, node, "SUPERLATIVE"):
        draft.parts.append(x.Extreme(name, nth(context, node, draft), "LEAST" in node))


def compared(context: Context, node: Node, draft: Draft) -> None:
    if name := _graded(context, node, "COMPARATIVE"):
        draft.comparatives.append((name, -1 if "LESS" in node else 1))


def comparison(context: Context, node: Node, draft: Draft) -> None:
    """Give each waiting comparative its standard: "darker and smaller than the square"."""
    *adjectives, standard = node.children
    own = Draft(draft.role) if adjectives else draft
    for adjective in adjectives:
        context.build(adjective, own)
    waiting, own.comparatives = own.comparatives, []
    if not (waiting or adjectives):
        context.report(next(context.edges(node, "THAN")))
    if standard.rule == "rest":
        draft.parts += [x.Extreme(name, 1, sign < 0) for name, sign in waiting]
    elif draft.role is not Role.REFERENT and is_pronoun(standard):
        draft.comparatives += waiting
    else:
        than = context.phrase(standard)
        draft.parts += [x.Compared(name, sign, than) for name, sign in waiting]


def counts_later(context: Context, node: Node) -> bool:
    """Whether a plural follows at once, as in "the diagonal dots"."""
    plurals = ("NOUNS", "NAMES", "THINGS", "FORMATION", "NUMBER")
    return any(e.kind in plurals and 0 <= e.start - node.end < 3 for e in context.lattice.edges)


def is_pronoun(landmark: Node) -> bool:
    return landmark.child("pronoun") is not None


def ratio(context: Context, node: Node, draft: Draft) -> None:
    edge = next(context.edges(node, "QUALITY", "DIMENSION", "COMPARATIVE"))
    name, domain = context.lattice.senses[edge].value, context.domain
    than = context.phrase(node.children[-1])
    if not context.checks(name, edge):
        return
    if domain.term(name).kind != "size" or len(domain.term(name).scale) != 1:
        context.report(edge)
        return
    draft.parts.append(x.Ratio(name, float(context.value(node, "FACTOR", "NUMBER") or 1), than))


def alike(context: Context, node: Node, draft: Draft) -> None:
    """ "The same size as the star"; with no standard, as each other or as the referent."""
    than, is_different = _standard(context, node, draft), "DIFFERENT" in node
    is_referent = draft.role is Role.REFERENT
    for edge in context.edges(node, "DIMENSION", "QUALITY"):
        name = context.lattice.senses[edge].value
        if name != SHAPE and not context.checks(name, edge):
            continue
        if than is not None or not (is_referent or is_different):
            part = x.Compared(name, 0, than)
            draft.parts.append(x.Not((part,)) if is_different else part)
        elif is_referent and (draft.count or counts_later(context, node)):
            same = x.Word({"light": "same shade", "large": "same size"}.get(name, f"same {name}"))
            if context.checks(same.name, edge):
                draft.parts.append(x.Arranged(x.Not((same,)) if is_different else same))
        else:
            context.report(node)


def _standard(context: Context, node: Node, draft: Draft) -> x.Phrase | None:
    standard = node.child("landmark")
    if standard is None or (draft.role is not Role.REFERENT and is_pronoun(standard)):
        return None
    than = context.phrase(standard)
    if "DIFFERENT" in node:  # different from them all is the same as none
        return tuple(each for each in than if not isinstance(each, x.Count))
    return than


def wearing(context: Context, node: Node, draft: Draft) -> None:
    for child in node.children:
        worn(context, child, draft, f"{context.value(node, 'WEARING')} ")


def worn(context: Context, node: Node, draft: Draft, lead: str = "in ") -> None:
    own = Draft(Role.REFERENT)
    for child in node.children:
        if child.rule != "garment":
            context.build(child, own)
    wear(context, node.child("garment") or node, own, draft, lead + context.text(node).lower())


def wear(context: Context, garment: Node, own: Draft, draft: Draft, words: str) -> None:
    """Give `draft` a garment that the colours of `own` are taken from."""
    domain = context.domain
    colors = [part for part in own.parts if x.is_color(part, domain.vocabulary)]
    own.parts[:] = [part for part in own.parts if part not in colors]
    if own is not draft:
        draft.parts += own.parts
    name = context.last_value(garment, "GARMENT")
    if name and not draft.nouns and "person" in domain.labels:
        draft.parts.append(x.Noun("person"))
    if domain.is_open:
        draft.looks.append(words)
        return
    if name or not (colors and domain.palette):
        context.report(garment)  # its colour ranks, but cannot show that it is there
    if colors and domain.palette:
        draft.parts += [x.Wearing(each, name) for each in _by_hue(colors, domain.vocabulary)]


def _by_hue(colors: list[x.Expression], vocabulary: Vocabulary) -> list[x.Phrase]:
    """Each hue of "red and white" is somewhere on a garment, but "dark red" is one colour."""
    hues = [part for part in colors if x.stage(part, vocabulary) == x.ABSOLUTE]
    tones = [part for part in colors if part not in hues]
    return [x.conjoin(each, vocabulary) for each in [[hue, *tones] for hue in hues] or [tones]]


def tint(context: Context, node: Node, draft: Draft) -> None:
    """ "On the dark side" and "some green in it" are a little so."""
    own = context.close(context, context.build_children(node, Draft(Role.REFERENT)))
    is_hedged = "somewhat" in context.domain.vocabulary.hedges
    draft.parts += [x.Hedged("somewhat", part) for part in own] if is_hedged else own


RULES: dict[str, Rule] = {
    "likewise": alike,
    **{rule.__name__: rule for rule in (quality, stated, either, non, ranked, compared, tint)},
    **{rule.__name__: rule for rule in (comparison, ratio, alike, wearing)},
}
