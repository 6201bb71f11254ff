"""What kind of thing is meant, and how many: nouns, captions, determiners and unknown words."""

from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Rule
from singleout.reg.building.qualities import stated, wear
from singleout.reg.domain import Domain
from singleout.reg.expression import TYPE
from singleout.reg.parsing.chart import Node

# The formations whose names give their number.
_NUMBERED = {"pair": 2, "couple": 2, "duo": 2, "trio": 3, "triangle": 3}
# The shapes that have each number of corners.
_POLYGONS = {
    3: ("triangle",),
    4: ("rectangle", "diamond", "trapezoid"),
    5: ("pentagon",),
    6: ("hexagon",),
    7: ("heptagon",),
    8: ("octagon",),
}
_CORNERLESS = ("circle", "ellipse", "sphere")
_NAMES = ("NOUN", "NOUNS", "WORD")


def determiner(context: Context, node: Node, draft: Draft) -> None:
    draft.article = "a" if "A" in node or '"one"' in node else "the"
    if "ALL" in node or "EVERY" in node:
        draft.count = x.Count(every=True)
    if "BOTH" in node:
        draft.count = x.Count(2)
    if "OTHER" in node:
        draft.other = node
    if context.value(node, "A") == "any":
        draft.article = "any"


def count(context: Context, node: Node, draft: Draft) -> None:
    number = context.value(node, "NUMBER")
    draft.count = x.Count(int(number)) if number else x.Count(some=draft.article != "the")


def head(context: Context, node: Node, draft: Draft) -> None:
    plural = context.value(node, "NOUNS")
    if node.rule == "heads" and (
        plural is None or context.domain.attributes or context.domain.can_name(plural)
    ):
        context.make_plural(node, draft)
    if denied := node.child("kind"):
        own = context.build(denied, Draft(draft.role))
        draft.parts += [x.Not(tuple(own.parts))] if own.parts else []
    elif "GARMENT" in node and context.domain.is_open and _is_owned(context, node):
        draft.head = context.text(node).lower()  # "her hat" is the hat, where "red hat" is a person
        draft.parts.append(x.Noun(draft.head))
    elif garment := node.child("garment"):
        said = context.lattice.text(_description_start(context, node), node.end).lower()
        draft.looks = [look for look in draft.looks if look not in said]
        wear(context, garment, draft, draft, f"in {said}")
    elif "CAPTION" in node:
        caption(context, node, draft)
    elif color := context.value(node, "COLORS"):
        draft.parts += [x.Word(color)] if context.checks(color, node) else []
    elif "ATTRIBUTE" in node:
        stated(context, node, draft)
        for edge in context.edges(node, *_NAMES):
            context.report(edge)
    elif edges := list(context.edges(node, *_NAMES)):
        _compound(context, node, edges, draft)
    else:
        _any_kind(context, node, draft)
    if context.text(node).lower() in ("thing", "object", "item", "shape"):
        draft.head = ""  # any kind of thing, where "one" is of the kind last named


def _any_kind(context: Context, node: Node, draft: Draft) -> None:
    """A head that names no kind: "shape", "anything", "the red colour"."""
    if "shape" in context.domain.fits and context.text(node).lower().startswith("shape"):
        draft.parts.append(x.Noun("shape"))
    elif context.value(node, "THING") in ("anything", "whatever"):
        draft.article = "any"
    elif "DIMENSION" in node and not (draft.parts or draft.comparatives or draft.article):
        context.report(node)  # "colour" alone is no thing


def _is_owned(context: Context, node: Node) -> bool:
    start = _description_start(context, node)
    return start > 0 and context.lattice.words[start - 1] in ("her", "his", "their")


def _description_start(context: Context, node: Node) -> int:
    """Where the describing words before a garment begin."""
    describing = ("COLOR", "QUALITY", "WORD")
    start = node.start
    while earlier := [
        e.start for e in context.lattice.edges if e.end == start and e.kind in describing
    ]:
        start = min(earlier)
    return start


def _compound(context: Context, node: Node, edges: list[int], draft: Draft) -> None:
    """Each noun of "water bottle" or "can of soup" must hold, unless a judge takes them whole."""
    domain, senses = context.domain, context.lattice.senses
    of = next(context.edges(node, "OF"), None)
    before = [e for e in edges if of is None or context.span(e) < context.span(of)]
    draft.head = senses[before[-1]].value
    if domain.is_open:
        _judged(context, node, draft)
        return
    # Of the nouns that the scene has labels for, only one can be the object's own.
    labelled = [e for e in (*before[::-1], *edges) if domain.guesses_for(senses[e].value)]
    for edge in edges:
        name = senses[edge].value
        is_own = edge == labelled[0] if labelled else edge == before[-1]
        if domain.may_have(name) and not domain.may_have(draft.head):
            draft.head = name
        twin = labelled and domain.labels_for(name) == domain.labels_for(senses[labelled[0]].value)
        if senses[edge].kind != "WORD" and (is_own or twin or domain.graded_classes(name)):
            _noun(context, edge, draft)
        else:
            context.report(edge)


def _judged(context: Context, node: Node, draft: Draft) -> None:
    """The judge takes "striped cookie tin" whole. A label or a shape may still confirm its noun."""
    domain, names = context.domain, context.senses(node, *_NAMES, "OF", "AND")
    words = [sense.value for sense in names]
    # "The round" is no thing, though "the glass" is. In "the furry one", the noun is "one".
    is_said_of_one = names[-1].kind == "WORD" and context.lattice.words[node.end - 1] == "one"
    if is_said_of_one or "LOOK" in context.lexicon.kinds(words[-1]):
        draft.head, draft.looks = None, draft.looks + words
        return
    endings = (at for at in range(len(words)) if _is_confirmed(" ".join(words[at:]), domain))
    start = 0 if "OF" in node else next(endings, 0)
    draft.head, draft.looks = " ".join(words[start:]), draft.looks + words[:start]
    draft.parts.append(x.Noun(draft.head))


def _is_confirmed(noun: str, domain: Domain) -> bool:
    is_shape = bool(domain.graded_classes(noun)) and TYPE not in domain.unsettled
    return is_shape or bool(domain.labels_for(noun) and not domain.sought)


def with_looks(context: Context, draft: Draft, parts: list[x.Expression]) -> list[x.Expression]:
    """The noun and all that waits for it, as one description: "striped mug with a lid"."""
    noun = next((part for part in parts if isinstance(part, x.Noun)), None)
    head = x.ANYTHING if noun is None else noun.name
    before = [look for look in draft.looks if " " not in look or look.startswith('"')]
    after = [look for look in draft.looks if look not in before]
    words = " ".join([*before, head, *after])
    if noun is not None and _is_confirmed(head, context.domain):
        return [*parts, x.Described(words)]
    return [
        *(part for part in parts if part != noun),
        x.Described(words, None if noun is None else head),
    ]


def caption(context: Context, node: Node, draft: Draft) -> None:
    edge = next(context.edges(node, "CAPTION"))
    if context.domain.is_open:
        draft.looks.append(f'"{context.lattice.senses[edge].value}"')
    else:
        context.report(edge, "text" if context.domain.texts is None else None)


def _noun(context: Context, edge: int, draft: Draft) -> None:
    domain, (_, name, attribute) = context.domain, context.lattice.senses[edge]
    vocabulary = domain.vocabulary
    if attribute:
        draft.parts.append(x.Attribute(attribute, name))
    elif domain.can_name(name):
        draft.parts.append(x.Noun(name))
    elif domain.guesses_for(name):  # a person may be a baby, so the label ranks but cannot confirm
        draft.parts.append(x.Noun(name))
        context.report(edge, "detector")
    elif of_type := context.stated(TYPE, [name, *vocabulary.kin(name)]):
        draft.parts.append(of_type)
    elif domain.is_role(name) and not vocabulary.is_thing(name):
        context.report(edge, "text")
    else:
        context.report(edge, "detector" if domain.fits or vocabulary.is_thing(name) else "pixels")


def kind(context: Context, node: Node, draft: Draft) -> None:
    _noun(context, next(context.edges(node, "NOUN", "NOUNS")), draft)


def shaped(context: Context, node: Node, draft: Draft) -> None:
    edge = next(context.edges(node, "NOUN"))
    if context.domain.graded_classes(context.lattice.senses[edge].value):
        _noun(context, edge, draft)
    else:
        unknown(context, node, draft)


def sided(context: Context, node: Node, draft: Draft) -> None:
    """ "With three sides", "with no corners", "pointy"."""
    number = context.value(node, "NUMBER")
    names = _POLYGONS.get(int(number), ()) if number else _CORNERLESS
    shapes = x.any_of((x.Noun(name),) for name in names if name in context.domain.fits)
    if not shapes or context.domain.is_open:
        unknown(context, node, draft)
    elif number or "NO" in node or "WITHOUT" in node:
        draft.parts += shapes
    else:
        draft.parts.append(x.Not(tuple(shapes)))


def titled(context: Context, node: Node, draft: Draft) -> None:
    if "CAPTION" in node:
        caption(context, node, draft)
    else:
        unknown(context, node, draft)


def unknown(context: Context, node: Node | int, draft: Draft) -> None:
    """Words that the vocabulary cannot judge go to the scene's judges, if it has any."""
    if not context.domain.is_open:
        context.report(node)
    else:
        draft.looks.append(context.text(node).lower())


def stray(context: Context, node: Node, draft: Draft) -> None:
    context.report(node)


def collective(context: Context, node: Node, draft: Draft) -> None:
    """ "A cluster of three dots", "the row of squares", "a pair"."""
    edge = next(context.edges(node, "FORMATION", "FIGURE"))
    word = context.text(edge).lower()
    draft.count = x.Count(_NUMBERED.get(word))
    context.build_children(node, draft)
    name = context.lattice.senses[edge].value
    if context.checks(name, edge):
        draft.parts.append(x.Arranged(x.Word(name)))


RULES: dict[str, Rule] = {
    "heads": head,
    "likeness": shaped,
    **{rule.__name__: rule for rule in (determiner, count, head, shaped, sided, titled)},
    **{rule.__name__: rule for rule in (kind, caption, unknown, stray, collective)},
}
