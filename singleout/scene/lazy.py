"""One picture, looked at in whichever way its pixels and each phrase call for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from singleout.scene.finders import finder_for
from singleout.scene.nouns import nouns_in
from singleout.scene.options import Options
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.vision.extras import is_installed
from singleout.vision.flat.kind import is_photograph
from singleout.vision.reading import Picture, read_image
from singleout.vision.writing import is_screen


def scene_of(picture: Picture, options: Options) -> Scene:
    """The scene that just these options give."""
    scene = Scene.of(picture.rgb, finder_for(options)(picture), options)
    return scene if options.cvd is None else scene.seen_with(options.cvd)


def read_picture(image: Any, options: Options) -> Picture:
    if options.channels == "bgr" and not isinstance(image, np.ndarray):
        raise ValueError('channels="bgr" is for arrays; a file or a PIL image knows its own order')
    return read_image(image, channels=options.channels)


class LazyScene:
    """What `find`, the commands, batches and the assertion put their phrases to.

    Each way of looking is tried at most once. The detector looks for the nouns of all `phrases`.
    """

    def __init__(self, image: Any, options: Options, phrases: Sequence[str] = ()) -> None:
        self._picture, self._options, self._phrases = read_picture(image, options), options, phrases
        self._scenes: dict[tuple[bool, bool], Scene | ValueError | OSError] = {}

    @property
    def scene(self) -> Scene:
        """The scene before any phrase is known, to which the numbers of objects refer."""
        return self._scene(text=self._reads_text, detect=self._options.uses_models)

    def resolve(self, phrase: str) -> Resolution[Scene]:
        """Resolve `phrase`, looking again if another finder may explain its unknown words."""
        found, options = self.scene.resolve(phrase), self._options
        if not found.unknown_words:
            return found
        if options.text is None and not self._reads_text and self._may_be_written(found):
            read = self._scene(text=True, detect=options.uses_models).resolve(phrase)
            if not read.unknown_words:
                return read
        if options.detect is None and self._models_may_help(found):
            return self._scene(text=self._reads_text, detect=True).resolve(phrase)
        return found

    @cached_property
    def _reads_text(self) -> bool:
        options = self._options
        if options.text is not None:
            return options.text
        undecided = options.kind == "auto" and not (options.has_own_objects or options.uses_models)
        return undecided and _can_read() and is_screen(self._picture.rgb)

    @cached_property
    def _is_photograph(self) -> bool:
        if self._options.kind != "auto":
            return self._options.kind == "photo"
        return not self._reads_text and is_photograph(self._picture.rgb)

    def _may_be_written(self, found: Resolution[Scene]) -> bool:
        """A lone character makes no screen, but it may be what the phrase names."""
        named = any(word[0].isupper() for word in found.unknown_words)
        if "text" in found.needs or (named and is_screen(self._picture.rgb)):
            return True
        return _can_read() and "detector" not in found.needs and not self._is_photograph

    def _models_may_help(self, found: Resolution[Scene]) -> bool:
        options = self._options
        free = not (options.has_own_objects or options.uses_models or options.text)
        wanted = free and self._is_photograph and bool(self._nouns)
        return wanted and is_installed("torch", "transformers")

    @cached_property
    def _nouns(self) -> list[str]:
        nouns = list(self._options.nouns or ())
        blank = scene_of(self._picture, Options(boxes=[], vocabulary=self._options.vocabulary))
        for phrase in self._phrases:
            with suppress(ValueError):  # `resolve` refuses that phrase alone
                nouns += nouns_in(phrase, blank.discourse)
        return sorted({*nouns})

    def _scene(self, *, text: bool, detect: bool) -> Scene:
        if (text, detect) not in self._scenes:
            try:
                self._scenes[text, detect] = scene_of(self._picture, self._with(text, detect))
            except (ValueError, OSError) as error:
                self._scenes[text, detect] = error
        scene = self._scenes[text, detect]
        if isinstance(scene, Exception):
            raise scene.with_traceback(None)
        return scene

    def _with(self, text: bool, detect: bool) -> Options:
        options = self._options
        if detect and (options.detect or options.nouns is None):
            options = replace(options, nouns=self._nouns or None, detect=bool(self._nouns))
        screen = text and not (options.has_own_objects or options.uses_models)
        return replace(options, text=text, kind="auto" if screen else options.kind)


def _can_read() -> bool:
    return is_installed("rapidocr", "onnxruntime")
