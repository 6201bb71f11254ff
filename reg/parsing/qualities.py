"""Grammar rules for what an object is like: adjectives, their degrees, and clothes."""

from singleout.reg import expression as x
from singleout.reg.parsing.cursor import Cursor, Draft
from singleout.reg.parsing.lexicon import Token

DEGREES = ("more", "less", "most", "least")


def thing(cursor: Cursor, token: Token, draft: Draft) -> None:
    if token.text.lower().startswith("shape") and "shape" in cursor.domain.fits:
        draft.add(x.Noun("shape"))
    # "One" opens a phrase as a number and closes it as a noun.
    draft.headed |= bool(draft.parts) or not cursor.is_quality(0)


def quality(cursor: Cursor, token: Token, draft: Draft) -> None:
    degree = draft.degree or token.form
    if cursor.kind() == "most" and not cursor.is_quality(1):
        degree = cursor.take().kind
    if degree in DEGREES:
        graded(cursor, token.value, degree, draft)
        return
    part: x.Expression = x.Word(token.value)
    hedge = draft.hedge or ("ish" if token.form == "ish" else None)
    while cursor.is_color(-1) and cursor.is_color(0) and cursor.peek().form in ("", "ish"):
        part = x.Blend(part, x.Word(cursor.take().value))
        hedge = None if hedge == "ish" else hedge
    draft.add(x.Hedged(hedge, part) if hedge in cursor.domain.vocabulary.hedges and hedge else part)


def graded(cursor: Cursor, name: str, degree: str, draft: Draft) -> None:
    """A comparative with nothing to compare with is a superlative: "the darker one"."""
    sign = -1 if degree in ("less", "least") else 1
    comparative = degree in ("more", "less")
    between = ("term", "and", "hedge", "thing", "noun", "more", "less")
    if comparative and cursor.find("than", over=between) is not None:
        draft.compared.append((name, sign))
        draft.hedge = draft.degree = None
    elif comparative and draft.role in ("landmark", "companion") and draft.article != "the":
        draft.add(x.Compared(name, sign, None))
    else:
        rank, draft.rank = draft.rank or 1, None
        draft.add(x.Extreme(name, abs(rank), (sign < 0) != (rank < 0)))


def than(cursor: Cursor, token: Token, draft: Draft) -> None:
    """Give each waiting comparative its standard: "darker and smaller than the square"."""
    start, waiting, draft.compared = cursor.at, draft.compared, []
    if not waiting:
        cursor.unknown.append(token.text)
        return
    standard = cursor.phrase(cursor.draft("standard"))
    spoken = {token.kind for token in cursor.tokens[start : cursor.at]}
    for name, sign in waiting:
        if standard and spoken.intersection(("the", "a", "noun", "thing", "caption")):
            draft.add(x.Compared(name, sign, standard))
        elif "it" in spoken and draft.role == "companion":
            draft.add(x.Compared(name, sign, None))
        else:
            draft.add(x.Extreme(name, 1, sign < 0))


def same(cursor: Cursor, token: Token, draft: Draft) -> None:
    if draft.role in ("landmark", "companion"):
        draft.add(x.Compared(token.value, 0, None))
    elif cursor.starts_landmark():
        draft.add(x.Compared(token.value, 0, cursor.landmark()))
    else:
        cursor.unknown.append(token.text)


def garment(cursor: Cursor, token: Token, draft: Draft) -> None:
    """The colours just read are the garment's, and a garment implies a wearer."""
    said = 0
    while cursor.term_kind(-2 - said) in ("color", "tone") or cursor.kind(-2 - said) == "and":
        said += 1
    recent = {cursor.peek(-2 - back).value for back in range(said)}
    worn = [part for part in draft.parts if _is_made_of(part, recent)]
    draft.parts = [part for part in draft.parts if part not in worn]
    wear(cursor, worn, token, draft)
    named = any(isinstance(part, x.Noun) for part in draft.parts)
    if not named and "person" in cursor.domain.labels:
        draft.parts.append(x.Noun("person"))
    draft.headed = True


def wear(cursor: Cursor, colors: list[x.Expression], token: Token, draft: Draft) -> None:
    """Each hue of "red and white" is somewhere on the garment; "dark red" is one colour."""
    vocabulary = cursor.domain.vocabulary
    if not (colors and cursor.domain.palette):
        cursor.unknown.append(token.text)
        return
    hues = [part for part in colors if x.stage(part, vocabulary) == x.ABSOLUTE]
    tones = [part for part in colors if part not in hues]
    for each in [[hue, *tones] for hue in hues] or [tones]:
        draft.add(x.Wearing(x.conjoin(each, vocabulary), token.value or None))


def _is_made_of(part: x.Expression, names: set[str]) -> bool:
    """Whether the part is a plain quality, such as a blend, that uses only these terms."""
    return all(
        each.name in names
        if isinstance(each, x.Word | x.Extreme)
        else isinstance(each, x.Hedged | x.Blend | x.Or)
        for each in x.walk((part,))
    )
