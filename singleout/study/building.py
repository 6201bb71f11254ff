"""From the paper's design, or a cases file, to a study in a folder."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from singleout.scene.settings import Settings
from singleout.study import design
from singleout.study.folders import new_folder
from singleout.study.plan import Example, Study, Trial, save_picture, save_study
from singleout.study.shapes import CORNERS, SIDE_PX, render

# Long enough to lift a finger and look back at the centre.
PAUSE_MS = 700


def build(
    folder: str | PathLike[str],
    *,
    cases: str | PathLike[str] | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    thresholds: Mapping[str, float] | None = None,
    pause_ms: int = PAUSE_MS,
) -> Study:
    """Write a study and its app into a new `folder`: the paper's design, or one from `cases`.

    `thresholds` gives, by property, how close in degree a similar distractor is to the target.
    `settings` say how to look at the pictures of `cases`, as for a batch.
    """
    if not 0 <= pause_ms <= 60_000:
        raise ValueError(f"the pause must be from 0 to 60000 ms, got {pause_ms}")
    settings = settings or Settings()
    if cases is None and settings != Settings():
        raise ValueError("options on how to look at pictures need a cases file (--cases)")
    notes: list[str] = []
    with new_folder(Path(folder)) as draft:
        standards = {kind: _standard(draft, kind) for kind in CORNERS}
        if cases is None:
            designed = design.design(seed=seed, thresholds=thresholds)
            stimuli = [stimulus for each in designed for stimulus in each]
            trials = [
                _trial(draft, str(n), stimulus, standards) for n, stimulus in enumerate(stimuli)
            ]
            lists = np.arange(len(trials)).reshape(len(designed), -1).tolist()
        else:
            from singleout.study.own_cases import rotate, trials_from

            trials, notes = trials_from(Path(cases), draft, thresholds, settings)
            lists = rotate(trials)
        practice = [
            _trial(draft, stimulus.item, stimulus, standards, named=True)
            for stimulus in design.practice(seed=seed)
        ]
        study = Study(
            seed=seed,
            pause_ms=pause_ms,
            background_is_error=cases is not None,
            notes=notes,
            lists=lists,
            trials=trials,
            practice=practice,
        )
        return save_study(draft, study)


def _trial(
    folder: Path,
    name: str,
    stimulus: design.Stimulus,
    standards: Mapping[str, list[Example]],
    *,
    named: bool = False,
) -> Trial:
    kind = stimulus.shapes[stimulus.target].kind
    return Trial(
        item=stimulus.item,
        phrase=stimulus.phrase(),
        instruction=f"Touch {stimulus.phrase()}",
        picture=save_picture(folder, name, render(stimulus.shapes)),
        size=(SIDE_PX, SIDE_PX),
        objects=[
            [np.rint(shape.outline * SIDE_PX).astype(int).ravel().tolist()]
            for shape in stimulus.shapes
        ],
        reach=round(design.GAP / 2 * SIDE_PX),
        target=stimulus.target,
        property=stimulus.property,
        similarity=stimulus.similarity,
        membership=stimulus.membership,
        distractor=stimulus.distractor,
        standard=standards[kind] if stimulus.property == "size" else [],
        names=stimulus.names() if named else [],
    )


def _standard(folder: Path, kind: str) -> list[Example]:
    examples = []
    for size, shape in design.standard(kind).items():
        x0, y0, x1, y1 = (shape.xyxy * SIDE_PX + (-1, -1, 2, 2)).astype(int).tolist()
        picture = save_picture(folder, f"{size}-{kind}", render([shape])[y0:y1, x0:x1])
        examples.append(Example(size, picture, x1 - x0))
    return examples
