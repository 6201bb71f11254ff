"""Grammar rules for places: "top left", "a bit above and to the left of", "closest to"."""

from dataclasses import dataclass

from singleout.reg import expression as x
from singleout.reg.parsing.cursor import GLUE, Cursor, Draft
from singleout.reg.parsing.landmarks import relate
from singleout.reg.parsing.lexicon import Token
from singleout.reg.parsing.qualities import graded

COMPASS = {
    "top": (0, -1),
    "bottom": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
    "top left": (-1, -1),
    "top right": (1, -1),
    "bottom left": (-1, 1),
    "bottom right": (1, 1),
}
RELATIONS = {
    "above": (0, -1),
    "below": (0, 1),
    "left of": (-1, 0),
    "right of": (1, 0),
    "above left of": (-1, -1),
    "above right of": (1, -1),
    "below left of": (-1, 1),
    "below right of": (1, 1),
}
_VECTORS = COMPASS | RELATIONS | {"far left": (-1, 0), "far right": (1, 0), "middle": (0, 0)}
_TERM_AT = {vector: name for name, vector in COMPASS.items()}
_RELATION_AT = {vector: name for name, vector in RELATIONS.items()}


@dataclass(frozen=True)
class Place:
    """Both readings of a run: as `terms` within the picture, and as a `relation` to something."""

    terms: tuple[str, ...] = ()
    relation: str | None = None
    degree: str = ""
    landmark: bool = False
    of_it: bool = False


def place(cursor: Cursor, token: Token, draft: Draft) -> None:
    hedge, draft.hedge = draft.hedge, None
    run = _read(cursor, token, loose=draft.role == "companion")
    # In "a dot, and to its left is a smaller one", the place is that of the dot to come.
    presents = cursor.kind() == "is" and cursor.kind(1) != "the" and cursor.starts_landmark(1)
    if run.relation and not run.landmark and (second := _or_else(cursor)):
        landmark = cursor.landmark()
        relate(cursor, draft, token, x.Relation(run.relation, landmark))
        draft.either = True
        relate(cursor, draft, token, x.Relation(second, landmark))
    elif run.relation in ("closest", "farthest"):
        draft.add(x.Closest(cursor.landmark(), run.relation == "farthest"))
    elif run.relation and run.landmark:
        sharpened = hedge if hedge == "directly" else None
        relate(cursor, draft, token, x.Relation(run.relation, cursor.landmark()), sharpened)
    elif run.relation and draft.role == "companion" and draft.started:
        draft.link = run.relation
    elif run.relation and draft.started and (presents or (run.of_it and cursor.starts_landmark())):
        cursor.at += presents
        relate(cursor, draft, token, x.Relation(run.relation, cursor.landmark(), inverse=True))
    elif run.relation and (run.of_it or not run.terms):
        cursor.unknown.append(token.text)
    else:
        _position(cursor, run, hedge, token, draft)


def _or_else(cursor: Cursor) -> str | None:
    """The second relation of "above or below the square", whose landmark serves both."""
    start, ahead = cursor.at, cursor.skip(GLUE, 1)
    if cursor.kind() == "or" and (cursor.kind(ahead) == "relation" or cursor.is_position(ahead)):
        cursor.at += ahead
        run = _read(cursor, cursor.take(), loose=False)
        if run.landmark:
            return run.relation
    cursor.at = start
    return None


def _position(cursor: Cursor, run: Place, hedge: str | None, token: Token, draft: Draft) -> None:
    for name in run.terms:
        counted = draft.rank and (name in COMPASS or name in ("front", "back"))
        if not cursor.can_check(name):
            cursor.unknown.append(token.text)
        elif cursor.kind() in ("row", "column") and name == run.terms[-1]:
            draft.parts.append(x.Word(name))
        elif run.degree or draft.degree or counted:
            # The last on the left is the leftmost, but the last from the left is the rightmost.
            if draft.rank and all(each.kind != "from" for each in cursor.tokens[: cursor.at]):
                draft.rank = abs(draft.rank)
            graded(cursor, name, draft.degree or run.degree or "most", draft)
        else:
            draft.add(x.Hedged(hedge, x.Word(name)) if hedge else x.Word(name))


def line(cursor: Cursor, token: Token, draft: Draft) -> None:
    """ "Second row", "row 2", "top row" or "second row from the bottom"."""
    sides = ("top", "bottom") if token.kind == "row" else ("left", "right")
    rank = None
    if cursor.kind(-2) in ("ordinal", "last"):
        rank, draft.rank = draft.rank, None
    name = sides[bool(rank and rank < 0)]
    origin = cursor.find("term", over=("from", "the"))
    if rank is None and cursor.kind() == "number":
        rank = int(cursor.take().value)
    elif rank and cursor.kind() == "from" and origin and cursor.peek(origin).value in sides:
        name, cursor.at = cursor.peek(origin).value, cursor.at + origin + 1
    elif draft.parts and draft.parts[-1] == x.Word(cursor.peek(-2).value):
        side = cursor.peek(-2).value
        if side in ("front", "back"):  # such a row is one in depth, however it lies in the picture
            return
        if side in (*sides, "middle"):
            draft.parts.pop()
            name, rank = (name, 0) if side == "middle" else (side, 1)
    if rank is None:
        cursor.unknown.append(token.text)
    else:
        draft.add(x.Line(name, abs(rank)))


def _read(cursor: Cursor, first: Token, *, loose: bool) -> Place:
    """Read the run that `first` opens. A `loose` run goes on past commas and "it"."""
    if first.kind in ("closest", "farthest"):
        return _extreme(cursor, first)
    if first.value == "near" and cursor.kind(-2) == "the":
        return Place(("front",))
    if first.text.lower() == "far" and cursor.is_position(0) and cursor.peek().value in COMPASS:
        return Place()
    if first.value == "near" and _is_bare_quality(cursor, 0):
        return Place((cursor.take().value,))
    if first.value in _VECTORS and (first.kind == "term" or first.value in RELATIONS):
        return _directions(cursor, first, loose)
    if first.kind == "term":
        most = cursor.kind() == "most"
        cursor.at += most
        return Place((first.value,), degree="most" if most else _degree(first))
    leads_to_place = cursor.starts_place(0) and not (
        cursor.kind() == "and" or cursor.starts_landmark()
    )
    # "On the left circle" is nearly always "on the left, a circle", and never "on top of" one.
    on_side = first.text.lower() == "on" and cursor.is_position(
        cursor.skip(("the", "its", "hedge"))
    )
    if leads_to_place or on_side or cursor.names_frame():
        return Place()
    of_it = cursor.kind() == "it"
    cursor.at += of_it
    landmark = not of_it and cursor.starts_landmark()
    if first.value == "on" and not (landmark and cursor.at > 1) and not loose:
        return Place()
    return Place((), first.value, landmark=landmark, of_it=of_it)


def _is_bare_quality(cursor: Cursor, offset: int) -> bool:
    """Whether a shade is named, as in "close to gray", and not an object that has it."""
    goes_on = cursor.kind(offset + 1) in ("noun", "thing", "term", "unchecked", "garment")
    return cursor.term_kind(offset) in ("color", "tone") and not goes_on


def _degree(token: Token) -> str:
    return token.form if token.form != "ish" else ""


def _extreme(cursor: Cursor, first: Token) -> Place:
    """ "Closest to the square", "farthest left", "closest to gray", or just "the closest"."""
    linked = cursor.skip(("at", "from"))
    ahead = cursor.skip(("the",), linked)
    toward = first.kind == "closest" or cursor.kind() != "from"
    if cursor.starts_place(linked) and cursor.is_position(ahead):
        cursor.at += ahead
        place = _read(cursor, cursor.take(), loose=False)
        return Place(place.terms, degree="most" if toward else "least")
    if linked and _is_bare_quality(cursor, linked):
        cursor.at += linked + 1
        return Place((cursor.peek(-1).value,), degree="most" if toward else "least")
    if (linked or cursor.kind() == "the") and cursor.starts_landmark(linked):
        cursor.at += linked
        return Place((), first.kind, landmark=True)
    return Place(("front" if first.kind == "closest" else "back",), degree="most")


def _directions(cursor: Cursor, first: Token, loose: bool) -> Place:
    before = cursor.peek(-2)
    # "Right above" is "just above", unless something like "on the" makes it a side.
    sharpens = cursor.kind() == "relation" and cursor.peek().text.lower() != "on"
    sharpens |= cursor.kind() == "in" and cursor.peek(cursor.skip(GLUE)).value == "middle"
    is_side = before.kind in GLUE or before.value in ("on", *_VECTORS)
    if first.text.lower() == "right" and sharpens and not is_side:
        return Place()
    run, of_it = [first], before.kind == "its"
    glue = (*GLUE, "it", "stop", "of") if loose else GLUE
    while True:
        ahead = cursor.skip(glue)
        token = cursor.peek(ahead)
        joins = token.kind in ("term", "relation") and token.value in _VECTORS
        opens_landmark = ahead > 0 and token.kind == "term" and not cursor.starts_place(ahead)
        opens_landmark |= run[-1].kind == "relation" and token.form == "most"
        if (
            not joins
            or (opens_landmark and not loose)
            or cursor.kind(ahead + 1) in ("row", "column")
        ):
            break
        if cursor.kind(cursor.skip(("hedge", "and"))) == "from" or (
            run[-1].kind == "term" and token.kind == "relation" and not loose and ahead == 0
        ):
            break
        cursor.at += ahead
        run.append(cursor.take())
    names = [token.value for token in run]
    dx, dy = (sum(_VECTORS[name][axis] for name in names) for axis in (0, 1))
    vector = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
    degree = next(filter(None, map(_degree, run)), "")
    if cursor.kind() == "most" and not cursor.is_quality(1):
        degree = cursor.take().kind
    linked = cursor.kind() == "of" or (cursor.kind() in ("at", "from") and len(run) > 1)
    sideways = vector[0] != 0 and not degree
    takes = run[-1].kind == "relation" or (linked and sideways)
    if takes and cursor.kind(linked) == "it":
        cursor.at, of_it = cursor.at + linked + 1, True
    landmark = takes and not of_it and cursor.starts_landmark(linked)
    cursor.at += landmark and linked
    return Place(_terms(names, vector), _RELATION_AT.get(vector), degree, landmark, of_it)


def _terms(names: list[str], vector: tuple[int, int]) -> tuple[str, ...]:
    if vector == (0, 0):
        # Left and right do not add up to the middle.
        return tuple(_TERM_AT.get(_VECTORS[name], "middle") for name in names)
    term = _TERM_AT[vector]
    if f"far {term}" in names:
        term = f"far {term}"
    if "middle" in names and 0 in vector:
        return term, "medium width" if vector[0] == 0 else "medium height"
    return (term,)
