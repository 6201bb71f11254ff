"""Noun phrases: putting their words together, joining them, and negating them."""

from collections.abc import Iterator

from singleout.reg import expression as x
from singleout.reg.building import descriptions, goals, nouns, places, qualities, relations
from singleout.reg.building.closing import close
from singleout.reg.building.context import Context, Draft, Role, Rule
from singleout.reg.parsing.chart import Node

_OPEN_CHOICES = frozenset(["any", "anything", "whatever", "all", "every", "everything"])


def noun_phrase(context: Context, node: Node, draft: Draft) -> None:
    if "ALL" in node or "BOTH" in node:
        nouns.determiner(context, node, draft)
        draft.pronoun = node if "THEM" in node else None
    if "OTHER" in node or "OTHERS" in node:
        draft.other = node
    if "OTHERS" in node:
        draft.count, draft.head = x.Count(), ""
    context.note_view(node)
    for joint, child in joints(node):
        if context.outcome is not None and node.start < context.outcome == child.start:
            break
        if _may_be_left_out(context, node, joint, child):
            context.report(child)
        elif _is_remark(joint, child) and is_ranked(draft):
            said = len(draft.parts)
            context.build(child, draft)
            draft.parts[said:] = remarks(context, draft.parts[said:])
        else:
            context.build(child, draft)
    if node.rule == "object" and _is_bare_line(node):
        draft.count = x.Count()


def joints(node: Node) -> Iterator[tuple[set[str], Node]]:
    """Each child, with the types of the node's own tokens between it and the one before."""
    kinds, joint = (kind for kind, _ in node.tokens), set()
    for item in node.items:
        if isinstance(item, int):
            joint.add(next(kinds))
        else:
            yield joint, item
            joint = set()


def _may_be_left_out(context: Context, node: Node, joint: set[str], child: Node) -> bool:
    """As in "any circle, but red" and "not the red one and the blue one"."""
    is_bare = child.rule == "exception" and "BUT" in child and _is_adjective(child.children[0])
    if (is_bare and "COMMA" in joint) or ("BUT" in joint and child.rule != "negation"):
        return _is_open_choice(context, child.start - len(joint))
    denials = node.all("negation", "exception")
    follows_denial = any(denial.end == child.start - 1 for denial in denials)
    return follows_denial and "AND" in joint and child.child("determiner") is not None


def _is_open_choice(context: Context, end: int) -> bool:
    """Whether the words up to `end` are like "any circle", and not like "any that is small"."""
    lattice = context.lattice
    last = {edge.kind for edge in lattice.edges if edge.end == end}
    is_open = not _OPEN_CHOICES.isdisjoint(lattice.words[:end])
    return is_open and last.isdisjoint(("COLOR", "QUALITY"))


def _is_remark(joint: set[str], child: Node) -> bool:
    """ ", which is green" and ", the green one" tell of a thing; "that is green" selects it."""
    if "THAT" in joint:
        return "COMMA" in joint
    return "IS" in joint or ("COMMA" in joint and child.child("determiner") is not None)


def is_ranked(draft: Draft) -> bool:
    waits = draft.ranks or draft.nearest or draft.comparatives
    return bool(waits) or any(isinstance(part, x.Extreme | x.Closest) for part in draft.parts)


def remarks(context: Context, parts: list[x.Expression]) -> list[x.Expression]:
    """The parts, such that none narrows the class within which a rank chooses."""
    vocabulary = context.domain.vocabulary
    narrowing = [
        part
        for part in parts
        if x.NOUN <= x.stage(part, vocabulary) <= x.NEGATED and not isinstance(part, x.Among)
    ]
    return [x.Remark((part,)) if part in narrowing else part for part in parts]


def _is_bare_line(node: Node) -> bool:
    """Whether the noun phrase is just "the top row", which is all that is in it."""
    only = node.children[0] if len(node.children) == 1 else node
    return only.rule == "line" and only.kinds.isdisjoint(("IN", "AT", "OF", "FROM"))


def remaining(context: Context, node: Node, draft: Draft) -> None:
    draft.other = node


def pronoun(context: Context, node: Node, draft: Draft) -> None:
    draft.pronoun = node


def again(context: Context, node: Node, draft: Draft) -> None:
    """More words for the same thing: "purple, the darker one"; or one of those just named."""
    more = Draft(draft.role)
    noun_phrase(context, node, more)
    if draft.count and more.count and more.pronoun is not None:  # "the squares, both of them"
        draft.count = more.count
    elif draft.count and not more.count and more.article == "the":
        whole = close(context, draft)
        for name in Draft.__slots__:
            setattr(draft, name, getattr(more, name))
        draft.parts.append(x.Among(whole))
    elif more.count and not draft.count and (draft.parts or draft.head or draft.article):
        context.report(node)
    elif names_another(context, draft, more):
        _add_another(context, node, more, draft)
    else:
        merge(draft, more)


def _add_another(context: Context, node: Node, other: Draft, draft: Draft) -> None:
    """A second thing is one that the first has: "woman, red umbrella"."""
    if context.domain.takes_names:
        draft.looks += [other.article or "with", *other.hues, other.name or "", *other.looks]
        draft.parts += [p for p in other.parts if not x.is_color(p, context.domain.vocabulary)]
        return
    context.report(node)
    if not other.nouns:  # its places still rank
        draft.parts += other.parts
    elif context.domain.known_labels and context.checks("holding", node):
        draft.parts.append(x.Relation("holding", close(context, other)))


def names_another(context: Context, one: Draft, other: Draft) -> bool:
    """Whether two noun phrases name kinds of thing that no one object can be."""
    domain = context.domain
    if not (one.head and other.head) or one.head == other.head:
        return False
    first, second = domain.graded_classes(one.head), domain.graded_classes(other.head)
    if first or second:  # a button may be a circle, and a cup a cylinder
        is_shape = not (domain.is_role(one.head) or domain.is_role(other.head))
        return bool(first and second and is_shape) and {*first}.isdisjoint(second)
    return domain.is_open or not domain.guesses_for(one.head) & domain.guesses_for(other.head)


def merge(draft: Draft, more: Draft) -> None:
    denials = [part for part in draft.parts if isinstance(part, x.Not)]
    if denials and denials == draft.parts and not (more.nouns or draft.article):
        # "Not the red circle, the blue one" is a circle.
        draft.parts += filter(x.is_noun, denials[0].phrase)
    draft.parts += more.parts
    draft.ranks += more.ranks
    draft.comparatives += more.comparatives
    draft.looks += [more.name] if more.name and draft.name not in (None, more.name) else []
    draft.looks += more.looks
    draft.hues += more.hues
    for name in "head", "name", "article", "count", "other", "nearest":
        setattr(draft, name, getattr(draft, name) or getattr(more, name))


def _conjuncts(context: Context, node: Node, role: Role) -> list[x.Phrase]:
    """In "the red and the blue circle", or "the red circle and the blue one", one noun serves."""
    drafts = [context.build(child, Draft(role)) for child in node.children]
    for child in node.children[:-1]:
        if excepting := child.child("exception"):  # what comes after it is excepted too
            context.report(excepting)
    named = [each for each in drafts if each.nouns or each.name]
    shared = named[0] if len(named) == 1 else None
    phrases, antecedent = [], context.antecedent
    for child, each in zip(node.children, drafts, strict=True):
        words = context.lattice.words[child.start : child.end]
        is_named = each.nouns or each.name
        if shared and not is_named and ("one" in words or not child.child("head")):
            each.parts += shared.nouns
            each.head, each.name = shared.head, shared.name
        phrases.append(close(context, each))
        context.antecedent = context.antecedent or phrases[0]
    context.antecedent = antecedent
    return phrases


def joined(context: Context, node: Node, draft: Draft) -> None:
    if context.domain.takes_names and descriptions.runs_on(node):
        context.report(node.children[-1])
    draft.parts.append(x.Joined(tuple(_conjuncts(context, node, draft.role))))


def alternatives(context: Context, node: Node, draft: Draft) -> None:
    reported = len(context.unknown)
    phrases = _conjuncts(context, node, draft.role)
    # A side that says nothing admits everything, but one lost to unknown words does not.
    if all(phrases) or len(context.unknown) > reported:
        draft.parts += x.any_of(phrases)
    if any(map(x.is_plural, phrases)):
        context.report(next(context.edges(node, "OR")))


def among(context: Context, node: Node, draft: Draft) -> None:
    whole = context.phrase(node.children[0], Role.REFERENT)
    if x.is_plural(whole):
        draft.parts.append(x.Among(whole))
    elif context.domain.is_open and "AMONG" in node:  # "the cup out of the sink"
        draft.parts.append(x.Relation("on", whole))
    elif context.domain.takes_names:
        descriptions.part_of(context, node, whole, draft)
    elif context.domain.is_open:
        draft.looks.append(context.text(node).lower())
    else:  # "the head of the man" is no object of ours, but the man is the best guess
        context.report(next(context.edges(node, "OF", "AMONG")))
        draft.parts += [] if draft.nouns else whole


def negation(context: Context, node: Node, draft: Draft) -> None:
    """Each of "neither red nor blue" is denied, but "not dark red" is one denial."""
    joints = [context.span(edge)[0] for edge in context.edges(node, "NOR", "OR")]
    denials = [Draft(Role.REFERENT, count=draft.count) for _ in range(len(joints) + 1)]
    for child in node.children:
        denied = denials[sum(joint < child.start for joint in joints)]
        if child.rule == "other":
            denied.count = None
            if any("BUT" in each for each in child.all("exception")):
                context.report(child)  # in "not this but that", the denial ends at "but"
        context.build(child, denied)
    for denied, child in zip(denials, node.children, strict=False):
        if child.rule != "other":
            denied.count = None
        if child.rule == "clause":  # "the man not wearing a hat" is no "man wearing a hat"
            denied.name = draft.name
        deny(context, close(context, denied), draft)


def deny(context: Context, phrase: x.Phrase, draft: Draft) -> None:
    """Add the phrase's negation. "Not above the star" still says that there is a star."""
    arrangements = [part for part in phrase if isinstance(part, x.Arranged)]
    draft.parts += [x.Arranged(x.Not((each.part,))) for each in arrangements]
    if phrase and not arrangements:
        draft.parts.append(x.Not(phrase))
    for part in phrase:
        if isinstance(part, x.Relation) and part.landmark and not part.inverse:
            draft.parts.append(x.Given(part.landmark))


def exception(context: Context, node: Node, draft: Draft) -> None:
    """ "But" excepts after "any", "all" or a superlative. Otherwise it goes on to say which."""
    universal = draft.article == "any" or draft.count is not None
    selects = universal or draft.ranks or any(isinstance(p, x.Extreme) for p in draft.parts)
    follows_denial = bool(draft.parts) and isinstance(draft.parts[-1], x.Not)
    is_adjective = _is_adjective(node.children[0])
    if is_adjective:
        selects = _is_open_choice(context, node.start)
    if "EXCEPT" in node or (selects and not follows_denial):
        for excepted in node.children:
            _leave_out(context, excepted, draft)
    elif is_adjective and node.kinds.isdisjoint(("OR", "NOR")):
        context.build_children(node, draft)
    elif len(node.children) == 1 and (follows_denial or draft.article != "a"):
        merge(draft, context.build(node.children[0], Draft(Role.REFERENT)))
    else:
        context.report(next(context.edges(node, "BUT")))


def _is_adjective(excepted: Node) -> bool:
    adjectives = excepted.all("quality", "either", "stated")
    return any(each.start == excepted.start for each in adjectives)


def excepted(context: Context, node: Node, draft: Draft) -> None:
    if "NOUN" in node or "NOUNS" in node:
        nouns.head(context, node, draft)
    noun_phrase(context, node, draft)


def _leave_out(context: Context, node: Node, draft: Draft) -> None:
    """ "All but one" and "all but two circles" do not say which are left out."""
    other = context.build(node, Draft(Role.REFERENT))
    is_counted = context.lattice.words[node.start] == "one" or (other.count and other.count.number)
    if other.article == "the" or not is_counted:
        deny(context, close(context, other), draft)
    elif draft.count:
        draft.count = x.Count(draft.count.number, some=True)
    else:
        context.report(node)


def member(context: Context, node: Node, draft: Draft) -> None:
    own = Draft(Role.MEMBER)
    context.build_children(node, own)
    draft.parts.append(
        x.Member(close(context, own), sum(isinstance(p, x.Member) for p in draft.parts))
    )


RULES: dict[str, Rule] = {
    **descriptions.RULES,
    **goals.RULES,
    **nouns.RULES,
    **places.RULES,
    **qualities.RULES,
    **relations.RULES,
    **dict.fromkeys(
        ["object", "landmark", "conjunct", "other", "neighbor", "fronted"], noun_phrase
    ),
    **{rule.__name__: rule for rule in (pronoun, again, joined, alternatives, among, negation)},
    **{rule.__name__: rule for rule in (exception, excepted, member, remaining)},
}
