"""The one place that tells what kind of picture this is."""

from dataclasses import dataclass
from functools import cached_property

from singleout.vision.flat.kind import is_photograph
from singleout.vision.page.browsers import Shot
from singleout.vision.region import Image
from singleout.vision.writing import is_screen


@dataclass(frozen=True, eq=False)
class Kind:
    """Each question is put to the pixels at most once, and not at all if the user has `stated`.

    `live` is the shot that the pixels are from, if that was of a page or an app.
    """

    image_rgb: Image
    stated: str = "auto"
    live: Shot | None = None

    def is_photo(self) -> bool:
        return self._is_lit if self.stated == "auto" else self.stated == "photo"

    @cached_property
    def is_screen(self) -> bool:
        return self.live is not None or is_screen(self.image_rgb)

    @cached_property
    def _is_lit(self) -> bool:
        return is_photograph(self.image_rgb)
