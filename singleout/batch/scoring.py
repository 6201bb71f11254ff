"""Turning one picture's cases into results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from singleout.batch.cases import Case
from singleout.batch.jobs import Job
from singleout.batch.marking import Marker, places
from singleout.batch.results import MAX_CANDIDATES, Candidate, Marks, Result, joined
from singleout.files.records import rounded, weighings
from singleout.fuzzy import Vocabulary, load_vocabulary
from singleout.reg.verdict import SURE
from singleout.scene.answer import Answer
from singleout.scene.questions import Questions
from singleout.scene.spans import as_typed
from singleout.scene.text import cause


def results_of(job: Job) -> list[Result]:
    """Whatever goes wrong with a case becomes its result, so that the rest go on."""
    results, questions, marker = [], None, Marker()
    for case in job.cases:
        try:
            if case.problem:
                raise ValueError(case.problem)
            questions = questions or Questions(
                case.path,
                job.settings,
                detections=job.detections,
                vocabulary=_vocabulary(job.settings.vocabulary, job.run.partition("-")[0]),
            )
            results += _answered(job, case, questions, marker)
        except Exception as error:
            aimed = places(case, job.settings.scale) if questions and not case.problem else []
            results.append(job.failure(case, cause(error), Marks(aimed=aimed) if aimed else None))
    return results


@lru_cache(maxsize=1)
def _vocabulary(source: str, run: str) -> Vocabulary:
    """Loaded once for each run: a cluster's workers outlive edits to the file."""
    return load_vocabulary(source)


def _answered(job: Job, case: Case, questions: Questions, marker: Marker) -> list[Result]:
    if (phrase := case.phrase) is not None:
        case = replace(case, target=case.target_in(questions.size, job.settings.scale))
        answers = [questions.ask(phrase, case.target)]
    else:
        answers = list(questions.describe_all().values())
    if not answers:
        empty = {"expect": "no_match", "verdict": "no_match", "passed": True, "objects": 0}
        notes = joined(["no objects were found", questions.advice or ""])
        return [job.result(case, notes=notes, **empty)]
    return [
        job.result(case, **_fields(answer, case.expect), marks=marker.marks(answer, case))
        for answer in answers
    ]


def _fields(answer: Answer, expect: str) -> dict[str, Any]:
    found, score = answer.resolution, answer.score
    corrections = (f'read "{typo}" as "{word}"' for typo, word in found.corrections.items())
    passed = answer.passes(expect)
    fields: dict[str, Any] = {
        "phrase": found.phrase,
        "verdict": answer.verdict,
        "passed": passed,
        "confidence": found.confidence,
        "suggestion": answer.suggestion if expect in SURE else None,
        "object": found.index,
        "objects": len(found.scene.objects),
        "unknown_words": ", ".join(found.unknown_words) or None,
        "findings": joined(map(str, answer.findings)),
        "notes": joined(
            [*corrections, *_more_objects(answer), *answer.notes, *map(str, answer.advice)]
        ),
        "candidates": _candidates(answer),
        **found.specificity,
    }
    if found.object is not None:
        fields["x"], fields["y"] = found.object.click_point(scale=answer.settings.scale)
    if score is not None:
        names = "degree", "success", "probability"
        fields |= {name: getattr(score, name) for name in names} | {"target": score.targets[0]}
    elif answer.target_missing:
        fields |= dict.fromkeys(["degree", "success", "probability"], 0.0)
    elif found.ranking:
        likeliest = found.ranking[0]
        fields["degree"] = found.degrees[likeliest]
        fields["probability"] = found.probabilities[likeliest]
    return fields


def _more_objects(answer: Answer) -> Iterator[str]:
    """What the columns for one object have no room for."""
    found = answer.resolution
    if found.verdict == "group":
        yield f"objects {' + '.join(map(str, found.indices))}"
    if (goal := found.destination) is not None:
        yield f"destination {goal.verdict}: {' + '.join(map(str, goal.candidates)) or 'none'}"


def _candidates(answer: Answer) -> list[Candidate]:
    found = answer.resolution
    shown = found.ranking[:MAX_CANDIDATES]
    wanted = (*found.indices, *(answer.score.targets if answer.score is not None else ()))
    shown += [index for index in dict.fromkeys(wanted) if index not in shown]
    fitting, typed, candidates = found.candidates, as_typed(found), []
    for index, weighed in zip(shown, weighings(found, shown), strict=True):
        weighed["words"] = {typed.get(words, words): fit for words, fit in weighed["words"].items()}
        box = rounded(tuple(map(float, found.scene.objects[index].xyxy)), 1)
        candidates.append(Candidate(index, box, fits=index in fitting, **rounded(weighed, 3)))
    return candidates
