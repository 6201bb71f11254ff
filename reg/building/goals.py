"""An instruction among controls, parted into what can be measured and what the judge is told.

"Click the second Delete button" is a rank among whatever fits "Click the Delete button". But the
same words may be a caption, as in "Last name", so each measured stretch is also offered as words.
"""

import re
from collections.abc import Iterator, Sequence

from singleout.reg import expression as x
from singleout.reg.building import places, qualities, relations
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.parsing.chart import Node
from singleout.reg.viewpoint import OPPOSITES, SIDES

# The types of token that carry a measured stretch's meaning.
_MEANINGFUL = (
    *("COLOR", "QUALITY", "SIDE", "PLACE", "UPDOWN", "ORDINAL", "LAST", "SUPERLATIVE", "SHAPE"),
    *("COMPARATIVE", "SEQUEL", "ROW", "COLUMN", "NOT", "EXCEPT", "ALL", "BOTH", "EVERY"),
)
_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)", re.IGNORECASE)
_WORD = re.compile(r"\d+|[^\W\d_]+")
_NAME = re.compile(r"(?<=[^.!?:\s] )(?!I\b)[A-Z][a-z]*\b")
_WITH_MARKS = ("by_mark", "two_marks", "barring", "mark")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b")


def readings(context: Context, node: Node) -> Iterator[tuple[x.Phrase, frozenset[str]]]:
    """Each phrase, with any words that a thing must show for that reading to hold.

    First with every stretch measured; then with each taken for words, and with all of them.
    """
    names = names_in(context.lattice.pieces[0].string)
    stretches = [
        child
        for child in node.children
        if child.rule != "drop"
        and not _is_in_depth(context, child)
        and (
            child.rule in _WITH_MARKS
            or names.isdisjoint(map(context.text, context.edges(child, *_MEANINGFUL)))
        )
    ]
    yield _phrase(context, node, stretches), frozenset()
    for left in [[each] for each in stretches] + [stretches] * (len(stretches) > 1):
        edges = [edge for each in left for edge in context.edges(each, *_MEANINGFUL)]
        written = words_in(" ".join(map(context.text, edges or left)))
        yield _phrase(context, node, [s for s in stretches if s not in left]), written


def _is_in_depth(context: Context, node: Node) -> bool:
    """A screen is flat, so "back to the list" is no place on it."""
    names = relations.relation_names(context, node) if node.rule == "by_mark" else ()
    return any("base_lead" in context.domain.term(name).columns for name in names)


def words_in(text: str) -> frozenset[str]:
    """
    >>> sorted(words_in("Top-rated, 20th"))
    ['20', 'rated', 'top']
    """
    return frozenset(_WORD.findall(_ORDINAL_ENDING.sub("", text.casefold())))


def names_in(text: str) -> frozenset[str]:
    """The words that have a capital within a sentence, and so are never measured.

    >>> names_in("Look. Tap the dark Mode switch")
    frozenset({'Mode'})
    """
    return frozenset() if text.isupper() or " The " in text else frozenset(_NAME.findall(text))


def whole(text: str) -> x.Described:
    return x.Described(_ARTICLE.sub("", " ".join(text.split())), x.ANYTHING)


def _phrase(context: Context, node: Node, measured: Sequence[Node]) -> x.Phrase:
    draft = Draft(Role.REFERENT)
    for stretch in measured:
        context.build(stretch, draft)
    text, pieces = context.lattice.pieces[0].string, context.lattice.pieces
    start = pieces[node.start].start() if node.start else 0
    end = pieces[node.end - 1].end() if node.end < len(pieces) else len(text)
    said = ""
    for stretch in (*measured, *node.all("drop")):
        said += f"{text[start : pieces[stretch.start].start()]} {_STAND_INS.get(stretch.rule, '')} "
        start = pieces[stretch.end - 1].end()
    described = whole(said + text[start:end])
    parts = [
        *draft.parts,
        *([described] if words_in(described.words) - _EMPTY or not measured else []),
    ]
    draft.parts = [each for part in parts for each in _as_extreme(part, draft)]
    return context.close(context, draft)


def _as_extreme(part: x.Expression, draft: Draft) -> list[x.Expression]:
    """Among controls, "at the top right" is the foremost that way, if it is not across from it."""
    if draft.count or draft.ranks or not isinstance(part, x.Word):
        return [part]
    if part.name == "corner":
        return [part] * (not any(getattr(each, "name", "") in SIDES for each in draft.parts))
    if part.name not in SIDES or part.name == "middle":
        return [part]
    across = (x.Not((x.Word(OPPOSITES[side]),)) for side in SIDES[part.name])
    return [x.Extreme(part.name.removeprefix("far ")), *across]


def outline(context: Context, node: Node, draft: Draft) -> None:
    draft.parts.append(x.Noun(context.value(node, "SHAPE") or ""))


def switched(context: Context, node: Node, draft: Draft) -> None:
    name = "checked" if '"on"' in node else "unchecked"
    if context.checks(name, node):
        draft.parts.append(x.Word(name))


def several(context: Context, node: Node, draft: Draft) -> None:
    number = "2" if "BOTH" in node else context.value(node, "NUMBER")
    draft.count = x.Count(None if number is None else int(number))


def barring(context: Context, node: Node, draft: Draft) -> None:
    denied = context.build_children(node, Draft(Role.REFERENT))
    draft.parts.append(x.Not(context.close(context, denied)))


def mark(context: Context, node: Node, draft: Draft) -> None:
    draft.parts += _phrase(context, node, node.children)


def by_mark(context: Context, node: Node, draft: Draft) -> None:
    """ "After Email" is the next along its line or, failing that, down its list."""
    landmark = context.phrase(node.children[-1])
    if sequel := context.value(node, "SEQUEL"):
        names = ["right of", "below"] if sequel in ("after", "following") else ["left of", "above"]
        names = names[1:] if node.child("in_row") else names
        whole_control = (x.Among(landmark),)  # and not just its label
        draft.parts.append(x.Having(tuple(x.Relation(name, whole_control) for name in names)))
    else:
        draft.parts += relations.relate(context, node, landmark, inverse=False)


def two_marks(context: Context, node: Node, draft: Draft) -> None:
    draft.parts.append(x.Between(*map(context.phrase, node.children)))


# What is left of a stretch in the judge's words, so that those still make a phrase.
_STAND_INS = {"outline": "one", "several": "the"}
_EMPTY = words_in("the a an one that is")

RULES: dict[str, Rule] = {
    "being": Context.build_children,
    "tinted": qualities.quality,
    "shaded": qualities.compared,
    "outermost": qualities.ranked,
    "spot": places.place,
    **{rule.__name__: rule for rule in (outline, switched, several, barring)},
    **{rule.__name__: rule for rule in (mark, by_mark, two_marks)},
}
