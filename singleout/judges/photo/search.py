"""Seeking a description in a photograph: the detector draws up a shortlist, which is examined."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from singleout.judges.photo import cues
from singleout.judges.photo.evidence import Evidence
from singleout.judges.photo.wording import Wording, wording_of
from singleout.vision.boxes import areas, grown, iou, iou_table, shared_area
from singleout.vision.models.everyday import Taxonomy
from singleout.vision.models.photograph import ObjectView, Photograph
from singleout.vision.models.proposals import AGREEING, SAME_BOX, Proposals, distinct
from singleout.vision.region import Box, Floats
from singleout.vision.scorecard import chance

# So many of the best boxes of each look are considered beside the listed objects.
PROPOSED = 24
# So many are examined, of those within these log odds of the best.
SHORTLIST, BEHIND = 6, 3.5
# After the first few, no more are if one has this chance, and the next is this far behind.
FIRST, SETTLED, OUT_OF_REACH = 2, 0.7, 1.0
# In a crowd, more are examined for as long as one of the last few has this chance.
FEW, IN_A_CROWD = 3, 0.3
# In log odds: what the right words on a box add to its promise, and lying in its whole.
WRITTEN, IN_THE_WHOLE = 2.0, 1.0
# A closer look is taken if nothing has this chance. It is for things with less than this share of
# the picture, whose log odds there are this much too high.
FOUND, SMALL, ENLARGED = 0.5, 0.005, 1.0
# Parts are sought in a crop of their whole, with this margin, if that has less of the picture.
WHOLE_MARGIN, SMALL_WHOLE = 0.1, 0.3
REMEMBERED = 256


@dataclass(frozen=True, eq=False)
class Search:
    """The candidates for one description. With none there is no `evidence`."""

    photograph: Photograph
    views: list[ObjectView]
    evidence: Evidence | None

    @cached_property
    def chances(self) -> dict[ObjectView, float]:
        if self.evidence is None:
            return {}
        log_odds = self.evidence.log_odds(self.photograph.models.calibration)
        return dict(zip(self.views, chance(log_odds).tolist(), strict=True))

    def chance_of(self, view: ObjectView) -> float:
        """A box that another description found has the chance of any that is much the same."""
        if view in self.chances or self.photograph.given or self.evidence is None:
            return self.chances.get(view, 0.0)
        is_same = iou(view.box, self.evidence.xyxy) >= SAME_BOX
        return float(np.max([*self.chances.values()], where=is_same, initial=0.0))


def search(
    photograph: Photograph,
    description: str,
    taxonomy: Taxonomy,
    among: frozenset[ObjectView] | None = None,
) -> Search:
    """If labels say that it is `among` some objects, no others are candidates."""
    known, key = photograph.searches, (description, taxonomy, among)
    found: Search | None = known.get(key)
    if found is None:
        if len(known) > REMEMBERED:
            known.clear()
        found = known[key] = _Seeker(photograph, wording_of(description), taxonomy, among).search()
    return found


@dataclass(frozen=True)
class _Seeker:
    photograph: Photograph
    wording: Wording
    taxonomy: Taxonomy
    among: frozenset[ObjectView] | None

    def search(self) -> Search:
        photograph, looks = self.photograph, [self._proposals(None)]
        if self._whole is not None and areas(self._whole) < SMALL_WHOLE * areas(photograph.frame):
            margin = round(WHOLE_MARGIN * np.sqrt(areas(self._whole)))
            looks.append(self._proposals(grown(self._whole, margin, photograph.image_rgb.shape)))
        found = self._among(looks)
        if photograph.is_large and max(found.chances.values(), default=0) < FOUND:
            found = self._among([*looks, self._small_things()])
        return found

    @cached_property
    def _whole(self) -> Box | None:
        """Where that is which the description names a part of."""
        if self.wording.whole is None or self.photograph.given:
            return None
        chances = search(self.photograph, self.wording.whole, self.taxonomy).chances
        return max(chances, key=chances.__getitem__).box if chances else None

    def _proposals(self, within: Box | None) -> Proposals:
        """With a column for the whole description, and one for its noun."""
        texts = self.wording.text, self.wording.noun or self.wording.text
        found = {text: self.photograph.propose(text, within) for text in {*texts}}
        log_odds = np.hstack([found[text].log_odds for text in texts])
        return Proposals(found[texts[0]].xyxy, log_odds - ENLARGED * (within is not None))

    def _small_things(self) -> Proposals:
        looks = list(map(self._proposals, self.photograph.tiles))
        xyxy = np.vstack([each.xyxy for each in looks])
        is_small = areas(xyxy) < SMALL * areas(self.photograph.frame)
        return Proposals(xyxy[is_small], np.vstack([each.log_odds for each in looks])[is_small])

    def _candidates(self, looks: list[Proposals]) -> list[ObjectView]:
        """The listed objects, and whatever else the looks propose. A part is never its whole."""
        photograph = self.photograph
        views = [view for view in photograph.listed if self.among is None or view in self.among]
        for look in () if photograph.given else looks:
            xyxy = look.xyxy[distinct(look.xyxy, look.log_odds.mean(axis=1), PROPOSED)]
            is_new = iou_table(xyxy, _boxes(views)).max(axis=1, initial=0) < SAME_BOX
            views += map(photograph.view, xyxy[is_new])
        if self._whole is None:
            return views
        return [view for view in views if iou(view.box, self._whole) < AGREEING]

    def _among(self, looks: list[Proposals]) -> Search:
        photograph, wording, views = self.photograph, self.wording, self._candidates(looks)
        if not views:
            return Search(photograph, [], None)
        xyxy = _boxes(views)
        scores = [look.on(xyxy, is_loose=photograph.given) for look in looks]
        detected, as_noun = np.max(scores, axis=0).T
        lead = cues.detected_lead(photograph, xyxy, as_noun, wording.noun, self.taxonomy)
        written = cues.written_on(photograph, xyxy, wording.written)
        in_whole = 0 if self._whole is None else shared_area(xyxy, self._whole) / areas(xyxy)
        promise = (detected + as_noun) / 2 + WRITTEN * written + IN_THE_WHOLE * in_whole
        glanced = {
            "detected": detected,
            "detected_noun": as_noun,
            "detected_lead": lead,
            "unwritten": bool(wording.written) * (1 - written),
            "in_whole": np.zeros(len(views)) + in_whole,
            "labelled": np.full(len(views), float(self.among is not None)),
        }
        # Of several boxes on one object only the best is worth examining, unless a user drew them.
        waiting = (
            np.argsort(-promise, kind="stable") if photograph.given else distinct(xyxy, promise)
        )
        likely = min(int(np.sum(promise[waiting] >= promise.max() - BEHIND)), SHORTLIST)
        count = min(likely, FIRST)
        while True:
            chosen = waiting[:count]
            seen = cues.examined([views[at] for at in chosen], wording, self.taxonomy)
            seen |= {name: each[chosen] for name, each in glanced.items()}
            found = Search(photograph, views, Evidence(xyxy, promise, chosen, seen))
            chances = [found.chances[views[at]] for at in chosen]
            if count < likely and not _is_settled(chances, promise[waiting[: count + 1]]):
                count += 1
            elif (
                count < len(waiting)
                and max(chances[SHORTLIST - FEW :][-FEW:], default=0) >= IN_A_CROWD
            ):
                count += FEW
            else:
                return found


def _is_settled(chances: list[float], promise: Floats) -> bool:
    """Whether the next candidate, whose `promise` is last, could hardly change the verdict."""
    is_found = max(chances) >= SETTLED and chances[-1] < IN_A_CROWD
    return is_found and bool(promise[0] - promise[-1] >= OUT_OF_REACH)


def _boxes(views: list[ObjectView]) -> Floats:
    return np.reshape([view.box for view in views], (-1, 4)).astype(float)
