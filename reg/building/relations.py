"""Placing an object by another, and the members of a group by each other."""

from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.building.nouns import unknown
from singleout.reg.building.places import LEVEL, UPRIGHT, directions
from singleout.reg.building.qualities import counts_later, is_pronoun, worn
from singleout.reg.parsing.chart import Node
from singleout.reg.parsing.lexicon import key
from singleout.reg.viewpoint import RELATIONS, SIDES, turned

_AXES = {frozenset(UPRIGHT): "vertical", frozenset(LEVEL): "horizontal"}
_DISTANCES = {"NEAR": "near", '"close"': "near", "FAR": "far from"}
_SHARES = ("half", "quadrant")
SIDE_OF = {relation: side for side, relation in RELATIONS.items()}


def relation_names(context: Context, node: Node) -> list[str]:
    """The relations that the node's own words name, all of which must hold."""
    if (name := context.value(node, "RELATION")) is not None:
        if name in SIDE_OF and name not in context.domain.links:
            return [RELATIONS[turned(SIDE_OF[name], context.stand_of(node, "OWNER"))]]
        return [name]
    plain = directions(context, node)
    upright, level = ([d for d in plain if d in axis] for axis in (UPRIGHT, LEVEL))
    names = [RELATIONS.get(direction, "inside") for direction in plain]
    if len(upright) == len(level) == 1:
        both = RELATIONS[upright[0]], RELATIONS[level[0]]
        return [" ".join(both), *(name for name in names if name not in both)]
    return names or ["on" if "AT" in node else "inside"]


def relate(context: Context, node: Node, landmark: x.Phrase, inverse: bool) -> list[x.Expression]:
    directly = "JUST" in node or any(s.value == "directly" for s in context.senses(node, "HEDGE"))
    hedged = directly and not inverse and "directly" in context.domain.vocabulary.hedges
    names = [name for name in relation_names(context, node) if context.checks(name, node)]
    parts = [x.Relation(name, landmark, inverse) for name in names]
    return [x.Hedged("directly", part) if hedged else part for part in parts]


def related(context: Context, node: Node, draft: Draft) -> None:
    *options, ground = node.children
    if ground.rule == "viewer":
        _by_viewer(context, node, ground, draft)
        return
    if draft.role is Role.MEMBER and (is_pronoun(ground) or "other" in context.text(ground)):
        link(context, node, draft)
        return
    if _is_a_look(context, node, ground, draft):
        draft.looks.append(context.text(node).lower())
        return
    reported = len(context.unknown)
    landmark = context.phrase(ground)
    has_unknown = len(context.unknown) > reported
    if has_unknown and not landmark:
        draft.parts += _sides(context, node)
    elif has_unknown and (places := _own_places(context, node, landmark)):
        draft.parts += places
    elif options:
        draft.parts += x.any_of([tuple(relate(context, o, landmark, False)) for o in options])
    elif context.value(node, "PART") in _SHARES:  # of the landmark, which no term measures
        context.report(next(context.edges(node, "PART")))
        draft.parts.append(x.Relation("inside", landmark))
    elif _is_within(context, node, landmark):
        _within(context, node, landmark, draft)
    elif (
        relation_names(context, node) == ["inside"]
        and x.is_plural(landmark)
        and x.is_formed(landmark)
    ):
        draft.parts.append(x.Among(landmark))
    else:
        draft.parts += relate(context, node, landmark, False)


def by_it(context: Context, node: Node, draft: Draft) -> None:
    """ "To its left", of the thing just named."""
    if context.antecedent is None:
        context.report(node)
    else:
        context.referred = True
        draft.parts += relate(context, node, context.antecedent, False)


def _is_a_look(context: Context, node: Node, ground: Node, draft: Draft) -> bool:
    """For the models, "in a bikini" and "in the shade" are looks, but "in the boat" is a place."""
    domain, words, head = context.domain, context.lattice.words, draft.head or ""
    if not domain.is_open or words[node.start : ground.start] != ["in"]:
        return False
    vocabulary = domain.vocabulary
    wider = head, *vocabulary.wider.get(head, ()), *vocabulary.broader.get(head, ())
    if words[ground.start] != "the":
        return "person" in wider
    name = ground.child("name")
    is_measured = any(
        each.rule not in ("determiner", "quality", "name") for each in ground.children
    )
    if name is None or is_measured:
        return False
    noun = words[name.end - 1]
    is_holder = vocabulary.is_thing(noun) or noun in vocabulary.counting_as("container")
    return not (is_holder or domain.guesses_for(noun))


def _sides(context: Context, node: Node) -> list[x.Expression]:
    """A landmark that was lost to unknown words would fit anything, but its side still ranks."""
    if "SIDE" not in node or (node.children and "SIDE" in node.children[-1]):
        return []
    return [x.Word(side) for side in directions(context, node) if context.domain.can_check(side)]


def _own_places(context: Context, node: Node, landmark: x.Phrase) -> list[x.Expression]:
    """Whatever is "on the left track" is on the left, which is all that can be told of it."""
    if relation_names(context, node) not in (["inside"], ["on"]):
        return []
    return [part for part in landmark if isinstance(part, x.Word) and part.name in SIDES]


def _is_within(context: Context, node: Node, whole: x.Phrase) -> bool:
    """Whether the words name a part of the landmark, and not a direction from it."""
    if not ("SIDE" in node and "OF" in node and ("AT" in node or "IN" in node)):
        return False
    sides = {*directions(context, node)}
    return sides <= {*UPRIGHT, "middle"} or (x.is_plural(whole) and not sides.isdisjoint(UPRIGHT))


def _within(context: Context, node: Node, whole: x.Phrase, draft: Draft) -> None:
    """ "At the top of the stack" and "in the middle of the square" are places in those."""
    sides = directions(context, node)
    if x.is_plural(whole) and sides == ["middle"] and not x.is_formed(whole):
        draft.parts.append(x.Between(whole, whole))
    elif x.is_plural(whole):
        ends = [" ".join(sorted(sides, key=LEVEL.__contains__))] if len(sides) == 2 else sides
        draft.parts += [x.Among(whole), *(x.Extreme(e) for e in ends if context.checks(e, node))]
    elif context.checks("inside", node):
        outside = [] if sides == ["middle"] else [(x.Relation(RELATIONS[sides[0]], whole),)]
        draft.parts += [*x.any_of([(x.Relation("inside", whole),), *outside])]
        draft.parts += map(x.Extreme, sides if context.domain.containers else ())


def _by_viewer(context: Context, node: Node, viewer: Node, draft: Draft) -> None:
    """ "In front of you" and "next to me" are near that person."""
    name, stand = context.value(node, "RELATION"), context.stand_of(viewer, "VIEWER")
    side = "front" if name in ("in front of", "near", "next to") else context.value(node, "SIDE")
    side = "back" if name == "far from" else side
    if side is None:
        context.report(node)
    elif context.checks(turned(side, stand), node):
        exactly = "JUST" in node or "HEDGE" in node
        draft.parts.append((x.Extreme if exactly else x.Word)(turned(side, stand)))


def link(context: Context, node: Node, draft: Draft) -> None:
    """Of one member of a group, "above" or "to the left" says which end it is at."""
    for name in relation_names(context, node):
        ends = [side for relation, side in SIDE_OF.items() if relation in name]
        draft.parts += map(x.Extreme, ends)
        if not ends and context.checks(name, node):
            draft.parts.append(x.Relation(name, ()))


def flanks(context: Context, node: Node, draft: Draft) -> None:
    """ "On either side of the star" is next in line to its left or to its right."""
    landmark = context.phrase(node.children[0])
    if context.checks("left of", node):
        sides = (x.Relation(RELATIONS[side], landmark) for side in LEVEL)
        draft.parts += x.any_of((x.Hedged("directly", side),) for side in sides)


def outside(context: Context, node: Node, draft: Draft) -> None:
    if context.checks("inside", node):
        landmark = context.phrase(node.children[0])
        draft.parts += [
            x.Not((x.Relation("inside", landmark),)),
            x.Not(landmark),
            x.Given(landmark),
        ]


def source(context: Context, node: Node, draft: Draft) -> None:
    """What is taken from a group is one of it, and what is taken from a thing is in it or on it."""
    whole = context.phrase(node.children[0])
    if x.is_plural(whole):
        draft.parts.append(x.Among(whole))
    elif context.checks("on", node):
        draft.parts.append(x.Relation("on", whole))


def between(context: Context, node: Node, draft: Draft) -> None:
    landmark = context.phrase(node.children[0])
    if not context.checks("leading", node):
        return
    match landmark:
        case (x.Joined((first, second)),):
            draft.parts.append(x.Between(first, second))
        case _ if x.is_plural(landmark):
            draft.parts.append(x.Between(landmark, landmark))
        case _:
            context.report(next(context.edges(node, "BETWEEN")))


def turned_round(context: Context, node: Node, draft: Draft) -> None:
    """ "The square that the circle is in"."""
    other = context.phrase(node.children[0])
    if "CLOSEST" in node or "FARTHEST" in node:
        if context.checks("leading", node):
            draft.parts.append(x.Closest(other, "FARTHEST" in node))
    else:
        draft.parts += relate(context, node, other, True)


def companion(context: Context, node: Node, draft: Draft) -> None:
    said = context.text(node).lower()
    if context.domain.is_open and said.startswith("with ") and said.endswith(" on it"):
        draft.looks.append(said)  # it is as likely printed there as standing there
        return
    neighbors = list(node.all("neighbor"))
    links: list[Node | None] = [*node.all("link")] or [None]
    for neighbor, where in zip(neighbors, links, strict=True):
        parts = _by_neighbor(context, node, neighbor, where)
        # "With no cup above it and bowl below it" denies both, but "and a bowl" only the first.
        goes_on = neighbor is neighbors[0] or not neighbor.child("determiner")
        is_denied = "NOTHING" in neighbor or (goes_on and ("NO" in node or "WITHOUT" in node))
        draft.parts += [x.Not(tuple(parts))] if parts and is_denied else parts


def _by_neighbor(
    context: Context, node: Node, neighbor: Node, where: Node | None
) -> list[x.Expression]:
    reported = len(context.unknown)
    own = context.build(neighbor, Draft(Role.LANDMARK))
    for aside in node.children if neighbor is node.child("neighbor") else ():
        if aside.rule not in ("neighbor", "link"):
            context.build(aside, own)
    other = context.close(context, own)
    if "FLANKING" in node:
        return [x.Between(other, other)] if context.checks("leading", node) else []
    if where is None:
        return _with(context, node, other)
    if not other and len(context.unknown) > reported:
        return [] if where.kinds & {"IT", "ITS", "THEM"} else _sides(context, where)
    parts = relate(context, where, other, True)
    names = [name for kind, name in _DISTANCES.items() if kind in where]
    return parts + [x.Relation(name, other, True) for name in names if context.checks(name, where)]


def _with(context: Context, node: Node, other: x.Phrase) -> list[x.Expression]:
    """To be "with" something is to hold it or, among shapes, to have it inside or close by."""
    names = ["holding"] if context.domain.known_labels else ["containing", "next to"]
    if not other or not all(context.checks(name, node) for name in names):
        return []
    return [x.Having(tuple(x.Relation(name, other) for name in names))]


def having(context: Context, node: Node, draft: Draft) -> None:
    thing = node.child("landmark")
    if context.domain.is_open:
        draft.looks.append(context.text(node).lower())
    elif thing is not None:
        if not (parts := _with(context, node, context.phrase(thing))):
            context.report(next(context.edges(node, "WITH")))
        draft.parts += parts
    else:
        own = Draft(Role.REFERENT)
        for child in node.children:
            (worn if child.rule == "worn" else context.rules[child.rule])(context, child, own)
        phrase = context.close(context, own)
        draft.parts += [x.Not(phrase)] if ("NO" in node or "WITHOUT" in node) and phrase else phrase


def empty(context: Context, node: Node, draft: Draft) -> None:
    if context.domain.is_open:
        draft.looks.append("empty")
    elif context.domain.can_check("blank"):
        draft.parts.append(x.Word("blank"))
    elif context.domain.known_labels:
        context.report(node)  # what fills a cup need not be one of the objects
    elif context.checks("containing", node):
        draft.parts.append(x.Not((x.Relation("containing", ()),)))


def doing(context: Context, node: Node, draft: Draft) -> None:
    """An action, which only a model can judge. What it is done to is at least close by."""
    thing = node.child("landmark")
    if context.domain.is_open or thing is None:
        unknown(context, node, draft)
    else:
        context.report(next(context.edges(node, "DOING", "FACING")))
        draft.parts += _with(context, node, context.phrase(thing))


def arranged(context: Context, node: Node, draft: Draft) -> None:
    if draft.count is None and not counts_later(context, node):
        context.report(node)
        return
    names = [sense.value for sense in context.senses(node, "ARRANGED", "FORMATION", "FIGURE")]
    if relation := context.value(node, "RELATION", "UPDOWN"):
        senses = context.lexicon.find(key(f"{relation} each other"))
        names = [sense.value for sense in senses] or [relation + " each other"]
    if sides := {sense.value for sense in context.senses(node, "SIDE")}:  # "top to bottom"
        names = [_AXES.get(frozenset(sides), "")]
    hedge = context.value(node, "HEDGE")
    for name in names:
        if context.checks(name, node):
            word = x.Word(name)
            draft.parts.append(x.Arranged(x.Hedged(hedge, word) if hedge else word))


RULES: dict[str, Rule] = {
    "turned": turned_round,
    **{rule.__name__: rule for rule in (related, by_it, link, outside, source, between, companion)},
    **{rule.__name__: rule for rule in (flanks, having, empty, doing, arranged)},
}
