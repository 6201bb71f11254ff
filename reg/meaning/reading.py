"""A phrase's degrees, with those of each of its parts."""

from collections.abc import Callable
from dataclasses import dataclass

from singleout.fuzzy import Degrees
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.comparison import Rivals


@dataclass(eq=False, slots=True)
class Reading:
    """`fits` has each part's degrees, and `before` is the reading one part shorter.

    The listener keeps its sums in `evidence`.
    """

    domain: Domain
    phrase: x.Phrase
    fits: tuple[Degrees, ...]
    degrees: Degrees
    stage: int = x.NUMBER
    before: "Reading | None" = None
    evidence: tuple[Floats, Floats] | None = None
    _rivals: Rivals | None = None

    @property
    def count(self) -> x.Count | None:
        first = self.phrase[0] if self.phrase else None
        return first if isinstance(first, x.Count) else None

    @property
    def rivals(self) -> Rivals:
        if self._rivals is None:
            count = self.count
            self._rivals = Rivals(self.degrees, self.domain, (count and count.number) or 1)
        return self._rivals

    def up_to(self, stage: int) -> "Reading":
        """The reading without its last parts of `stage` or later."""
        reading = self
        while reading.before is not None and reading.stage >= stage:
            reading = reading.before
        return reading


Reader = Callable[[x.Phrase], Reading]
