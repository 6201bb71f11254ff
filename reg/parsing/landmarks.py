"""Grammar rules for nouns, and for the words that may bring in a second object."""

from singleout.reg import expression as x
from singleout.reg.parsing import qualities
from singleout.reg.parsing.cursor import Cursor, Draft
from singleout.reg.parsing.lexicon import TYPE, Token

_DESCRIBING = ("the", "a", "hedge", "term", "and", "more", "less", "most", "least")


def relate(
    cursor: Cursor, draft: Draft, token: Token, relation: x.Relation, hedge: str | None = None
) -> None:
    """Add the relation, unless it cannot be checked or its landmark was lost to unknown words."""
    if not cursor.can_check(relation.name):
        cursor.unknown.append(token.text)
    elif relation.landmark or not cursor.unknown:
        draft.add(x.Hedged(hedge, relation) if hedge else relation)


def name(cursor: Cursor, token: Token, draft: Draft) -> None:
    domain = cursor.domain
    if token.kind == "attribute":
        draft.add(x.Attribute(token.form, token.value))
        draft.headed |= token.form == TYPE
        return
    if token.kind == "frame":
        # "Screen" and "board" are the picture, unless the scene has one and it is being named.
        token = token._replace(value=token.text.lower())
        labels, _ = domain.classes(token.value) or ((), None)
        if not labels or draft.headed:
            return
    if token.kind == "caption":
        draft.add(x.Caption(token.value))
    elif _is_color_here(cursor, token):
        qualities.quality(cursor, token, draft)
        return
    elif _is_second_object(cursor, token, draft):
        cursor.at -= 1
        while cursor.is_quality(-1) and not isinstance(draft.parts[-1], x.Noun):
            cursor.at -= 1
            draft.parts.pop()
        relate(cursor, draft, token, x.Relation("holding", cursor.landmark()))
    else:
        draft.add(x.Noun(token.value))
    draft.headed = True


def _is_color_here(cursor: Cursor, token: Token) -> bool:
    """A label that is also a colour is one in "the orange cup", and not in "the orange"."""
    modifies = cursor.kind() in ("noun", "garment", "thing") or cursor.is_color(0)
    return modifies and cursor.can_check(token.value)


def _is_second_object(cursor: Cursor, token: Token, draft: Draft) -> bool:
    """Whether the noun names another object, rather than the first one again."""
    if draft.either or cursor.kind(-2) in ("noun", "is") or cursor.kind(-3) == "is":
        return False
    nouns = (part.name for part in draft.parts if isinstance(part, x.Noun))
    classes = cursor.domain.classes
    return any(classes(noun) != classes(token.value) for noun in nouns)


def attachment(cursor: Cursor, token: Token, draft: Draft) -> None:
    """After "with", "in" or a second "a" come clothes, another object, or more about this one."""
    if not draft.started or cursor.find("garment", over=(*_DESCRIBING, "unchecked")) is not None:
        return
    if token.kind == "in":
        _within(cursor, token, draft)
    elif _has_place_ahead(cursor) or (token.kind == "with" and _names_object(cursor)):
        companion = cursor.draft("companion")
        if companion.link is None and x.Word("middle") in companion.parts:
            companion.parts.remove(x.Word("middle"))
            companion.link = "inside"
        vague = "holding" if cursor.domain.known_labels else "near"
        relation = x.Relation(
            companion.link or vague, cursor.phrase(companion), bool(companion.link)
        )
        relate(cursor, draft, token, relation)
    elif token.kind == "with" and not _is_tint(cursor):
        cursor.unknown.append(token.text)


def _within(cursor: Cursor, token: Token, draft: Draft) -> None:
    if cursor.starts_place(0) or cursor.names_frame():
        return
    if _names_object(cursor):
        relate(cursor, draft, token, x.Relation("inside", cursor.landmark()))
    elif cursor.is_quality(0) and cursor.domain.palette and draft.headed:
        colors = Draft("negated", "")
        while cursor.term_kind(0) in ("color", "tone") or (
            cursor.kind() == "and" and cursor.is_color(1)
        ):
            if (word := cursor.take()).kind == "term":
                qualities.quality(cursor, word, colors)
        qualities.wear(cursor, colors.parts, token, draft)


def _names_object(cursor: Cursor) -> bool:
    end = cursor.skip((*_DESCRIBING, "number", "same", "ordinal", "suffix"))
    is_noun = cursor.kind(end) in ("noun", "thing", "caption", "attribute")
    return is_noun or cursor.peek(end).form in ("noun", "caption")


def _is_tint(cursor: Cursor) -> bool:
    """Whether only qualities come next, as in "with a hint of green"."""
    kinds = {cursor.term_kind(offset) for offset in range(cursor.skip((*_DESCRIBING, "not")))}
    return bool(kinds - {None}) and kinds <= {None, "color", "tone", "size"}


def _has_place_ahead(cursor: Cursor) -> bool:
    """Whether some qualities come next, and then a direction or relation."""
    offset, described = 0, False
    while cursor.kind(offset) not in ("end", "relation", "with", "not", "or"):
        between_adjectives = cursor.is_quality(offset - 1) and cursor.is_quality(offset + 1)
        if cursor.kind(offset) == "stop" and not between_adjectives:
            break
        if cursor.is_position(offset):
            return described and cursor.domain.term(cursor.peek(offset).value).relative > 0
        described |= cursor.kind(offset) in ("term", "noun", "thing")
        offset += 1
    return described and cursor.kind(offset) == "relation"


def between(cursor: Cursor, token: Token, draft: Draft) -> None:
    if not cursor.starts_landmark():
        cursor.unknown.append(token.text)
        return
    counted = cursor.find("number", over=("the",))
    if counted is not None and cursor.peek(counted).value == "2":
        cursor.at += counted + 1
    first = second = cursor.landmark()
    if cursor.kind() == "and":
        cursor.at += 1
        second = cursor.landmark()
    draft.add(x.Between(first, second))
