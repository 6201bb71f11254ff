"""Degrees of the words for a screen: roles, captions, icons, rows, and what belongs to what."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.pairs import Pairs
from singleout.reg.meaning.reading import Reading
from singleout.reg.meaning.relations import ABREAST
from singleout.reg.verdict import GOOD_FIT

# What is left of a degree when something of a better kind fits too: too little to be a rival.
OUTRANKED = 0.3
# A role outranks only by this much, or by more than half: 0.6 beside 0.4 is noise.
CLEAR_LEAD = 0.35
# How well a role fits a widget that only passes for it.
PASSES = 0.6
HELD = 0.8  # the share of a box that lies in its container
# Rows of one table start and end within this share of their width of each other.
SAME_TABLE = 0.1
# The roles whose labels people shorten: "the email field" for "Email address".
LABELLED = ("field", "text area", "checkbox", "radio", "switch", "slider", "dropdown")
MARKS = ("bar", "slice", "point", "pin")
CONTROLS = ("checkbox", "radio", "switch", "dropdown", "button", "link", "tab", "menu item")
TOGGLES = ("checkbox", "radio", "switch")
ENTRIES = ("field", "text area", "dropdown")
PRESSED = tuple(dict.fromkeys((*CONTROLS, *LABELLED, *MARKS, "icon")))
# The roles that go by what is written anywhere in them.
HOLDERS = ("row", "card", "banner", "dialog", "table")
# What is within this ratio of the nearest thing's distance is as near.
AS_NEAR = 1.25


def roles_in(phrase: x.Phrase, domain: Domain) -> set[str]:
    """The roles and shapes that the phrase's nouns may stand for."""
    nouns = (part.name for part in phrase if isinstance(part, x.Noun))
    return {role for noun in nouns for role in domain.graded_classes(noun)}


def role_degrees(noun: x.Noun, domain: Domain) -> Degrees:
    """A word for several roles or shapes, such as "box", fits any of them."""
    names = domain.graded_classes(noun.name)
    degrees = any_role(names, domain)
    if "bar" in names and any_role(["bar"], domain).max(initial=0) >= GOOD_FIT:
        degrees = any_role(["bar"], domain)  # beside a chart's bars, a rectangle is no bar
    is_uncharted = any_role(MARKS, domain).max(initial=0) < GOOD_FIT
    if is_uncharted and degrees.max(initial=0) < GOOD_FIT and {*names} & {"slice", "point"}:
        degrees = any_role(["shape"], domain)  # a chart that was not told for one is its shapes
    if "header" in names and "heading" in domain.columns:  # a table's is one too
        degrees = np.maximum(degrees, any_role(["row"], domain) * domain.columns["heading"])
    if noun.loosely:
        others = [other for name in names for other in domain.vocabulary.passes_for.get(name, ())]
        degrees = np.maximum(degrees, PASSES * (any_role(others, domain) >= GOOD_FIT))
    return _wholes_first(degrees, domain)


def preference(part: x.Prefer, within: Reading) -> Degrees:
    """Lower whatever lacks the roles, if something that has one fits the phrase so far.

    If nothing does, only a widget's parts are lowered.
    """
    suited = any_role(part.roles, within.domain)
    best = suited.max(initial=0, where=within.degrees >= GOOD_FIT)
    if best < GOOD_FIT:
        return _wholes_first(np.ones(len(suited)), within.domain, within.degrees >= GOOD_FIT)
    return np.where(suited >= min(GOOD_FIT, best - CLEAR_LEAD), 1.0, OUTRANKED * GOOD_FIT)


def caption_degrees(caption: x.Caption, within: Reading) -> Degrees:
    """How well each object goes by these words: as written on it, or else as its icon's name."""
    domain, eligible = within.domain, within.degrees >= GOOD_FIT
    roles = roles_in(within.phrase, domain)
    if roles and roles <= {*HOLDERS}:
        return _holding(_written(caption.text, domain, None, loosely=True), eligible, domain)
    # What only passes for the role does not hide a looser match that has it.
    surely = within.degrees > PASSES
    rivals = surely if roles and surely.any() else eligible
    degrees = _written(caption.text, domain, rivals, loosely=not roles.isdisjoint(LABELLED))
    if caption.may_be_icon:
        drawn = with_wholes(domain.drawn_as(caption.text), domain)
        if "icon" in roles and (drawn[eligible] >= GOOD_FIT).any():
            degrees = np.maximum(drawn, OUTRANKED * degrees)
        else:
            is_written = (degrees[eligible] >= GOOD_FIT).any()
            degrees = np.maximum(degrees, drawn * (OUTRANKED if is_written else 1))
    if not roles:  # a panel goes by its title only when it is called a panel
        is_panel = any_role(PRESSED, domain) < GOOD_FIT
        is_panel &= ~np.array(domain.texts, bool) & domain.is_screen
        degrees = np.where(is_panel, 0.0, degrees)
    if not (roles or caption.of_control):
        degrees = _labels_first(degrees, domain)
    return _wholes_first(degrees, domain, eligible)


def belonging(pairs: Pairs, within: Reading, *, nearest: bool) -> Degrees:
    """What goes with a landmark: it is it, or in it, or shares its row or card, or is in line."""
    domain, eligible = within.domain, within.degrees[:, None] >= GOOD_FIT
    landmarks = pairs.landmarks[0]
    is_itself = (pairs.objects == pairs.landmarks) & (
        any_role(["text"], domain)[landmarks] < GOOD_FIT
    )
    if not nearest and (is_itself & eligible).any():  # "the bar for May" is the one so named
        return np.asarray((is_itself * pairs.fitting).max(axis=1))
    ways = [] if nearest else [(pairs.inside >= HELD) & (pairs.objects != pairs.landmarks)]
    rows, cards = (held_by(any_role([r], domain) >= GOOD_FIT, domain)[1] for r in ("row", "card"))
    ways += [held @ held[landmarks].T for held in (rows, cards)]
    in_row = rows[landmarks].any(axis=1)
    ways += [pairs.same_row >= ABREAST, (pairs.same_column >= ABREAST) & ~in_row]
    goes, settled = np.zeros(pairs.fit.shape, bool), np.zeros(len(landmarks), bool)
    for at, way in enumerate(ways):
        found = way & eligible & ~settled
        if nearest:
            found &= pairs.objects != pairs.landmarks
        if nearest or at >= len(ways) - 2:  # a line runs on through other parts of the screen
            gaps = np.where(found, pairs.distance, np.inf)
            found &= gaps <= gaps.min(axis=0) * AS_NEAR
        goes, settled = goes | found, settled | found.any(axis=0)
    return np.asarray((goes * pairs.fitting).max(axis=1))


def is_by_label(relation: x.Relation, pairs: Pairs, within: Reading) -> bool:
    """Whether the landmark is a label, which names the next widget along and not all that follow.

    Toggles have labels of their own, so any other words above them are the heading of them all.
    """
    domain = within.domain
    is_written = any(isinstance(each, x.Caption) for each in relation.landmark)
    if not (is_written and "direction" in domain.term(relation.name).columns):
        return False
    roles = roles_in(within.phrase, domain)
    if relation.name == "below" and roles and roles <= {*TOGGLES}:
        named = pairs.landmarks[pairs.fitting >= GOOD_FIT]
        return bool((any_role(TOGGLES, domain)[named] >= GOOD_FIT).any())
    return True


def row_degrees(line: x.Line, within: Reading) -> Degrees | None:
    """Being in that row of a table or list, not counting its heading; None if there is no such."""
    domain = within.domain
    assert domain.layout is not None
    is_row = any_role(["row"], domain) >= GOOD_FIT
    if line.name not in ("top", "bottom") or not line.rank or not is_row.any():
        return None
    rows, held = held_by(is_row & (domain.columns["heading"] < GOOD_FIT), domain)
    boxes, wanted = domain.layout.xyxy[rows], np.zeros(len(rows), bool)
    for at, (x0, y0, x1, _) in enumerate(boxes.tolist()):
        same = np.abs(boxes[:, [0, 2]] - (x0, x1)).max(axis=1) <= SAME_TABLE * (x1 - x0)
        before = boxes[:, 1] < y0 if line.name == "top" else boxes[:, 1] > y0
        wanted[at] = np.count_nonzero(same & before) + 1 == line.rank
    inside = held[:, wanted].any(axis=1)
    return inside.astype(float) if (inside & (within.degrees >= GOOD_FIT)).any() else None


def any_role(names: Iterable[str], domain: Domain) -> Degrees:
    fits = [domain.fits[name] for name in names if name in domain.fits]
    return np.asarray(np.max([np.zeros(domain.count), *fits], axis=0))


def _written(
    text: str, domain: Domain, eligible: NDArray[np.bool_] | None, *, loosely: bool
) -> Degrees:
    from singleout.reg.parsing import captions  # rapidfuzz is slow to import

    owners, texts = domain.writings
    fitting = None if eligible is None else _with_parts(eligible, domain)[owners]
    degrees = np.zeros(domain.count)
    np.maximum.at(degrees, owners, captions.caption_degrees(text, texts, fitting, loosely=loosely))
    return with_wholes(degrees, domain)


def _wholes(domain: Domain) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The objects that are only parts of widgets, and those widgets."""
    wholes = domain.columns.get("part_of", np.zeros(0)).astype(np.intp)
    parts = np.flatnonzero(wholes >= 0)
    return parts, wholes[parts]


def with_wholes(degrees: Degrees, domain: Domain) -> Degrees:
    """A widget answers to whatever its parts do."""
    parts, wholes = _wholes(domain)
    lifted = degrees.copy()
    np.maximum.at(lifted, wholes, degrees[parts])
    return lifted


def with_toggles(degrees: Degrees, domain: Domain) -> Degrees:
    """The same, but only for the controls that stand beside their labels."""
    return np.where(any_role(TOGGLES, domain) >= GOOD_FIT, with_wholes(degrees, domain), degrees)


def _with_parts(marked: NDArray[np.bool_], domain: Domain) -> NDArray[np.bool_]:
    parts, wholes = _wholes(domain)
    spread = marked.copy()
    spread[parts] |= marked[wholes]
    return spread


def _wholes_first(
    degrees: Degrees, domain: Domain, eligible: NDArray[np.bool_] | None = None
) -> Degrees:
    """A part is no rival to its own widget, where that fits too."""
    parts, wholes = _wholes(domain)
    fits = degrees[wholes] >= GOOD_FIT
    if eligible is not None:
        fits &= eligible[wholes]
    lowered = degrees.copy()
    lowered[parts[fits]] *= OUTRANKED * GOOD_FIT
    return lowered


def _labels_first(degrees: Degrees, domain: Domain) -> Degrees:
    """Words alone, with no role and no verb such as "tick", mean the label beside a control."""
    assert domain.layout is not None
    (parts, wholes), boxes = _wholes(domain), domain.layout.xyxy
    middles = (boxes[parts, :2] + boxes[parts, 2:]) / 2
    beside = ((middles < boxes[wholes, :2]) | (middles > boxes[wholes, 2:])).any(axis=1)
    lowered = degrees.copy()
    lowered[wholes[beside & (degrees[parts] >= GOOD_FIT)]] *= OUTRANKED * GOOD_FIT
    return lowered


def held_by(
    holders: NDArray[np.bool_], domain: Domain
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The holders' numbers, and for each object the smallest of them that it lies in."""
    if not holders.any():
        return np.zeros(0, np.intp), np.zeros((domain.count, 0), bool)
    pairs = Pairs(domain, holders.astype(float), every=True)
    sizes = np.where(pairs.inside >= HELD, domain.columns["size"][pairs.landmarks], np.inf)
    return pairs.landmarks[0], np.isfinite(sizes) & (sizes == sizes.min(axis=1, keepdims=True))


def _holding(written: Degrees, holders: NDArray[np.bool_], domain: Domain) -> Degrees:
    numbers, held = held_by(holders, domain)
    degrees = np.zeros(domain.count)
    degrees[numbers] = (held * written[:, None]).max(axis=0, initial=0)
    return degrees
