"""Running a batch from start to finish."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO

import msgspec

from singleout import __version__
from singleout.batch.cases import read_cases
from singleout.batch.jobs import Job
from singleout.batch.output import SUFFIXES, appending, read_results, write_results
from singleout.batch.progress import Progress
from singleout.batch.results import Summary
from singleout.batch.store import Store, digest, open_store
from singleout.batch.tasks import check_settings, run_job
from singleout.batch.workers import each_done, open_workers
from singleout.files.writing import is_stream
from singleout.scene.settings import Settings

File = str | PathLike[str]

# A picture with more phrases than this is shared between workers, which bounds memory.
MAX_CASES_PER_JOB = 2000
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
        workers: How many cores to use; all by default.
        scheduler: The address of a Dask cluster to run on instead.
        overwrite: Start afresh, whatever `output` holds.
        progress: Told how the run is going.

    Returns:
        The counts of each verdict, and the exit status that the command would give.
    """
    settings, progress = _absolute(settings or Settings()), progress or Progress()
    if workers is not None and (workers < 1 or scheduler):
        raise ValueError("--workers must be 1 or more, and cannot size a cluster")
    destination = Path(output) if isinstance(output, str | PathLike) else output
    file = destination if isinstance(destination, Path) and not is_stream(destination) else None
    if file and file.suffix.lower() not in SUFFIXES:
        raise ValueError(f"results are written to a .csv or .jsonl file, not to {file}")
    _prepare(cases, file, report, junit)

    with open_store(read_cases(cases), _identity(settings)) as store:
        if not store.count:
            raise ValueError(f"{cases} holds no {'pictures' if Path(cases).is_dir() else 'cases'}")
        if store.ignored:
            progress.say(f"Columns not used: {', '.join(sorted(store.ignored))}")
        if file and file.exists() and not overwrite:
            _resume(store, file)
        undone, pictures = store.undone()
        if done := store.count - undone:
            progress.say(f"Resuming: {done:,} of {store.count:,} cases are done already")
        jobs = _jobs(store, settings)
        tasks = store.count if report else max(pictures, undone // MAX_CASES_PER_JOB)

        with open_workers(tasks, cores=workers, scheduler=scheduler) as pool:
            if undone:
                list(each_done(pool, check_settings, [settings] * pool.size))
            if file:
                write_results(file, store.results())
            with appending(destination) as append:
                for job, results in each_done(pool, run_job, jobs):
                    results = results or [job.failure(case, KILLED) for case in job.cases]
                    append(results)
                    store.add(results)
                    done += len(job.cases)
                    progress.advance("Cases", done, store.count)
            if file:  # now in the order of the cases
                write_results(file, store.results())

            summary = Summary()
            for result in store.results():
                summary.add(result)
            name = Path(cases).resolve().name
            if junit:
                from singleout.batch.junit import write_junit

                write_junit(Path(junit), name, summary, store.results())
            if report:
                from singleout.batch.report import write_report

                write_report(Path(report), name, summary, store, pool, progress)
    return summary


def _absolute(settings: Settings) -> Settings:
    """The same settings for workers that start in another folder."""
    if settings.vocabulary not in ("english", "paper"):
        settings = replace(settings, vocabulary=str(Path(settings.vocabulary).absolute()))
    if settings.model and Path(settings.model).is_dir():
        settings = replace(settings, model=str(Path(settings.model).absolute()))
    return settings


def _identity(settings: Settings) -> str:
    """A digest of all that results depend on, but for the cases. Files count by their content."""
    vocabulary, coco = settings.vocabulary, None
    if vocabulary not in ("english", "paper"):
        from singleout.fuzzy import load_vocabulary

        vocabulary = digest(msgspec.to_builtins(load_vocabulary(vocabulary)))
    if settings.coco:
        with Path(settings.coco).open("rb") as file:
            coco = hashlib.file_digest(file, "sha256").hexdigest()
    return digest(__version__, replace(settings, vocabulary=vocabulary, coco=coco))


def _prepare(cases: File, *outputs: File | None) -> None:
    """Find out now, and not after the work, whether the outputs have somewhere to go."""
    taken = {Path(cases).resolve()}
    for output in (Path(each) for each in outputs if each):
        if output.resolve() in taken:
            raise ValueError(
                f"{output} is given twice; the cases and each output need their own file"
            )
        if output.is_dir():
            raise ValueError(f"{output} is a folder; name a file")
        taken.add(output.resolve())
        output.parent.mkdir(parents=True, exist_ok=True)


def _resume(store: Store, file: Path) -> None:
    try:
        store.resume(read_results(file))
    except ValueError as error:
        raise ValueError(
            f"cannot resume from {file}: {error}; name another file, or add --overwrite"
        ) from None


def _jobs(store: Store, settings: Settings) -> Iterator[Job]:
    groups = store.groups(MAX_CASES_PER_JOB)
    if not settings.coco:
        return (Job(cases, settings, run) for run, cases in groups)
    from singleout.scene.questions import listed
    from singleout.vision.coco import read_coco

    coco = read_coco(settings.coco)
    return (
        Job(cases, settings, run, listed(cases[0].path, coco) or listed(cases[0].image, coco))
        for run, cases in groups
    )
