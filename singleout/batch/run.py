"""Running a batch from start to finish."""

import itertools
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

from singleout.batch.cases import Case, read_cases
from singleout.batch.digests import settings_digest
from singleout.batch.folders import Skipped, skipped_note
from singleout.batch.jobs import Job
from singleout.batch.output import appending, write_results
from singleout.batch.progress import Progress
from singleout.batch.reading import read_results
from singleout.batch.results import Result, Summary
from singleout.batch.store import Store, open_store
from singleout.batch.tasks import check_settings, run_job
from singleout.batch.workers import each_done, open_workers
from singleout.files.checks import HTML, JUNIT, RESULT_SUFFIXES, check_markup, check_outputs
from singleout.files.inputs import settings_files
from singleout.files.writing import is_stream
from singleout.fuzzy.vocabulary import NAMES
from singleout.scene.settings import Settings
from singleout.scene.text import printable
from singleout.vision.extras import has_extra

File = str | PathLike[str]

# A picture with more phrases than this is shared between workers, which bounds memory.
MAX_CASES_PER_JOB = 2000
WORKER_BYTES, MODEL_WORKER_BYTES = 600_000_000, 1_500_000_000
KILLED = "this picture killed its worker twice, perhaps for lack of memory"


def run_batch(
    cases: File,
    output: File | IO[bytes],
    settings: Settings | None = None,
    *,
    report: File | None = None,
    junit: File | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Score a table of phrases, or describe a folder of pictures.

    Workers are spawned, so a script must call this under `if __name__ == "__main__":`.

    Args:
        cases: A CSV or JSON Lines file, or a folder.
        output: A .csv or .jsonl file, or a binary stream. A file that holds an earlier run's
            results for these cases and settings is resumed, and any other is refused.
        settings: How to look at the pictures and judge the phrases.
        report: Where to write an HTML report.
        junit: Where to write JUnit XML.
        workers: How many cores to use; by default, all that the free memory can serve.
        scheduler: The address of a Dask cluster to run on instead.
        overwrite: Start afresh, whatever `output` holds.
        progress: Told how the run is going.

    Returns:
        The counts of each verdict, and the exit status that the command would give.
    """
    settings, progress = _absolute(settings or Settings()), progress or Progress()
    if workers is not None and (workers < 1 or scheduler):
        raise ValueError("--workers must be 1 or more, and cannot size a cluster")
    source, report, junit = Path(cases), _path(report), _path(junit)
    destination = Path(output) if isinstance(output, str | PathLike) else output
    file = _results_file(destination)
    skipped: list[Skipped] = []

    with open_store(read_cases(source, skipped=skipped.append), settings_digest(settings)) as store:
        store.unread = _unread(source, skipped, [file, report, junit])
        unread = [name for name, _ in store.unread]
        if not store.count:
            raise ValueError(_nothing_to_do(source, unread))
        inputs = itertools.chain([source], settings_files(settings), store.pictures())
        _prepare_outputs(file, report, junit, inputs)
        if unread:
            progress.say(skipped_note(unread))
        if file and file.exists() and not overwrite:
            _resume(store, file)
        undone, pictures = store.undone()
        if done := store.count - undone:
            progress.say(f"Resuming: {done:,} of {store.count:,} cases are done already")
        jobs = _jobs(store, settings, file.resolve().parent if file else Path.cwd())
        tasks = store.count if report else max(pictures, undone // MAX_CASES_PER_JOB)

        with open_workers(
            tasks, cores=workers, scheduler=scheduler, worker_bytes=_worker_bytes(settings)
        ) as pool:
            if undone:
                list(each_done(pool, check_settings, [settings] * pool.size))
            _record(each_done(pool, run_job, jobs), store, destination, progress, done)
            summary, name = Summary(), source.resolve().name
            for result in store.results():
                summary.add(result)
            if junit:
                from singleout.batch.junit import write_junit

                write_junit(junit, name, summary, store.records())
            if report:
                from singleout.batch.report.page import Source, write_report

                shown = Source(name, store.current, store.picture_of, source.is_dir())
                write_report(report, shown, pool, progress)
    return summary


def _path(name: File | None) -> Path | None:
    return Path(name) if name else None


def _results_file(destination: Path | IO[bytes]) -> Path | None:
    """None for a stream, which can be neither resumed nor put in order."""
    if not isinstance(destination, Path) or is_stream(destination):
        return None
    if destination.suffix.lower() not in RESULT_SUFFIXES:
        raise ValueError(f"results are written to a .csv or .jsonl file, not to {destination}")
    return destination


def _prepare_outputs(
    file: Path | None, report: Path | None, junit: Path | None, inputs: Iterable[Path]
) -> None:
    for each in filter(None, [file, report, junit]):
        each.parent.mkdir(parents=True, exist_ok=True)
    check_outputs([file, report, junit], inputs)
    check_markup(report, "an HTML report", HTML)
    check_markup(junit, "JUnit XML", JUNIT)


def _record(
    outcomes: Iterable[tuple[Job, list[Result] | None]],
    store: Store,
    destination: Path | IO[bytes],
    progress: Progress,
    done: int,
) -> None:
    """Write and store each job's results as they come. `done` cases had theirs already."""
    if file := _results_file(destination):
        write_results(file, store.columns, store.records())
    with appending(destination, store.columns) as append:
        for job, results in outcomes:
            results = results or [job.failure(case, KILLED) for case in job.cases]
            results[0] = store.with_unread(results[0], is_first=results[0].row == 0)
            append(list(map(store.stored, results)))
            store.add(results)
            done += len(job.cases)
            progress.advance("Cases", done, store.count)
    if file:  # now in the order of the cases
        write_results(file, store.columns, store.records())


def _worker_bytes(settings: Settings) -> int:
    """The memory to allow for each worker. Any photograph may call for the models."""
    may_detect = settings.detect is not False and has_extra("detect")
    return MODEL_WORKER_BYTES if may_detect else WORKER_BYTES


def _absolute(settings: Settings) -> Settings:
    """The same settings for workers that start in another folder."""
    if settings.vocabulary not in NAMES:
        settings = replace(settings, vocabulary=str(Path(settings.vocabulary).absolute()))
    for name in "model", "judge", "calibration":
        if (given := getattr(settings, name)) and Path(given).exists():
            changes: dict[str, Any] = {name: str(Path(given).absolute())}
            settings = replace(settings, **changes)
    return settings


def _unread(
    folder: Path, skipped: list[Skipped], outputs: list[Path | None]
) -> list[tuple[str, str]]:
    """The files that a folder's run skips, but for its own outputs, each with the reason."""
    own = {os.path.realpath(output) for output in outputs if output}
    others = (each for each in skipped if os.path.realpath(each.path) not in own)
    return [(printable(path.relative_to(folder).as_posix()), why) for path, why in others]


def _nothing_to_do(cases: Path, unread: list[str]) -> str:
    if not cases.is_dir():
        return f"{cases} holds no cases"
    return f"{cases} holds no pictures" + (f". {skipped_note(unread)}" if unread else "")


def _resume(store: Store, file: Path) -> None:
    try:
        store.resume(read_results(file))
    except ValueError as error:
        problem = str(error).removeprefix(f"{file}: ")
        raise ValueError(
            f"cannot resume from {file}: {problem}; name another file, or add --overwrite"
        ) from None


def _jobs(store: Store, settings: Settings, folder: Path) -> Iterator[Job]:
    groups = store.groups(MAX_CASES_PER_JOB)
    if not settings.coco:
        return (Job(cases, settings, run, folder) for run, cases in groups)
    from singleout.scene.questions import listed
    from singleout.vision.coco import read_coco

    coco = read_coco(settings.coco)

    def job(run: str, cases: list[Case]) -> Job:
        detections = listed(cases[0].path, coco) or listed(cases[0].image, coco)
        return Job(cases, settings, run, folder, detections)

    return itertools.starmap(job, groups)
