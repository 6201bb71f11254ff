"""The judge of photographs: any description, sought and examined by the pretrained models."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from singleout.judges.labels import labels_of
from singleout.judges.photo.search import Search, search
from singleout.judges.photo.wording import wording_of
from singleout.judges.scene import Judged
from singleout.vision.boxes import areas, shared_area
from singleout.vision.models.everyday import everyday
from singleout.vision.models.photograph import ObjectView
from singleout.vision.region import Floats

__all__ = ["judge_photo", "searches", "views_of"]

# A box holds what lies this far in it. From the first number of objects to the second, its own
# chance of being a thing falls to this share.
HELD, HOLDING, HOLDER = 0.8, (1.0, 2.5), 0.1


def judge_photo(scene: Judged, description: str) -> Floats | None:
    if description in everyday().vague:
        return _being_things(scene)
    found = {each.photograph: each for each in searches(scene, description)}
    return np.array([found[view.photograph].chance_of(view) for view in views_of(scene)])


def searches(scene: Judged, description: str) -> list[Search]:
    """One for each photograph that the objects were seen in: in video there may be several."""
    photographs = dict.fromkeys(view.photograph for view in views_of(scene))
    among = _allowed_by_labels(scene, description)
    return [search(each, description, scene.vocabulary, among) for each in photographs]


def views_of(scene: Judged) -> Sequence[ObjectView]:
    return cast(Sequence[ObjectView], scene.measured.features)


def _allowed_by_labels(scene: Judged, description: str) -> frozenset[ObjectView] | None:
    """Only a person may be "a baby in blue". A user's labels overrule the models."""
    measured, name = scene.measured, wording_of(description).name
    if measured.sought or not measured.labels or name is None:
        return None
    known = labels_of(frozenset(filter(None, measured.labels)), scene.vocabulary)
    words = name.partition(" of ")[0].split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    if not (allowing := next(filter(None, map(known.allowing, endings)), None)):
        return None
    labelled = zip(views_of(scene), measured.labels, strict=True)
    return frozenset(view for view, label in labelled if label in allowing)


def _being_things(scene: Judged) -> Floats:
    """A surface or a heap that holds several objects is not itself one."""
    chances = np.array([view.photograph.listed.get(view, 0.0) for view in views_of(scene)])
    if not scene.measured.sought:
        return chances
    xyxy = scene.measured.xyxy
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy) - np.eye(len(xyxy))
    return np.asarray(chances * np.interp((inside > HELD) @ chances, HOLDING, (1, HOLDER)))
