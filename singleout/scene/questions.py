"""Putting phrases to one picture under some settings: what the commands and batches share."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from singleout.fuzzy import Vocabulary, load_vocabulary
from singleout.scene.answer import Answer
from singleout.scene.lazy import LazyScene
from singleout.scene.scene import Scene
from singleout.scene.score import Score
from singleout.scene.settings import Settings
from singleout.scene.targets import Place, boxes_of, locate, spelled, with_members
from singleout.scene.text import NEEDS_MODELS

if TYPE_CHECKING:
    from singleout.vision.detections import Detections

# Each description weighs every object, so the time for all of them grows with the square.
MAX_DESCRIBED = 1000


class Questions:
    """One picture, to which phrases are put under some `settings`.

    `detections` are the picture's own from `settings.coco`,
    and `vocabulary` is `settings.vocabulary` if the caller has it loaded already. `metric` holds
    this picture's `depth` and what goes with it, as `analyze` names them.
    """

    def __init__(
        self,
        image: Any,
        settings: Settings,
        *,
        detections: "Detections | None" = None,
        vocabulary: Vocabulary | None = None,
        **metric: Any,
    ) -> None:
        if settings.coco and detections is None:
            raise ValueError(f"{settings.coco} lists no image named {Path(image).name}")
        loaded = vocabulary or load_vocabulary(settings.vocabulary)
        self.settings = settings
        options = replace(settings.options(detections), vocabulary=loaded, **metric)
        self._lazy = LazyScene(image, options)

    @cached_property
    def scene(self) -> Scene:
        """The scene that the settings alone give, to which object numbers refer."""
        scene = self._lazy.scene
        scene.discourse.kinds(self.settings.avoid)  # refuses a mistyped one
        return scene

    @property
    def size(self) -> tuple[int, int]:
        """The picture's (width, height)."""
        assert self.scene.measurements is not None
        return self.scene.measurements.size

    def ask(self, phrase: str, target: Place | list[Place] | None = None) -> Answer:
        """`target` is a list for a group."""
        numbered, found = self.scene, self._lazy.resolve(phrase)
        answer = Answer(found, self.settings, notes=(found.hint,) if found.hint else ())
        if target is None:
            return answer
        renumbered = found.scene is not numbered
        indices = []
        for place in target if isinstance(target, list) else [target]:
            if isinstance(place, int) and renumbered:
                raise ValueError(
                    "this phrase changes how the objects are numbered; give the target as a point,"
                    " or take its number from describe with --text or --detect and add that here"
                )
            index = locate(found, place, scale=self.settings.scale)
            if index is None:
                return _without_target(answer, place)
            indices += sorted(with_members(found, index, boxes_of(place, self.settings.scale)))
        score = Score(
            found, found.scene.target_of(indices), self.settings.measure, self.settings.avoid
        )
        return replace(answer, score=score)

    def describe_all(self) -> dict[int, Answer]:
        """Each object's description, but on a screen only each control's."""
        if (count := len(listed := self.scene.listed)) > MAX_DESCRIBED:
            raise ValueError(
                f"the picture has {count:,} objects, and at most {MAX_DESCRIBED:,} are described at"
                " once; choose some with --roi, or one with describe --target or --at"
            )
        answers = {index: self.describe(index) for index in listed}
        if self._lazy.lacks_models:
            failing = {at: each for at, each in answers.items() if not each.passes()}
            answers |= {at: replace(e, notes=(NEEDS_MODELS,)) for at, e in failing.items()}
        return answers

    @property
    def advice(self) -> str | None:
        """What would help where little or nothing is found."""
        return NEEDS_MODELS if self._lazy.lacks_models else None

    def describe(self, index: int | list[int]) -> Answer:
        """The answer to the best phrase for an object; with `settings.cvd`, best for everyone."""
        settings = self.settings
        best = self.scene.describe(index, avoid=settings.avoid, measure=settings.measure).score
        answer = Answer(best.resolution, settings, best)
        if answer.findings:
            avoid = (*settings.avoid, "color")
            if safer := self.scene.describe(index, avoid=avoid, measure=settings.measure).score:
                return Answer(safer.resolution, settings, safer)
        return answer


def _without_target(answer: Answer, place: Place) -> Answer:
    assert not isinstance(place, int)
    found, missing = answer.resolution, f"no object was found at {spelled(place)}"
    # A box is the target whatever is found in it. A point beside everything is more likely a slip.
    is_lost = len(place) == 2 and not found.scene.measured.sought
    if is_lost and found.candidates and not found.unknown_words:
        raise ValueError(f"{missing}; singleout describe lists the objects")
    return replace(answer, target_missing=True, notes=(*answer.notes, missing))


def listed(image: str | PathLike[str], coco: "Mapping[str, Detections]") -> "Detections | None":
    """The detections whose `file_name` is the longest ending of the image's path."""
    parts = Path(image).absolute().parts
    endings = (Path(*parts[start:]).as_posix() for start in range(len(parts)))
    return next((coco[ending] for ending in endings if ending in coco), None)
