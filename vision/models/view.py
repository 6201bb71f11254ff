"""One object as the two models see it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from singleout.vision.boxes import grown, window
from singleout.vision.models.pretrained import Models, Vectors
from singleout.vision.models.proposals import Proposals
from singleout.vision.region import Box, Floats, Image

# A crop shows this much of the surroundings, as a share of the object's longer side.
MARGIN = 0.05


@dataclass(eq=False)
class ObjectView:
    """The object at `box` of `image_rgb`, with the detector's boxes on it.

    `log_chance` is that of its being an object at all. A `score` is the detector's opinion, which
    costs next to nothing. `vector` is SigLIP's, which costs a pass of that model.
    """

    models: Models
    image_rgb: Image
    box: Box
    voters: Proposals
    log_chance: float = 0.0
    _scores: dict[str, float] = field(default_factory=dict)

    def score(self, text: str) -> float:
        """The detector's log odds for a text."""
        if text not in self._scores:
            self._scores[text] = self._votes(self.models.for_detector(text)).item()
        return self._scores[text]

    @cached_property
    def everyday_scores(self) -> Floats:
        """The same for each everyday word."""
        return self._votes(self.models.everyday_for_detector)

    @cached_property
    def vector(self) -> Vectors:
        x0, y0, x1, y1 = self.box
        framed = grown(self.box, round(MARGIN * max(x1 - x0, y1 - y0)), self.image_rgb.shape)
        return self.models.judge.see(self.image_rgb[window(framed)])

    def _votes(self, texts: Vectors) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.voters.log_odds(texts), axis=0))
