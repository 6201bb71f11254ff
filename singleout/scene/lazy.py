"""One picture, looked at in whichever way its pixels and each phrase call for."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from singleout.reg import expression as x
from singleout.scene.finders import look
from singleout.scene.kind import Kind
from singleout.scene.options import Options
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.vision.extras import has_extra
from singleout.vision.measurements import NAMED
from singleout.vision.messages import read_frame
from singleout.vision.page.browsers import Shot, is_browser, shoot
from singleout.vision.reading import Picture

# What a phrase may need that no look at the picture supplies.
BEYOND_MODELS = {"depth", "script", "speaker"}
# A scene is one of plain shapes when this share of what was found in it surely is one.
PLAIN_SHARE = 0.8
# A drawing of more things than this is a scatter, and too slow to search for a lone character.
MOST_MARKS = 1000


def scene_of(picture: Picture, options: Options, kind: Kind | None = None) -> Scene:
    """The scene that just these options give."""
    measured = look(picture, options, kind or Kind(picture.rgb, options.kind))
    scene = Scene.of(picture.rgb, measured, options)
    return scene if options.cvd is None else scene.seen_with(options.cvd)


def opened(image: Any, options: Options) -> tuple[Picture, Kind]:
    """The picture, which of a live page is a screenshot taken now."""
    live = shoot(image) if is_browser(image) else image if isinstance(image, Shot) else None
    picture = read_picture(image, options) if live is None else Picture(live.image, None)
    return picture, Kind(picture.rgb, options.kind, live)


def read_picture(image: Any, options: Options) -> Picture:
    if isinstance(image, Picture):
        return image
    if options.channels == "bgr" and not isinstance(image, np.ndarray):
        raise ValueError('channels="bgr" is for arrays; a file or a message knows its own order')
    return read_frame(image, channels=options.channels)


class LazyScene:
    """What `find`, the commands, batches and the assertion put their phrases to.

    Each way of looking is tried at most once.
    """

    def __init__(self, image: Any, options: Options) -> None:
        self._picture, self._kind = opened(image, options)
        self._options = options
        self._scenes: dict[tuple[bool, bool], Scene | ValueError | OSError] = {}

    @property
    def scene(self) -> Scene:
        """The scene before any phrase is known, to which the numbers of objects refer."""
        return self._scene(text=self._reads_text, detect=self._options.uses_models)

    def resolve(self, phrase: str) -> Resolution[Scene]:
        """Resolve `phrase`, looking again if another finder would understand it better."""
        found, options = self.scene.resolve(phrase), self._options
        unread = options.text is None and not self._reads_text
        if found.unknown_words and unread and self._may_be_written(found):
            read = self._scene(text=True, detect=options.uses_models).resolve(phrase)
            # The matcher weighs any words, but with nothing written it understands no more.
            is_written = "text" in found.needs or any(read.scene.measured.texts or ())
            if is_written and not read.unknown_words:
                return read
        if _is_beyond(found) and self._may_use_models:
            return self._scene(text=self._reads_text, detect=True).resolve(phrase)
        return found

    def needs_models(self, phrases: Iterable[str]) -> bool:
        """Whether `resolve` would turn to the pretrained models for any of `phrases`."""
        return self._may_use_models and any(_is_beyond(self.scene.resolve(p)) for p in phrases)

    @property
    def lacks_models(self) -> bool:
        """Whether this is a photograph whose objects nothing has named."""
        options = self._options
        return not (options.uses_models or options.has_own_objects) and self._is_photograph

    @cached_property
    def _reads_text(self) -> bool:
        options = self._options
        if options.text is not None:
            return options.text
        is_sought = options.nouns is not None or (options.detect and self._kind.live is None)
        undecided = options.kind == "auto" and not (options.has_own_objects or is_sought)
        return undecided and _can_read() and self._kind.is_screen

    @property
    def _is_photograph(self) -> bool:
        is_stated = self._options.kind != "auto"
        return (is_stated or not self._reads_text) and self._kind.is_photo()

    def _may_be_written(self, found: Resolution[Scene]) -> bool:
        """A lone character makes no screen, but it may be what the phrase names."""
        named = any(word[0].isupper() for word in found.unknown_words)
        if "text" in found.needs or (named and self._kind.is_screen):
            return True
        is_drawing = not self._is_photograph and len(found.scene.objects) <= MOST_MARKS
        return _can_read() and "detector" not in found.needs and is_drawing

    @cached_property
    def _may_use_models(self) -> bool:
        options = self._options
        if options.detect is not None or options.uses_models or options.text:
            return False
        return has_extra("detect") and self._is_photograph

    def _scene(self, *, text: bool, detect: bool) -> Scene:
        if (text, detect) not in self._scenes:
            try:
                options = self._with(text, detect)
                self._scenes[text, detect] = scene_of(self._picture, options, self._kind)
            except (ValueError, OSError) as error:
                self._scenes[text, detect] = error
        scene = self._scenes[text, detect]
        if isinstance(scene, Exception):
            raise scene.with_traceback(None)
        return scene

    def _with(self, text: bool, detect: bool) -> Options:
        options = self._options
        if detect:
            options = replace(options, detect=True)
        screen = text and not (options.has_own_objects or options.uses_models)
        return replace(options, text=text, kind="auto" if screen else options.kind)


def _is_beyond(found: Resolution[Scene]) -> bool:
    """Whether the phrase asks more of a photograph than was measured without the models."""
    if found.unknown_words:
        return not found.needs & BEYOND_MODELS
    return _takes_things_for_shapes(found)


def _takes_things_for_shapes(found: Resolution[Scene]) -> bool:
    """Among plain solids "the can" is the cylinder, but on a real table it is a can."""
    measured, domain = found.scene.measurements, found.scene.discourse.domain
    nouns = {part.name for part in x.walk(found.expression) if isinstance(part, x.Noun)}
    if measured is None or measured.roles or measured.labels or nouns <= domain.fits.keys():
        return False
    presence = np.ones(len(measured)) if measured.confidence is None else measured.confidence
    plain = np.minimum(measured.best_fits, presence) >= NAMED
    return not len(measured) or bool(plain.mean() < PLAIN_SHARE)


def _can_read() -> bool:
    return has_extra("ocr")
