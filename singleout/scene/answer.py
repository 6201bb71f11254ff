"""What became of a phrase under some settings: what the commands and batches report."""

from dataclasses import dataclass, replace
from functools import cached_property

from singleout.reg.verdict import SURE
from singleout.scene.findings import Finding, color_vision, wcag
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score
from singleout.scene.settings import Settings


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
        if self.target_missing and self.resolution.indices:
            return "wrong_object"
        return self.resolution.verdict if self.score is None else self.score.verdict

    def passes(self, expect: str | None = None) -> bool:
        """Whether the verdict is the one expected or, by default, a sure one.

        A command that moves something must be sure of its destination too.
        """
        goal = self.resolution.destination
        if self.findings or (self.verdict in SURE and goal is not None and not goal.indices):
            return False
        return self.verdict in (SURE if expect is None else [expect])

    @cached_property
    def findings(self) -> list[Finding]:
        if not self.settings.cvd or self.verdict not in SURE:
            return []
        return color_vision(self.resolution.scene, self.resolution.phrase)

    @cached_property
    def advice(self) -> list[Finding]:
        if not self.settings.cvd or self.verdict != "unique":
            return []

        return wcag(self.resolution.scene, self.resolution.phrase)

    @cached_property
    def suggestion(self) -> str | None:
        """What to say instead: for the target or, if none was given, the likeliest candidate."""
        if self.findings:
            return self.findings[0].suggestion
        score, found = self.score, self.resolution
        if score is None:
            if self.verdict != "ambiguous" or self.target_missing or found.meaning.groups:
                return None
            score = Score(found, found.ranking[0], avoid=self.settings.avoid)
        if not (self.settings.cvd and score.suggestion):
            return score.suggestion
        safer = replace(score, avoid=(*score.avoid, "color"))
        tried = filter(None, (each.suggestion for each in (score, safer)))
        return next((text for text in tried if not color_vision(found.scene, text)), None)
