"""Which models to use. Each is loaded once, when first needed."""

from dataclasses import dataclass
from os import PathLike, fspath
from typing import TYPE_CHECKING

from singleout.vision.models.calibration import Calibration, calibration_for, read_calibration
from singleout.vision.models.checkpoints import DETECTOR, JUDGE, beside

if TYPE_CHECKING:
    from singleout.vision.models.detectors import Detector
    from singleout.vision.models.examiners import Examiner

Name = str | PathLike[str] | None


@dataclass(frozen=True)
class Models:
    """Names on the hub, or folders. They are all that a pickle holds."""

    model: str = DETECTOR
    judge: str = JUDGE
    device: str | None = None
    fitted: Calibration | None = None

    @classmethod
    def named(
        cls, model: Name, judge: Name = None, device: str | None = None, calibration: Name = None
    ) -> "Models":
        """A calibration file names the models that it was fitted to, so they need no other word."""
        fitted = None if calibration is None else read_calibration(calibration)
        model = fspath(model or (fitted.model if fitted else DETECTOR))
        judge = fspath(judge or (fitted.judge if fitted else beside(model, JUDGE)))
        if fitted and not fitted.is_for(model, judge):
            raise ValueError(
                f"{calibration} was fitted to {fitted.model} and {fitted.judge}, not to {model} and"
                f" {judge}; run singleout calibrate with those"
            )
        return cls(model, judge, device, fitted)

    @property
    def calibration(self) -> Calibration:
        return self.fitted or calibration_for(self.model, self.judge)

    @property
    def detector(self) -> "Detector":
        from singleout.vision.models.detectors import detector_named

        return detector_named(self.model, self.device)

    @property
    def examiner(self) -> "Examiner":
        from singleout.vision.models.examiners import examiner_named

        return examiner_named(self.judge, self.device)

    def load(self) -> None:
        """Fail now, and not at some later phrase, if either model is missing or damaged."""
        _ = self.detector, self.examiner
