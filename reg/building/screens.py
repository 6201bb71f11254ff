"""The ways in which people point at things on a screen: by caption, by row and by owner."""

from msgspec.structs import replace

from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Node
from singleout.reg.verdict import GOOD_FIT

# The scripts that the reader of text does not know, as ranges of code points.
UNREADABLE = ((0x370, 0x52F), (0x590, 0x6FF))


def caption(context: Context, node: Node, draft: Draft) -> None:
    edge = next(context.edges(node, "CAPTION", "ON_OWNER"))
    _, text, form = context.lattice.senses[edge]
    if any(low <= ord(letter) <= high for letter in text for low, high in UNREADABLE):
        context.report(edge, "script")
    elif context.domain.texts is not None:
        draft.parts.append(x.Caption(text, may_be_icon=form == "icon"))
    elif context.domain.looks is not None:
        draft.looks.append(f"that says {text}")
    else:
        context.report(edge, "text")


def belongs(context: Context, node: Node, draft: Draft) -> None:
    """ "The checkbox for Lamp", "the message from Yesterday", "the quantity of Pears"."""
    owner = context.build(node.children[0], Draft(Role.LANDMARK))
    roles = context.domain.graded_classes(owner.head or "")
    is_sort = draft.role is Role.LANDMARK and all(map(_is_common, draft.parts))
    if (draft.unnamed and not draft.parts) or (is_sort and draft.parts):
        # The noun only says what that text stands for.
        draft.parts = list(context.close(context, owner))
    elif not context.domain.vocabulary.edges.keys().isdisjoint(roles):  # "from the sidebar"
        draft.parts.append(x.Relation("inside", context.close(context, owner)))
    else:
        draft.parts.append(x.Belongs(context.close(context, owner)))


def owned(context: Context, node: Node, draft: Draft) -> None:
    """ "Joe Hart's row" stands for that name, and "Joe Hart's checkbox" goes with it."""
    name = x.Caption(context.value(node, "ON_OWNER") or "")
    draft.parts.append(name if draft.role is Role.LANDMARK else x.Belongs((name,)))


def named_line(context: Context, node: Node, draft: Draft) -> None:
    """ "In the Desk row", "in the Price column"."""
    own = Draft(Role.LANDMARK)
    caption(context, node, own)
    if own.parts and "ROW" in node:
        draft.parts.append(x.Belongs(tuple(own.parts)))
    elif own.parts and context.checks("in the column of", node):
        draft.parts.append(x.Relation("in the column of", tuple(own.parts)))


def possessor(context: Context, node: Node, draft: Draft) -> None:
    """ "The sidebar's search field"."""
    if context.checks("inside", node):
        draft.parts.append(x.Relation("inside", (x.Noun(context.value(node, "POSSESSOR") or ""),)))


def switched(context: Context, node: Node, draft: Draft) -> None:
    name = "checked" if context.text(node).lower() == "on" else "unchecked"
    if context.checks(name, node):
        draft.parts.append(x.Word(name))


def faulty(context: Context, node: Node, draft: Draft) -> None:
    if context.checks("invalid", node):
        draft.parts.append(x.Word("invalid"))


def following(context: Context, node: Node, draft: Draft) -> None:
    """ "The tab after Email" is the next along its line or, failing that, down its list."""
    is_after = context.value(node, "ON_NEXT") in ("after", "following")
    names = ("right of", "below") if is_after else ("left of", "above")
    landmark = context.phrase(node.children[0])
    draft.parts.append(x.Having(tuple(x.Relation(name, landmark) for name in names)))


def only_points(verb: str, domain: Domain) -> bool:
    """Whether the verb is done to its object, as "tick" is, and not by a control of its own."""
    return bool(domain.vocabulary.done_to(verb)) or not domain.vocabulary.icons_named(verb)


def preferred(context: Context, verb: str | None, draft: Draft) -> None:
    """A verb says what kind of widget it is done to."""
    roles = context.domain.vocabulary.done_to(verb)
    # Anything can be clicked, so that verb only chooses among things that say the same.
    is_said = any(isinstance(part, x.Caption) for part in draft.parts)
    is_idle = "button" in roles and (draft.nouns or not is_said)
    if roles and context.domain.is_screen and not (draft.count or is_idle):
        draft.parts.append(x.Prefer(tuple(roles)))


def finished(context: Context, draft: Draft, parts: list[x.Expression]) -> list[x.Expression]:
    """The parts, with the senses that their words have on a screen."""
    domain = context.domain
    captions = [part for part in parts if isinstance(part, x.Caption)]
    # Only a landmark's noun can be done without, as in "left of the Drafts folder".
    for edge in () if captions and draft.role is Role.LANDMARK else draft.unnamed:
        context.report(edge)
    side, _, noun = (draft.head or "").partition(" ")
    is_charted = noun == "bar" and domain.fits["bar"].max(initial=0) >= GOOD_FIT
    if is_charted and draft.role is Role.REFERENT and side in ("top", "bottom"):
        return [*(p for p in parts if not x.is_noun(p)), x.Noun(noun), x.Extreme(side)]
    roles = {*domain.graded_classes(draft.head or "")}
    parts = [_in_its_sense(part, roles) for part in parts]
    if draft.head == "" and not captions:  # an "item" is no part of another
        parts.append(x.Prefer(()))
    return _by_caption(parts, domain) if captions else parts


def _in_its_sense(part: x.Expression, roles: set[str]) -> x.Expression:
    """A switch is enabled when it is on, and rows are counted from under their heading."""
    if roles == {"switch"} and part == x.Word("enabled"):
        return x.Word("checked")
    if roles == {"switch"} and part == x.Word("disabled"):
        return x.Or((part,), (x.Word("unchecked"),))
    if roles == {"row"} and isinstance(part, x.Extreme) and part.name == "leading":
        return x.Line("bottom" if part.least else "top", part.rank)
    return part


def _by_caption(parts: list[x.Expression], domain: Domain) -> list[x.Expression]:
    """With a caption to go by, a role need not be exact: "the Help link" may be a button."""
    if any(isinstance(part, x.Prefer) and "button" not in part.roles for part in parts):
        parts = [replace(p, of_control=True) if isinstance(p, x.Caption) else p for p in parts]
    nouns = [part for part in parts if isinstance(part, x.Noun) and domain.is_role(part.name)]
    for noun in nouns:
        roles = tuple(domain.graded_classes(noun.name))
        if not domain.vocabulary.passes_for.keys().isdisjoint(roles):
            parts = [*(p for p in parts if p != noun), x.Noun(noun.name, True), x.Prefer(roles)]
    return parts


def charted(context: Context, node: Node, draft: Draft) -> None:
    """ "The highest point on the green line" is green, and "of the pie" adds nothing."""
    context.build_children(node, draft)


def _is_common(part: x.Expression) -> bool:
    """Whether the part is a caption that was typed as an ordinary word, not as a name."""
    return isinstance(part, x.Caption) and part.text.islower()


RULES: dict[str, Rule] = {
    **{rule.__name__: rule for rule in (caption, belongs, named_line, possessor, owned)},
    **{rule.__name__: rule for rule in (switched, faulty, following, charted)},
}
