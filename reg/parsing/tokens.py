"""From text to tokens. Words that cannot be checked in the scene become unknown ones."""

import re
from dataclasses import dataclass, field

from singleout.fuzzy.term import HEX_CODE
from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import CARDINALS, TYPE, Lexicon, Token, key, normal
from singleout.reg.parsing.spelling import correction

MAX_CHARACTERS = 1000

_HOUR = "|".join(["1[0-2]", "[1-9]", *CARDINALS[::-1]])
_PIECE = re.compile(
    rf"""(?<!\w)(?P<quote>["'`])(?P<caption>\S(?:.*?\S)??)(?P=quote)(?!\w)
    | \b(?P<hour>{_HOUR})(?:(?::[0-5]\d)?\W*o\W*clock|:[0-5]\d|\ ?[ap]m)\b
    | \#(?:[0-9a-f]{{6}}|[0-9a-f]{{3}})\b
    | [^\W_]+(?:'[^\W_]+)*
    | [^\s\-/_'"`*~\u2010-\u2015\x00-\x1f\u200b-\u200f\ufeff]""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019\u00ab\u00bb\u2026", '""\'\'"".')
_ORDINAL = re.compile(r"([1-9][0-9]{0,4})(?:st|nd|rd|th)")
_NUMBER = re.compile(r"[1-9][0-9]{0,4}")
_TO_CHECK = {"noun", "term", "relation", "caption", "same", "garment"}
_ONLY_FILLER = {"other", "only", "single", "color", "size", "side"}
_NEED_LAYOUT = {"between", "closest", "farthest", "row", "column", "ordinal", "last"}


@dataclass
class Tokens:
    """`needs` says what would make the unknown words checkable: "text", "detector" or "pixels"."""

    tokens: list[Token] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    needs: set[str] = field(default_factory=set)


def tokenize(text: str, lexicon: Lexicon, domain: Domain) -> Tokens:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the phrase has {len(text)} characters; the limit is {MAX_CHARACTERS}")
    pieces = list(_PIECE.finditer(text if text.isascii() else text.translate(_QUOTES)))
    words = [normal(piece[0]) if not piece.lastgroup else "" for piece in pieces]
    printed: dict[int, tuple[int, str]] = {}
    if domain.texts is not None:
        from singleout.reg.parsing.bare_captions import bare_captions

        printed = bare_captions(pieces, words, lexicon, domain)
    found, at = Tokens(), 0
    while at < len(pieces):
        if at in printed:
            end, tokens = printed[at][0], [Token("caption", printed[at][1])]
        else:
            end, token = _longest(words, at, lexicon)
            crossed = any(start in printed for start in range(at + 1, end))
            if crossed:
                end, token = at + 1, lexicon.find(words[at])
            tokens = [token] if token else _unlisted(pieces[at], words[at], lexicon, found)
        typed = pieces[at].string[pieces[at].start() : pieces[end - 1].end()]
        for token in tokens:
            if token.kind == "filler":
                previous = found.tokens[-1].kind if found.tokens else ""
                after = lexicon.find(words[end]) if end < len(words) else None
                if words[at] not in _ONLY_FILLER and _names_widget(token, previous, after, domain):
                    token = Token("caption", typed)
                elif token.value == "verb" and previous == "not":
                    found.tokens[-1] = found.tokens[-1]._replace(form="forbids")
            if token.kind != "filler":
                found.tokens.append(_checked(Token(*token[:3], typed), domain, found.needs))
        at = end
    return found


def _names_widget(filler: Token, previous: str, after: Token | None, domain: Domain) -> bool:
    """Whether a word that is usually filler is a caption, as in "the blue ok button"."""
    instructs = filler.value == "verb" and previous not in ("the", "a", "term")
    return after is not None and domain.is_role(after.value) and not instructs


def _longest(words: list[str], at: int, lexicon: Lexicon) -> tuple[int, Token | None]:
    for end in range(min(at + lexicon.longest.get(words[at], 1), len(words)), at + 1, -1):
        name = " ".join(words[at:end])
        if token := lexicon.entries.get(name) or (name[-1] == "s" and lexicon.find(name)):
            return end, token
    return at + 1, lexicon.find(words[at])


def _unlisted(piece: re.Match[str], word: str, lexicon: Lexicon, found: Tokens) -> list[Token]:
    """Tokens for what no lexicon can list: captions, hours, codes, numbers and typos."""
    if piece["caption"]:
        return [Token("caption", piece["caption"])]
    if hour := (piece["hour"] or "").lower():
        number = hour if hour.isdigit() else CARDINALS.index(hour) + 1
        return [lexicon.find(f"{number} oclock") or Token("unknown")]
    if HEX_CODE.fullmatch(word):
        return [Token("term", word)]
    if ordinal := _ORDINAL.fullmatch(word):
        return [Token("ordinal", ordinal[1])]
    if _NUMBER.fullmatch(word):
        return [Token("number", word)]
    if "'" not in piece[0] and (corrected := correction(word, lexicon)):
        found.corrections[piece[0]] = corrected
        whole = lexicon.find(corrected) or lexicon.find(key(corrected))
        return (
            [whole] if whole else [lexicon.find(w) or Token("unknown") for w in corrected.split()]
        )
    return [Token("unknown")]


def _checked(token: Token, domain: Domain, needs: set[str]) -> Token:
    kind, name = token.kind, token.value
    if kind in _NEED_LAYOUT and domain.layout is None:
        return token._replace(kind="unknown")
    if kind not in _TO_CHECK:
        return token
    if kind == "caption":
        checkable, need = domain.texts is not None, "text"
    elif kind == "garment":
        return token
    elif kind == "noun":
        checkable = domain.classes(name) is not None
        names = {name, *domain.vocabulary.broader.get(name, ())}
        need = "text" if domain.is_role(name) else "detector" if domain.fits else "pixels"
        need = "detector" if names & domain.vocabulary.nouns.keys() else need
    else:
        checkable, need = name in domain.links or domain.can_check(name), "pixels"
    if checkable:
        return token
    if stated := _as_stated(token, domain):
        return stated
    needs.add(need)
    return token._replace(kind="unchecked", form=kind)


def _as_stated(token: Token, domain: Domain) -> Token | None:
    """A noun or term as the value of a stated attribute, which perhaps no object has."""
    if token.kind not in ("noun", "term"):
        return None
    dimension = TYPE if token.kind == "noun" else domain.term(token.value).kind
    stated = {value: name for name, value in domain.attributes if normal(name) == dimension}
    if not stated or token.form:
        return None
    value = next((k for k in domain.vocabulary.kin(token.value) if k in stated), token.value)
    return Token("attribute", value, next(iter(stated.values())), token.text)
