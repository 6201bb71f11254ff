"""What one step of training sees: a screen, as some finder gives it, and its phrases."""

import numpy as np
from generated import CONTROLS, Writer, key, stems
from made_up import (
    act_screen,
    board_screen,
    chart_screen,
    month_screen,
    offer_screen,
    plain_screen,
    sheet_screen,
)
from screens import slipped, whole_view, without

from singleout.fuzzy import load_vocabulary
from singleout.judges.screen.elements import elements_of
from singleout.judges.screen.inputs import Page
from singleout.judges.spelling import words_of
from singleout.vision.detections import measure_detections

VOCABULARY = load_vocabulary()
WRITTEN, GENERATED = 28, 8  # phrases in a step
PLAIN_SHARE, CHART_SHARE, TYPO_SHARE = 0.1, 0.03, 0.06
MADE_UP_SHARES = {
    act_screen: 0.13,
    board_screen: 0.03,
    offer_screen: 0.025,
    sheet_screen: 0.015,
    month_screen: 0.015,
}
# So many screens are cut down to a few things, where the best of a bad lot is still no fit.
SPARSE_SHARE = 0.12


def example(screen, view, instructions):
    """The page, the phrases, and each one's targets, as the elements that stand for each."""
    size = np.max(view.detections.boxes, axis=0)[2:] + 1
    measured = measure_detections(None, boxes=view.detections, size=size)
    page = Page(elements_of(measured, VOCABULARY))
    rows = np.searchsorted(page.elements.indices, measured.wholes)
    targets = []
    for text, meant in instructions:
        groups = filter(None, (standing(screen, view, text, at) for at in meant))
        targets.append([sorted({*rows[each].tolist()}) for each in groups])
    return page, [text for text, _ in instructions], targets


def standing(screen, view, text, at):
    """ "The Desk row" is the row or, where that was not found, its title."""
    things, own = screen.elements, view.standing_for[at]
    holder = things[at].parent if things[at].role == "text" else at
    if holder is None or things[holder].role not in ("row", "card"):
        return own
    titles = [
        index
        for index, each in enumerate(things)
        if each.parent == holder and each.text and key(each.text + things[holder].role) in key(text)
    ]
    if holder != at and at not in titles:
        return own
    return view.standing_for[holder] or [each for i in titles for each in view.standing_for[i]]


def sparse(screen, view, said, chance):
    """All but a few objects, and the instructions that share words with those but need no more."""
    found = view.detections
    captioned = [at for at, texts in enumerate(found.texts) if texts[0]]
    kept = chance.sample(captioned, min(len(captioned), chance.choice([1, 2, 3, 6])))
    shown = set().union(*(stems(found.texts[at][0]) for at in kept))

    def is_clear(text, meant):
        stays = [at for each in meant for at in view.standing_for[each] if at in kept]
        is_whole = all(stems(found.texts[at][0]) >= stems(text) & written for at in stays)
        return is_whole and (not meant or stays or stems(text) & shown)

    written = set().union(*(stems(each.text) for each in screen.elements))
    return {*range(len(found.boxes))} - {*kept}, [each for each in said if is_clear(*each)]


def drawn(screens, captions, misreader, chance):
    """One screen, as some finder gives it, with some of its things gone."""
    [screen] = chance.choices(screens, [len(each.instructions) for each in screens])
    captions[:12] = chance.sample(captions, 12)
    if chance.random() < PLAIN_SHARE:
        screen = plain_screen(captions, chance)
        said = Writer(screen, captions, chance).write(20)
    elif chance.random() < sum(MADE_UP_SHARES.values()):
        [make] = chance.choices([*MADE_UP_SHARES], [*MADE_UP_SHARES.values()])
        screen = make(captions, chance)
        said = screen.instructions
    elif chance.random() < CHART_SHARE:
        screen = chart_screen(screen, captions, chance)
        said = screen.instructions
    else:
        said = chance.sample(screen.instructions, min(WRITTEN, len(screen.instructions)))
        said = [(slipped(t, chance) if chance.random() < TYPO_SHARE else t, m) for t, m in said]
        said += Writer(screen, captions, chance).write(GENERATED)
    roll = chance.random()
    if screen.pixels and roll < 0.7:
        view = screen.pixels
    else:
        view = whole_view(screen) if roll > 0.85 else misreader.view(screen, chance)
    # With its target gone, an instruction is a near miss in its writer's own words.
    meant = [at for _, each in said for at in each[:1] if screen.elements[at].role in CONTROLS]
    gone = {each for at in meant if chance.random() < 0.06 for each in view.standing_for[at]}
    if not screen.is_made_up and chance.random() < SPARSE_SHARE:
        gone, said = sparse(screen, view, said, chance)
    if len(gone) < len(view.detections.boxes):
        view = without(view, gone)
    said = [(text, meant) for text, meant in said if 0 < len(words_of(text)) <= 24]
    return example(screen, view, said) if said and len(view.detections.boxes) else None
