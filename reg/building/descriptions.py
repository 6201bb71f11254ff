"""A thing's name and the clauses after it, kept as they were said for a judge of photographs."""

from singleout.reg import expression as x
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.expression import ANYTHING
from singleout.reg.parsing.chart import Node
from singleout.reg.parsing.lexicon import normal
from singleout.reg.parsing.spelling import is_english

PERSON = "person"


def name(context: Context, node: Node, draft: Draft) -> None:
    """Its last word before any "of" is the noun, which is made singular for a group."""
    of = next((context.span(edge)[0] for edge in context.edges(node, "OF_LINK")), node.end)
    last = next(edge for _, edge in node.tokens if context.span(edge)[1] == of)
    start, sense = context.span(last)[0], context.lattice.senses[last]
    if node.rule == "names":
        context.make_plural(node, draft)
    noun = context.said(start, of).lower()
    if draft.count:
        noun = sense.value if sense.kind == "NAMES" else _singular(noun)
    before = " ".join(_as_a_name(context, word) for word in context.said(node.start, start).split())
    after = context.said(of, node.end)
    draft.name, draft.head = " ".join(filter(None, [before, noun, after])), noun
    if sense.kind == "NAME" and context.domain.labels_for(sense.value):
        draft.head = sense.value
    if "THING" in node and not after:  # "the furry one"
        draft.name, draft.head = f"{before} {ANYTHING}", None
    elif _stands_for_its_wearer(context, of, draft) and (before or draft.hues):
        _name_the_wearer(context, node, start, draft)


def _name_the_wearer(context: Context, node: Node, garment_start: int, draft: Draft) -> None:
    edges, senses = context.lattice.edges, context.lattice.senses
    wearer = next((edges[e] for _, e in node.tokens if senses[e].form == "noun"), None)
    if wearer is None or wearer.end > garment_start:
        draft.looks.insert(0, " ".join(["in", *_without_hues(context, draft), draft.name or ""]))
        draft.name = draft.head = PERSON
    else:  # "man black shirt"
        draft.looks.insert(0, f"with {context.said(wearer.end, node.end)}")
        draft.name = context.said(node.start, wearer.end)
        draft.head = context.said(wearer.start, wearer.end)


def _as_a_name(context: Context, word: str) -> str:
    """A word that is no English must be borne out, as quoted words are: "the xyzzy cat"."""
    is_strange = word.isalpha() and word.islower() and not context.lexicon.find(normal(word))
    return f'"{word}"' if is_strange and not is_english(word) else word


def side_name(context: Context, node: Node, draft: Draft) -> None:
    """ "The back of the chair"."""
    draft.name = draft.head = context.text(node).lower()
    if draft.role is not Role.REFERENT:  # "on the back of the bus" is a place
        context.report(node)


def owner(context: Context, node: Node, draft: Draft) -> None:
    """ "The white goat's horns" are those "of the white goat"."""
    whose = context.said(node.start, node.end)[:-2]
    draft.looks.append(" ".join(["of the", *_without_hues(context, draft), whose]))


def _without_hues(context: Context, draft: Draft) -> list[str]:
    """Take away the colours that were said so far, since they are another thing's."""
    hues, draft.hues = draft.hues, []
    draft.parts[:] = [p for p in draft.parts if not x.is_color(p, context.domain.vocabulary)]
    return hues


def _singular(noun: str) -> str:
    stems = (noun.removesuffix(end) + own for end, own in (("s", ""), ("es", ""), ("ies", "y")))
    return next((stem for stem in stems if stem != noun and is_english(stem)), noun)


def _stands_for_its_wearer(context: Context, end: int, draft: Draft) -> bool:
    """ "Blue shirt, left" is a person, where "the blue shirt" and "grab blue shirt" are shirts."""
    edges = context.lattice.edges
    is_worn = any(edge.kind == "WORN" and edge.end == end for edge in edges)
    is_plain = not any(e.kind in ("THE", "A", "ACT", "PUT") and e.end < end for e in edges)
    return is_worn and is_plain and draft.role is Role.REFERENT


def clause(context: Context, node: Node, draft: Draft) -> None:
    """A judge cannot hear a denial, so "with no lid" is what is not "with a lid"."""
    denial = next(context.edges(node, "WITHOUT", "NO"), None)
    link, said = context.lattice.senses[node.tokens[0][1]], context.said(node.start, node.end)
    is_of_nothing = draft.name is None and not any(
        edge.kind in ("THING", "THINGS", "IS", "IT_IS", "NOT", "NAME") and edge.end <= node.start
        for edge in context.lattice.edges
    )
    if link.form == "ing" and is_of_nothing:
        context.report(node)  # so "the hanging lamp" is read as a name
    elif link.kind == "TO_LINK" and _follows(context, node, "CLOSEST", "FARTHEST"):
        context.report(node)
    elif link.kind == "TITLE_LINK":
        draft.looks.append(f"that {said}" if link.value.endswith("s") else said)
    elif denial is None:
        draft.looks.append(said)
    else:
        lacked = context.said(context.span(denial)[1], node.end)
        draft.parts.append(x.Not((x.Described(f"{draft.name or ANYTHING} with {lacked}"),)))


def part_of(context: Context, node: Node, whole: x.Phrase, draft: Draft) -> None:
    """The judge seeks "the head of the sheep". Which sheep is measured."""
    is_placed = any(x.landmarks_of(part) for part in draft.parts)
    is_of_a_name = draft.head == context.lattice.words[node.start - 1]
    if is_placed or (_follows(context, node, "SIDE") and not is_of_a_name):
        context.report(node)  # so "of" goes with the words just before it
        return
    words = x.description_of(whole) or ANYTHING
    article = "a" if context.lattice.words[node.start + 1] in ("a", "an") else "the"
    draft.looks.append(f"of {article} {words}")
    is_told = [x.is_noun(each) or x.is_color(each, context.domain.vocabulary) for each in whole]
    draft.parts += [] if all(is_told) else [x.Relation("inside", whole)]


def runs_on(joined: Node) -> bool:
    """Whether a list is one thing after all: "a man in a hat and tie", "a red and white cat"."""
    first, last = joined.children[0], joined.children[-1]
    is_unnamed = not any(first.all("name", "names", "head", "heads"))
    has_article = any("THE" in each for each in last.all("determiner"))
    return not has_article and (is_unnamed or first.child("clause") is not None)


def add_hue(context: Context, node: Node, draft: Draft) -> None:
    """A colour goes before the name, unless it ends it: "ceiling light"."""
    ends_name = draft.name and _follows(context, node, "NAME")
    (draft.looks if ends_name else draft.hues).append(context.said(node.start, node.end).lower())


def _follows(context: Context, node: Node, *kinds: str) -> bool:
    return any(edge.kind in kinds and edge.end == node.start for edge in context.lattice.edges)


def described(context: Context, draft: Draft) -> list[x.Expression]:
    """The one description that a draft's open words make, with any label that confirms it."""
    domain, head = context.domain, draft.head or None
    if not (draft.name or draft.looks):
        # The table that things stand on is no "thing", and a doubtful box no "one".
        return [x.Noun(ANYTHING)] if draft.head == "" and domain.sought else []
    hues = draft.hues if draft.name else []
    words = " ".join([*hues, draft.name or ANYTHING, *draft.looks])
    is_confirmed = head is not None and domain.labels_for(head) and not domain.sought
    nouns: list[x.Expression] = [x.Noun(head)] if head and (is_confirmed or words == head) else []
    return nouns if words == head else [*nouns, x.Described(words, head or ANYTHING)]


RULES: dict[str, Rule] = {
    "names": name,
    **{rule.__name__: rule for rule in (name, side_name, owner, clause)},
}
