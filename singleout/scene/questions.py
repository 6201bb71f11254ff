"""Putting phrases to one picture under some settings: what the commands and batches share."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from singleout.fuzzy import Vocabulary, load_vocabulary
from singleout.scene.analysis import analyze, from_boxes
from singleout.scene.results import Resolution, Score
from singleout.scene.scene import Scene
from singleout.scene.screens import resolve_as_needed
from singleout.scene.settings import Settings
from singleout.scene.targets import Target, locate, spelled

if TYPE_CHECKING:
    from singleout.accessibility import Finding
    from singleout.vision.detections import Detections

# Each description weighs every object, so the time for all of them grows with the square.
MAX_DESCRIBED = 1000


@dataclass(frozen=True)
class Answer:
    """What became of a phrase. `score` is None without a target, or if that was not found.

    `findings` are failures under a colour-vision deficiency; `advice` is WCAG's, and fails nothing.
    """

    resolution: Resolution
    settings: Settings
    score: Score | None = None
    target_missing: bool = False
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        if self.target_missing and self.resolution:
            return "wrong_object"
        return self.resolution.verdict if self.score is None else self.score.verdict

    def passes(self, expect: str = "unique") -> bool:
        return self.verdict == expect and not self.findings

    @cached_property
    def findings(self) -> "list[Finding]":
        if not self.settings.cvd or self.verdict != "unique":
            return []
        from singleout.accessibility import color_vision

        return color_vision(self.resolution.scene, self.resolution.phrase)

    @cached_property
    def advice(self) -> "list[Finding]":
        if not self.settings.cvd or self.verdict != "unique":
            return []
        from singleout.accessibility import wcag

        return wcag(self.resolution.scene, self.resolution.phrase)

    @cached_property
    def suggestion(self) -> str | None:
        """What to say instead: for the target or, if none was given, the likeliest candidate."""
        if self.findings:
            return self.findings[0].suggestion
        if self.score is not None:
            return self.score.suggestion
        if self.verdict != "ambiguous" or self.target_missing:
            return None
        return Score(
            self.resolution, self.resolution.ranking[0], avoid=self.settings.avoid
        ).suggestion


class Inquiry:
    """One picture, analysed when first asked about and then kept.

    With `settings.detect`, the detector looks once for the nouns of all the `phrases`.
    `detections` are the picture's own from `settings.coco`, and `vocabulary` is
    `settings.vocabulary` if the caller has it loaded already.
    """

    def __init__(
        self,
        image: Any,
        settings: Settings,
        *,
        phrases: Iterable[str] = (),
        detections: "Detections | None" = None,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        if settings.coco and detections is None:
            raise ValueError(f"{settings.coco} lists no image named {Path(image).name}")
        self._vocabulary = vocabulary or load_vocabulary(settings.vocabulary)
        if settings.avoid:  # refuse a mistyped kind even if no phrase comes to be made
            self._lone.describe(0, avoid=settings.avoid)
        self.settings = settings
        self._image, self._detections = image, detections
        self._nouns = list(settings.nouns)
        self._scenes: dict[bool, Scene | ValueError | OSError] = {}
        if settings.detect:
            from singleout.scene.nouns import nouns_in

            for phrase in phrases:
                with suppress(ValueError):  # `ask` refuses that phrase alone
                    self._nouns += nouns_in(phrase, self._lone.discourse)

    @property
    def scene(self) -> Scene:
        """The scene that the settings alone give, to which object numbers refer."""
        return self._scene(text=bool(self.settings.text))

    def ask(self, phrase: str, target: Target | None = None) -> Answer:
        found = self._resolve(phrase)
        answer = Answer(found, self.settings, notes=(found.hint,) if found.hint else ())
        if target is None:
            return answer
        if isinstance(target, int):
            self._check_numbering(found)
            target = found.scene.score(phrase, target).target  # refuses a number out of range
        index = locate(found, target, scale=self.settings.scale)
        if index is not None:
            score = Score(found, index, self.settings.measure, self.settings.avoid)
            return replace(answer, score=score)
        assert not isinstance(target, int)
        missing = f"no object was found at {spelled(target)}"
        # A detector finds only what it was asked for, so the target is simply something else.
        if found.verdict in ("unique", "ambiguous") and not self._nouns:
            raise ValueError(f"{missing}; singleout describe lists the objects")
        return replace(answer, target_missing=True, notes=(*answer.notes, missing))

    def describe_all(self) -> list[Answer]:
        if (count := len(self.scene.objects)) > MAX_DESCRIBED:
            raise ValueError(
                f"the picture has {count:,} objects, and at most {MAX_DESCRIBED:,} are described at"
                " once; choose some with --roi, or one with describe --target or --at"
            )
        return [self.describe(index) for index in range(count)]

    def describe(self, index: int) -> Answer:
        """The answer to the best phrase for an object; with `settings.cvd`, best for everyone."""
        settings = self.settings
        best = self.scene.describe(index, avoid=settings.avoid, measure=settings.measure).score
        answer = Answer(best.resolution, settings, best)
        if answer.findings:
            avoid = (*settings.avoid, "color")
            if safer := self.scene.describe(index, avoid=avoid, measure=settings.measure).score:
                return Answer(safer.resolution, settings, safer)
        return answer

    @cached_property
    def _lone(self) -> Scene:
        """A scene to try words on, with no picture to analyse."""
        return from_boxes([(0, 0, 1, 1)], size=(1, 1), vocabulary=self._vocabulary)

    def _resolve(self, phrase: str) -> Resolution:
        settings = self.settings
        if settings.text is not None or settings.uses_detector or settings.coco:
            return self.scene.resolve(phrase)
        return resolve_as_needed(phrase, self._scene, vocabulary=self._vocabulary)

    def _check_numbering(self, found: Resolution) -> None:
        """Refuse an object's number where the phrase has changed which objects there are."""
        measured = found.scene.measurements
        if measured is not None and measured.texts is not None and not self.settings.text:
            option = "--text"
        elif not {*self._nouns} <= {*self.settings.nouns}:
            option = "--nouns"
        else:
            return
        raise ValueError(
            f"this phrase changes how the objects are numbered; give the target as a point, "
            f"or take its number from describe {option} and add {option} here"
        )

    def _scene(self, text: bool) -> Scene:
        if text not in self._scenes:
            try:
                self._scenes[text] = self._analyze(text=text)
            except (ValueError, OSError) as error:
                self._scenes[text] = error
        scene = self._scenes[text]
        if isinstance(scene, Exception):
            raise scene.with_traceback(None)
        return scene

    def _analyze(self, *, text: bool) -> Scene:
        settings = self.settings
        scene = analyze(
            self._image,
            boxes=self._detections,
            nouns=sorted({*self._nouns}) or None,
            model=settings.model,
            text=text,
            roi=settings.roi and [value * settings.scale for value in settings.roi],
            kind=settings.kind,
            vocabulary=self._vocabulary,
        )
        self._image = scene.image  # a pipe can be read only once
        return scene


def listed(image: str | PathLike[str], coco: "Mapping[str, Detections]") -> "Detections | None":
    """The detections whose `file_name` is the longest ending of the image's path."""
    parts = Path(image).absolute().parts
    endings = (Path(*parts[start:]).as_posix() for start in range(len(parts)))
    return next((coco[ending] for ending in endings if ending in coco), None)
