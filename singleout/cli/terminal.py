"""Answers as lines of plain text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import click

from singleout.files.messages import first_few
from singleout.scene.answer import Answer
from singleout.scene.objects import SceneObject
from singleout.scene.scene import Scene
from singleout.scene.text import aligned, printable

MAX_ROWS = 10
# Objects that fit worse than this explain nothing, once a few have been shown.
MIN_DEGREE, MIN_ROWS = 0.05, 3


def show(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, lines)))


def description(answer: Answer) -> str:
    """A generated phrase, which says so if it does not work."""
    phrase = answer.resolution.phrase
    if answer.findings:
        return f"{phrase} (fails with {', '.join(each.rule for each in answer.findings)})"
    if answer.passes():
        return phrase
    if answer.verdict in ("no_match", "unsure"):
        return f"{phrase} (doubtful)"
    rivals = [] if answer.score is None else answer.score.rivals
    return f"{phrase} ({f'also fits {first_few(rivals, MAX_ROWS)}' if rivals else answer.verdict})"


def descriptions(scene: Scene, described: Mapping[int, Answer]) -> Iterator[str]:
    if not described:
        yield "No objects were found."
        return
    rows = [["object", "what", "box", "probability", "phrase"]]
    for index, each in described.items():
        assert each.score is not None
        probability = f"{each.score.probability:.2f}"
        rows.append([*_identity(scene.objects[index]), probability, description(each)])
    yield from aligned(rows, left={1, 2, 4})


def answer(answer: Answer) -> Iterator[str]:
    """The verdict, each word's degree for the likeliest objects, the measures and any advice."""
    found, score = answer.resolution, answer.score
    yield f"{answer.verdict}: {_headline(answer)}"
    if (goal := found.destination) is not None:
        yield f"Destination, {goal.verdict}: {_headline(Answer(goal, answer.settings))}"
    for typo, word in found.corrections.items():
        yield f'Read "{typo}" as "{word}".'
    yield from (f"{note[0].upper()}{note[1:]}" for note in answer.notes)
    if found.scene.objects:
        yield ""
        yield from _explanation(answer)
        yield ""
        measures = (f"{name} {value:.2f}" for name, value in found.specificity.items())
        yield f"Confidence: {found.confidence:.2f}, in object {found.ranking[0]}"
        yield f"Specificity: {'  '.join(measures)}"
    if score is not None:
        yield (
            f"Target: {_objects(score.targets)}, degree {score.degree:.2f},"
            f" success {score.success:.2f} ({answer.settings.measure}),"
            f" probability {score.probability:.2f}, reward {score.reward:.2f}"
        )
    yield from (f"Fails with {finding}" for finding in answer.findings)
    yield from map(str, answer.advice)
    if score is None and found.question:
        yield f"Ask: {found.question}"
    if answer.suggestion and not answer.findings:
        whose = f", for object {found.ranking[0]}" if score is None else ""
        yield f"Say instead{whose}: {answer.suggestion}"
    elif score is not None and not score:
        yield "No phrase singles out the target."


def _headline(answer: Answer) -> str:
    found = answer.resolution
    if found.verdict == "not_understood":
        return ", ".join(f'"{word}"' for word in found.unknown_words)
    if found.verdict == "ambiguous":
        return f'"{found.phrase}" fits objects {first_few(found.candidates, MAX_ROWS)}'
    if found.verdict == "unsure":
        guess = f"; the best guess is object {found.ranking[0]}" if found.ranking else ""
        return f'there is too little evidence for "{found.phrase}"{guess}'
    if found.verdict == "group":
        meant = f'"{found.phrase}" is {_objects(found.indices)}'
        return meant if answer.verdict == "group" else f"{meant}, not the target"
    if found.object is None:
        count = len(found.scene.objects)
        return f'"{found.phrase}" fits no object' if count else "no objects were found"
    x, y = found.object.click_point(scale=answer.settings.scale)
    meant = f'"{found.phrase}" is object {found.index}, at {x:.0f},{y:.0f}'
    if position := found.object.position_m:
        meant += f" and {','.join(f'{metres:.3f}' for metres in position)} m"
    return meant if answer.verdict == "unique" else f"{meant}, not the target"


def _explanation(answer: Answer) -> Iterator[str]:
    found = answer.resolution
    degrees = found.degrees
    fitting = [i for n, i in enumerate(found.ranking) if n < MIN_ROWS or degrees[i] >= MIN_DEGREE]
    shown = fitting[:MAX_ROWS]
    if answer.score is not None:
        shown += [index for index in answer.score.targets if index not in shown]
    columns = [*found.word_degrees.items()]
    columns += [("degree", degrees), ("probability", found.probabilities)]
    rows = [["object", "what", "box", *(name for name, _ in columns)]]
    for index in shown:
        cells = (f"{values[index]:.2f}" for _, values in columns)
        rows.append([*_identity(found.scene.objects[index]), *cells])
    yield from aligned(rows, left={1, 2})
    if len(degrees) > len(shown):
        yield f"and {len(degrees) - len(shown)} more"


def _identity(found: SceneObject) -> list[str]:
    caption = found.text and f'"{found.text[:30]}{"..." * (len(found.text) > 30)}"'
    what = " ".join(filter(None, [found.kind_in_color, caption or found.icon]))
    return [str(found.index), what, ",".join(f"{value:.0f}" for value in found.xyxy)]


def _objects(indices: Sequence[int]) -> str:
    return f"{'object' if len(indices) == 1 else 'objects'} {first_few(indices, MAX_ROWS)}"
