"""What workers are asked to run. Only they import what it needs, OpenCV included."""

from dataclasses import replace
from typing import Any

from singleout.batch.jobs import Job
from singleout.batch.results import Result
from singleout.scene.settings import Settings


def run_job(job: Job) -> list[Result]:
    from singleout.batch.scoring import results_of

    return results_of(job)


def check_settings(settings: Settings) -> None:
    """Raise for settings, a missing extra or a missing model that would fail every case."""
    import numpy as np

    from singleout.fuzzy.specificity import as_measure
    from singleout.scene.questions import Questions

    as_measure(settings.measure)
    if settings.detect or settings.nouns:
        settings.options().models.load()
    unnamed: dict[str, Any] = dict.fromkeys(["model", "judge", "calibration", "coco", "roi"])
    anywhere = replace(settings, nouns=(), detect=False, kind="auto", **unnamed)
    _ = Questions(np.zeros((32, 32, 3), np.uint8), anywhere).scene
