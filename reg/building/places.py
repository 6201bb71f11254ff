"""Where an object is in the picture: sides, ranks by distance, and rows."""

from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.building.qualities import nth
from singleout.reg.parsing.chart import Node
from singleout.reg.viewpoint import OPPOSITES, SIDES, turned

UPRIGHT, LEVEL = ("top", "bottom"), ("left", "right")
_WAYS = ("SIDE", "SUPERLATIVE_SIDE", "UPDOWN")
# "The third one down" is counted from the top.
_COUNTING = {"down": "top", "up": "bottom"}
_AS_SIDES = {"above": "top", "below": "bottom"}

# "The up triangle" is not "the upper triangle".
POINTING = ("pointing up", "pointing down")


def directions(context: Context, node: Node) -> list[str]:
    """The plain directions that the node names, as the picture has them."""
    named = [_AS_SIDES.get(sense.value, sense.value) for sense in context.senses(node, *_WAYS)]
    plain = dict.fromkeys(context.upright(each) for name in named for each in SIDES[name])
    if "OWNER" not in node and plain.keys() <= {*UPRIGHT, "middle"}:
        return list(plain)
    stand = context.stand_of(node, "OWNER")
    return [turned(direction, stand) for direction in plain]


def _terms(context: Context, node: Node) -> list[str]:
    """The terms for the node's sides: "top" with "left" is one, and "top middle" is two."""
    plain = directions(context, node)
    if len(plain) == 1:
        far = "FAR" in node or any(s.value.startswith("far ") for s in context.senses(node, "SIDE"))
        return [f"far {plain[0]}"] if far and f"far {plain[0]}" in SIDES else plain
    upright, level = ([d for d in plain if d in axis] for axis in (UPRIGHT, LEVEL))
    rest = [direction for direction in plain if direction in ("front", "back")]
    if len(upright) == len(level) == 1:
        return [f"{upright[0]} {level[0]}", *rest]
    if "middle" in plain:
        rest.append("medium height" if level else "medium width")
    return [*upright, *level, *rest]


def place(context: Context, node: Node, draft: Draft) -> None:
    if draft.ranks and (start := _COUNTING.get(context.text(node).lower())):
        draft.parts += counted_from(context.upright(start), draft.ranks)
        draft.ranks = []
        return
    hedge = context.last_value(node, "HEDGE")
    graded = node.kinds & {"MOST", "SUPERLATIVE_SIDE", "FARTHEST", "MORE"}
    pointing = f"pointing {context.text(node).lower()}"
    if node.rule == "side" and pointing in POINTING and context.domain.can_check(pointing):
        draft.parts.append(x.Word(pointing))
        return
    sides = _terms(context, node)
    if draft.role is Role.MEMBER or graded:
        draft.parts += [x.Extreme(name) for name in sides if context.checks(name, node)]
        sides = []
    for name in (*sides, *(sense.value for sense in context.senses(node, "PLACE"))):
        if name == "alone" and draft.count and context.domain.can_check("secluded"):
            draft.parts.append(x.Arranged(x.Word("secluded")))
        elif name == "edge" and sides:  # "the left edge" is the far left, however high up
            continue
        elif context.checks(name, node):
            draft.parts.append(x.Hedged(hedge, x.Word(name)) if hedge else x.Word(name))


def distant(context: Context, node: Node, draft: Draft) -> None:
    """ "The far one"; and "on my side", which is near me."""
    name = turned("back" if "FAR" in node else "front", context.stand_of(node, "OWNER"))
    if context.checks(name, node):
        draft.parts.append(x.Word(name))


def _rank(context: Context, node: Node) -> int:
    """An ordinal's number, below 0 if it counts from the end."""
    number = int(context.value(node, "ORDINAL", "NUMBER") or 1)
    if "PENULTIMATE" in node:
        return -2
    return -number if "LAST" in node else number


def ordinals(context: Context, node: Node, draft: Draft) -> None:
    """ "Second", or "second or third"."""
    if draft.ranks:  # "the first second cup"
        context.report(node)
    elif context.checks("leading", node):
        draft.ranks = [_rank(context, each) for each in node.children or [node]]


def counted_from(name: str, ranks: list[int]) -> list[x.Expression]:
    return x.any_of([(x.Extreme(name, abs(rank), rank < 0),) for rank in ranks])


def origin(context: Context, node: Node, draft: Draft) -> None:
    """ "From the left" gives an ordinal its side; with none, it is only a place."""
    context.build_children(node, draft)
    name = next(iter(directions(context, node)), "leading")
    ranks, draft.ranks = draft.ranks, []
    if context.value(node, "END") == "end":
        ranks = [-rank for rank in ranks]
    if not context.checks(name, node):
        return
    if ranks:
        draft.parts += counted_from(name, ranks)
    elif name == "leading":
        context.report(node)
    else:
        draft.parts.append(x.Word(name))


def line(context: Context, node: Node, draft: Draft) -> None:
    """ "Second row", "row 2", "top row" or "second row from the bottom"."""
    axis, sides = UPRIGHT if "ROW" in node else LEVEL, directions(context, node)
    counted = node.child("ordinal")
    rank = _rank(context, counted or node)
    if not context.checks("leading", node):
        return
    if sides in (["front"], ["back"]):  # such a row is one in depth, however it lies in the picture
        if rank == 1 and context.checks(sides[0], node):
            draft.parts.append(x.Word(sides[0]))
        else:
            context.report(node)
    elif sides == ["middle"]:
        draft.parts.append(x.Line(axis[0], 0))
    elif len(sides) > 1 or (sides and sides[0] not in axis):
        context.report(node)
    else:
        name = sides[0] if sides else context.upright(axis[0])
        draft.parts.append(x.Line(OPPOSITES[name] if rank < 0 else name, abs(rank)))


def nearest(context: Context, node: Node, draft: Draft) -> None:
    """ "Second closest to the star", "farthest from you", "far from the left", "close to grey"."""
    if not context.checks("leading", node):
        return
    first = context.senses(node, "FAR_FROM", "FARTHEST", "CLOSEST", "NEAR")[0]
    farthest = first.kind in ("FAR_FROM", "FARTHEST")
    has_goal = node.children or "SIDE" in node or "PLACE" in node
    if not has_goal:
        draft.nearest = nth(context, node, draft), farthest
    elif "NEAR" in node or "FAR_FROM" in node:
        draft.parts += _toward(context, node, None, farthest)
    else:
        draft.parts += _toward(context, node, nth(context, node, draft), farthest)


def toward(context: Context, node: Node, draft: Draft) -> None:
    """The goal of a word that came before the noun: "the nearest block to you"."""
    if draft.nearest:
        (rank, farthest), draft.nearest = draft.nearest, None
        draft.parts += _toward(context, node, rank, farthest)
    elif draft.ranks and "FROM" in node and node.children:
        rank = draft.ranks.pop()
        draft.parts += _toward(context, node, abs(rank), rank < 0)
    else:
        context.report(node)


def _toward(context: Context, node: Node, rank: int | None, farthest: bool) -> list[x.Expression]:
    """Being near a goal, or far from it; with a `rank`, nearer or farther than the rest."""
    goal = node.children[-1] if node.children else node
    if goal.rule == "landmark":
        return [x.Closest(context.phrase(goal), farthest, rank or 1)]
    if goal.rule == "rest":
        names, farthest = ["alone"], not farthest
    elif goal.rule == "viewer":
        names = [turned("back" if farthest else "front", context.stand_of(goal, "VIEWER"))]
        farthest = False
    elif goal.rule == "shade":
        names = [sense.value for sense in context.senses(goal, "COLOR", "QUALITY")]
    else:
        names = _terms(context, node) or [context.senses(node, "PLACE")[0].value]
        # The farthest to the left is the leftmost, and the farthest from it the rightmost.
        farthest &= "FROM" in node or "FAR_FROM" in node
    names = [name.removeprefix("far ") for name in names if context.checks(name, node)]
    if rank is not None:
        return [x.Extreme(name, rank, farthest) for name in names]
    if not farthest:
        return [x.Word(name) for name in names]
    return [x.Word(OPPOSITES[n]) if n in OPPOSITES else x.Not((x.Word(n),)) for n in names]


def everywhere(context: Context, node: Node, draft: Draft) -> None:
    """ "In the picture" and "on the table" are true of whatever is there."""


RULES: dict[str, Rule] = {
    "side": place,
    "counted": origin,
    "nearest_one": nearest,
    "ordinal": ordinals,
    "own_side": distant,
    **{rule.__name__: rule for rule in (place, distant, ordinals, origin, line)},
    **{rule.__name__: rule for rule in (nearest, toward, everywhere)},
}
