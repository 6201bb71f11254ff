"""From the draft of a noun phrase to its expression."""

from singleout.reg import expression as x
from singleout.reg.building import descriptions, nouns, places, relations
from singleout.reg.building.context import Context, Draft, Role
from singleout.reg.viewpoint import OPPOSITES, RELATIONS, turned


def close(context: Context, draft: Draft) -> x.Phrase:
    """The finished phrase, in which words that waited in vain take their plain meanings."""
    parts = list(draft.parts)
    if draft.pronoun is not None:
        parts += _antecedent(context, draft)
    if draft.other is not None and draft.role is Role.REFERENT:
        parts += _the_other(context, draft)
    parts += _comparatives(draft)
    if draft.nearest:
        (rank, farthest), context.turns = draft.nearest, True
        parts.append(x.Extreme(turned("back" if farthest else "front", context.stand), rank))
    if draft.ranks:
        parts = _counted(parts, draft.ranks)
    if context.domain.takes_names:
        parts += descriptions.described(context, draft)
    elif draft.looks:
        parts = nouns.with_looks(context, draft, parts)
    if draft.head == "row" and context.domain.roles:  # rows are counted from under their heading
        parts = [_as_row(part) for part in parts]
    if draft.count:
        parts = [draft.count, *_of_several(context, parts)]
    elif context.domain.containers or any(isinstance(p, x.Among | x.Line) for p in parts):
        # Within a group, a line or a layout of containers, a side is the foremost that way.
        parts = [_as_extreme(part) for part in parts]
    return x.conjoin(parts, context.domain.vocabulary)


def _comparatives(draft: Draft) -> list[x.Expression]:
    """ "Above a darker dot" is darker than the referent; "the darker one" is the darkest."""
    if draft.role is Role.LANDMARK and draft.article != "the":
        return [x.Compared(name, sign, None) for name, sign in draft.comparatives]
    return [x.Extreme(name, 1, sign < 0) for name, sign in draft.comparatives]


def _as_row(part: x.Expression) -> x.Expression:
    if isinstance(part, x.Extreme) and part.name == "leading":
        return x.Line("bottom" if part.least else "top", part.rank)
    return part


def _as_extreme(part: x.Expression) -> x.Expression:
    if isinstance(part, x.Word) and part.name in (*RELATIONS, "middle"):
        return x.Extreme(part.name)
    return part


def _antecedent(context: Context, draft: Draft) -> x.Phrase:
    assert draft.pronoun is not None
    if context.antecedent is not None:
        context.referred = True
        return context.antecedent
    if draft.role is Role.LANDMARK or not (draft.parts or draft.count or draft.comparatives):
        context.report(draft.pronoun)
    return ()


def _the_other(context: Context, draft: Draft) -> list[x.Expression]:
    """ "The other one" is of the same kind as one just named, or ruled out, and is not it."""
    assert draft.other is not None
    first = context.antecedent
    ruled_out = first if first and all(isinstance(part, x.Not) for part in first) else ()
    first = next((p.phrase for p in (*draft.parts, *ruled_out) if isinstance(p, x.Not)), first)
    if first is None:
        related = (part for part in x.walk(tuple(draft.parts)) if isinstance(part, x.Noun))
        if len(list(related)) < 2:  # "the other circle next to the red circle" says itself which
            context.report(next(context.edges(draft.other, "OTHER", "OTHERS", "REMAINING")))
        return []
    context.referred = True
    kind = [] if draft.has_head else [part for part in first if x.is_noun(part)]
    members = [part for part in first if isinstance(part, x.Member)]
    if members and not draft.count:
        return [x.Among(first), *(x.Not(each.phrase) for each in members)]
    return [*kind, x.Not(first), x.Given(first)]


def _counted(parts: list[x.Expression], ranks: list[int]) -> list[x.Expression]:
    """An ordinal with no "from" counts from the side or the landmark that the phrase names."""
    for part in parts:
        if isinstance(part, x.Word) and part.name in RELATIONS:
            # The last on the left is the leftmost, as the first is.
            rest = [each for each in parts if each is not part]
            return rest + places.counted_from(part.name, [abs(rank) for rank in ranks])
        plain = part.part if isinstance(part, x.Hedged) else part
        if isinstance(plain, x.Relation) and plain.name in relations.SIDE_OF and not plain.inverse:
            return parts + places.counted_from(OPPOSITES[relations.SIDE_OF[plain.name]], ranks)
    return parts + places.counted_from("leading", ranks)


def _of_several(context: Context, parts: list[x.Expression]) -> list[x.Expression]:
    """ "The red and blue circles" are each red or blue, and there is one of each."""
    vocabulary = context.domain.vocabulary
    hues = [p for p in parts if x.is_color(p, vocabulary) and x.stage(p, vocabulary) == x.ABSOLUTE]
    if len(hues) < 2:
        return parts
    rest = [part for part in parts if part not in hues]
    kind = [part for part in rest if x.stage(part, vocabulary) < x.RANKED]
    each = [x.Given(x.conjoin([*kind, hue], vocabulary)) for hue in hues]
    return [*rest, *x.any_of([(hue,) for hue in hues]), *each]
