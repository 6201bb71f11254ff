"""The last screen that an assertion read, so that the next need not read it again."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from singleout.scene.lazy import LazyScene, read_picture
from singleout.scene.options import Options
from singleout.vision.page.browsers import Shot
from singleout.vision.region import Image

# An option of any other type may have been changed in place, and so may a file that one names.
_FIXED = bool | int | float | str | None
_NAMING_FILES = ("vocabulary", "calibration", "depth")


@dataclass
class Memory:
    """`last` has the pixels, all else that was known, and the scene that those gave."""

    last: tuple[Image, object, LazyScene] | None = None

    def scene_of(self, screenshot: Any, options: dict[str, Any]) -> LazyScene:
        """The last one, if the pixels, a page's elements and the options are all as they were."""
        checked = Options(**options)
        is_fixed = all(isinstance(each, _FIXED) for each in options.values())
        if not is_fixed or not options.keys().isdisjoint(_NAMING_FILES):
            return LazyScene(screenshot, checked)
        source: object
        if isinstance(screenshot, Shot):
            listed = screenshot.list_elements() if checked.elements else []
            source = screenshot._replace(list_elements=listed.copy)
            pixels, known = screenshot.image, (options, screenshot.scale, listed)
        else:
            source = picture = read_picture(screenshot, checked)
            if picture.alpha is not None:
                return LazyScene(picture, checked)
            pixels, known = picture.rgb, (options, 0.0, [])
        last = self.last
        if last is None or last[1] != known or not np.array_equal(last[0], pixels):
            last = self.last = pixels.copy(), known, LazyScene(source, checked)
        return last[2]
