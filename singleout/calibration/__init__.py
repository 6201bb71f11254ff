"""Fitting the photo judge's few numbers to labelled cases, and checking them on other pictures."""

from singleout.calibration.cases import Labelled, Said, read_labelled
from singleout.calibration.folds import Figures, Fit, calibrate

__all__ = ["Figures", "Fit", "Labelled", "Said", "calibrate", "read_labelled"]
