"""How a screen's parts belong together: which make one element, and what holds each."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import accumulate

import numpy as np
from scipy.special import expit, softmax

from singleout.vision.boxes import overlap_sides
from singleout.vision.networks import session
from singleout.vision.region import Floats, Image, Ints, Mask
from singleout.vision.roles import STATES
from singleout.vision.screen.graph import graph_of
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.parts import KINDS, Parts

# A part is in one container at most of each family, the smallest.
FAMILIES = (
    ("row",),
    ("table", "toolbar", "legend", "breadcrumb"),
    ("card", "banner"),
    ("dialog", "sidebar", "header", "footer"),
)
# What the network tells of each part: whether it is in play, its element's role and states, and
# which of each family holds it, if any. Of each neighbour, it tells whether that shares its
# element, and its container of each family.
WIDTHS = [1, len(OWNERS), len(STATES), *(1 + len(family) for family in FAMILIES)]
# To leave a real thing out does more harm than to list a false one. So a part is left out only
# below the first chance of being in play, or below the second if it was also faintly seen.
LEAST_IN_PLAY, FAINTLY_SEEN = (0.03, 0.4), 0.7
# Beside a dialog it needs this chance.
BESIDE_DIALOG = 0.5
# To make one element of two does more harm than the reverse. So these log odds are charged for
# joining any two parts, two texts on a line, and two of which one is a control's caption.
JOINING_COSTS = 0.5, 1.5, 3.0
FEWEST_HELD = 2
# Pages disagree on what a card is, so this chance is enough for one that proves to have a border.
MAY_BE_CARD = 0.05


@dataclass(frozen=True)
class Layout:
    """`elements` has each one's parts, and `in_play`, `roles` and `states` its chances.

    `containers` has each one's role, chance and elements.
    """

    elements: list[Ints]
    in_play: Floats
    roles: Floats
    states: Floats
    containers: list[tuple[str, float, Ints]]


def lay_out(image_rgb: Image, parts: Parts) -> Layout:
    """There is at least one part."""
    graph = graph_of(image_rgb, parts)
    nodes, edges = session(__package__, "layout").run(None, graph._asdict())
    is_text, xyxy = parts.kinds.argmax(axis=1) == KINDS.index("text"), parts.xyxy
    are_level = overlap_sides(xyxy[:, None], xyxy[graph.neighbours])[..., 1] > 0
    is_caption = is_text & (nodes[:, 1 : 1 + len(OWNERS)].argmax(axis=1) != OWNERS.index("text"))
    on_one_line = are_level & is_text[:, None] & is_text[graph.neighbours]
    edges[..., 0] -= np.take(JOINING_COSTS, on_one_line * (1 + is_caption[:, None]))
    return _layout(nodes, edges, graph.neighbours, _is_kept(nodes, parts))


def _is_kept(nodes: Floats, parts: Parts) -> Mask:
    """Only a dialog puts most of a screen out of play."""
    in_play, is_clear = expit(nodes[:, 0]), parts.kinds.sum(axis=1) > FAINTLY_SEEN
    is_kept = in_play >= np.where(is_clear, *LEAST_IN_PLAY)
    scopes = softmax(nodes[:, -WIDTHS[-1] :], axis=1)
    in_dialog = is_kept & (scopes[:, 1 + FAMILIES[-1].index("dialog")] > 0.5)
    if np.count_nonzero(in_dialog & is_clear) >= FEWEST_HELD:
        return np.asarray(is_kept & (in_play >= np.where(in_dialog, 0, BESIDE_DIALOG)))
    return np.asarray(is_kept | is_clear & (2 * is_kept[is_clear].sum() < is_clear.sum()))


def _layout(nodes: Floats, edges: Floats, neighbours: Ints, is_kept: Mask) -> Layout:
    """What the network's log odds come to."""
    pairs = np.stack(np.broadcast_arrays(np.arange(len(nodes))[:, None], neighbours), axis=2)
    pairs, edges = pairs.reshape(-1, 2), edges.reshape(-1, edges.shape[2])
    elements = _clusters(is_kept, pairs, edges[:, 0])
    numbers, means = np.full(len(nodes), -1), np.zeros((len(elements), nodes.shape[1]))
    for number, members in enumerate(elements):
        numbers[members], means[number] = number, nodes[members].mean(axis=0)
    in_play = expit(np.array([nodes[members, 0].max() for members in elements], float))
    _, roles, states, *families = np.split(means, list(accumulate(WIDTHS[:-1])), axis=1)
    is_linked = is_kept[pairs].all(axis=1)
    links, containers = numbers[pairs[is_linked]], []
    for at, (names, scores) in enumerate(zip(FAMILIES, families, strict=True), 1):
        held = 1 - softmax(scores, axis=1)[:, 0]
        is_held, log_odds = held > 0.5, edges[is_linked, at]
        if "card" in names:  # Whatever shares a card with what may be in one may be in it too.
            is_held = held > MAY_BE_CARD
            is_held[links[is_held[links[:, 0]] & (log_odds > 0), 1]] = True
        for members in _clusters(is_held, links, log_odds):
            name = names[scores[members, 1:].sum(axis=0).argmax()]
            if len(members) >= FEWEST_HELD or (name == "banner" and held[members].mean() > 0.5):
                containers.append((name, float(held[members].mean()), members))
    return Layout(elements, in_play, softmax(roles, axis=1), expit(states), containers)


def _clusters(is_member: Mask, pairs: Ints, log_odds: Floats) -> list[Ints]:
    """Join the two groups with the most evidence between them, for as long as it is in favour.

    This is greedy additive edge contraction (Keuper et al., 2015).

    >>> _clusters(np.ones(3, bool), np.array([[0, 1], [1, 2], [0, 2]]), np.array([3, 1, -2]))
    [array([0, 1]), array([2])]
    """
    is_edge = is_member[pairs].all(axis=1) & (pairs[:, 0] != pairs[:, 1])
    links: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (one, other), odds in zip(pairs[is_edge].tolist(), log_odds[is_edge].tolist(), strict=True):
        links[one][other] += odds
        links[other][one] += odds
    groups = {each: [each] for each in np.flatnonzero(is_member).tolist()}
    queue = [(-odds, a, b) for a in links for b, odds in links[a].items() if odds > 0 and a < b]
    heapify(queue)
    while queue:
        cost, one, other = heappop(queue)
        if one not in groups or other not in groups or links[one][other] != -cost:
            continue
        if len(links[one]) < len(links[other]):
            one, other = other, one
        groups[one] += groups.pop(other)
        del links[one][other], links[other][one]
        for third, odds in links.pop(other).items():
            del links[third][other]
            links[one][third] = links[third][one] = links[one][third] + odds
            if links[one][third] > 0:
                heappush(queue, (-links[one][third], one, third))
    return [np.sort(members) for members in groups.values()]
