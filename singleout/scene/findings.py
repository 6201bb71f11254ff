"""Whether an instruction that singles out an object does so for everyone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from singleout.reg import expression as x
from singleout.reg.generation.attributes import attributes
from singleout.reg.verdict import candidates
from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score
from singleout.vision.cvd import DEFICIENCIES, check_deficiency, confusable
from singleout.vision.shapes import SHAPES

SENSES = ("color", "size", "position", "relation")
# WCAG allows these, with a named landmark, because they also give the order of reading.
READING_ORDER = ("above", "below")


@dataclass(frozen=True)
class Finding:
    """A reason why some people cannot follow an instruction.

    `rule` is a deficiency, "WCAG 1.4.1" or "WCAG 1.3.3". `rivals` are the objects that those
    people could take for the target, and `suggestion` is a phrase that would work for them.
    """

    rule: str
    message: str
    rivals: tuple[int, ...] = ()
    suggestion: str | None = None

    def __str__(self) -> str:
        advice = f"; try {self.suggestion!r}" if self.suggestion else ""
        return f"{self.rule}: {self.message}{advice}"


def color_vision(
    scene: Contents, phrase: str, cvd: bool | str | Collection[str] = True
) -> list[Finding]:
    """Check that a phrase keeps its object, group and destination with a colour-vision deficiency.

    People learn the colour names on what they see, so the test is not whether red still looks
    red, but whether a rival looks the same.

    Args:
        scene: What `analyze` made of the picture.
        phrase: The instruction.
        cvd: True or "all"; or any of "protanopia", "deuteranopia" and "tritanopia".

    Returns:
        A `Finding` for each deficiency under which the phrase fails.

    >>> import numpy as np, singleout
    >>> image = np.full((40, 90, 3), 255, np.uint8)
    >>> image[10:30, 10:30], image[10:30, 60:80] = (200, 70, 50), (80, 140, 45)
    >>> color_vision(singleout.analyze(image), "the red one", "deuteranopia")[0].rivals
    (1,)
    """
    named = DEFICIENCIES if cvd is True or cvd == "all" else [cvd] if isinstance(cvd, str) else cvd
    found, findings = Resolution.of(scene, phrase), []
    for deficiency in named or ():
        check_deficiency(deficiency)
        for each, rivals in _failing(found, deficiency):
            subject = repr(phrase) if each is found else f"the destination {each.phrase!r}"
            message = f"{subject} fails, since {_lookalikes(each, rivals)}"
            suggestion = _without(found, ["color"]) if each is found else None
            findings.append(Finding(deficiency, message, rivals, suggestion))
    return findings


def wcag(scene: Contents, phrase: str) -> list[Finding]:
    """Check a unique phrase against the Web Content Accessibility Guidelines.

    Args:
        scene: What `analyze` made of the picture.
        phrase: The instruction.

    Returns:
        A `Finding` if it rests on colour alone (1.4.1), and one if on shape, size or place (1.3.3).

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
    >>> [finding.rule for finding in wcag(scene, "the one on the left")]
    ['WCAG 1.3.3']
    """
    found, findings = Resolution.of(scene, phrase), []
    if found.index is None:
        return []
    by_color = _color_rivals(found, None)
    if by_color is not None:
        message = (
            f"{phrase!r} rests on colour alone: without colour, {_lookalikes(found, by_color)}"
        )
        findings.append(Finding("WCAG 1.4.1", message, by_color, _without(found, ["color"])))
    senses = {part: sense for part in found.expression if (sense := _sense(part, scene))}
    rest = tuple(part for part in found.expression if part not in senses)
    left = candidates(scene.discourse.evaluator.read(rest).degrees)
    named = any(isinstance(part, x.Described | x.Noun) for part in rest)
    if senses and (left != [found.index] or (not named and by_color is None)):
        kinds = " and ".join(
            sorted({*senses.values(), *(["colour"] if by_color is not None else [])})
        )
        message = f"{phrase!r} rests on {kinds} alone, which a screen reader does not convey"
        rivals = tuple(index for index in left if index != found.index)
        caption = _without(found, SENSES) if scene.objects[found.index].text else None
        findings.append(Finding("WCAG 1.3.3", message, rivals, caption))
    return findings


def _sense(part: x.Expression, scene: Contents) -> str | None:
    """Whether a part gives the shape, size or position, if any of them."""
    domain = scene.discourse.domain
    if isinstance(part, x.Noun):
        graded = [] if domain.labels_for(part.name) else domain.graded_classes(part.name)
        return "shape" if graded and graded[0] in SHAPES else None
    kinds = attributes((part,), domain)
    if kinds.get("relation") in READING_ORDER and "landmark-text" in kinds:
        return None
    return (
        "size" if "size" in kinds else "position" if {"position", "relation"} & {*kinds} else None
    )


def _failing(found: Resolution, deficiency: str) -> Iterator[tuple[Resolution, tuple[int, ...]]]:
    """The first of the thing and its destination that has rivals, with those."""
    goal = found.destination if found.indices else None
    for each in (found,) if goal is None else (found, goal):
        rivals = _color_rivals(each, deficiency, None if each is found else found.phrase)
        if rivals is not None:
            yield each, rivals
            return


def _color_rivals(
    found: Resolution, deficiency: str | None, within: str | None = None
) -> tuple[int, ...] | None:
    """What else the phrase could mean to someone with `deficiency`, or who sees no colour at all.

    None if it still works. Whatever looks like the target, or like a landmark, is given its colour.
    A destination is heard `within` its whole phrase.
    """
    scene, measured = found.scene, found.scene.measurements
    colored = any(x.is_color(part, scene.vocabulary) for part in x.walk(found.expression))
    if not found.indices or measured is None or measured.rgb is None or not colored:
        return None
    for anchor in _anchors(found):
        alike: NDArray[np.bool_] = np.ones(len(measured), bool)
        if deficiency:
            alike = confusable(measured.rgb, anchor, deficiency)
        rgb = np.where(alike[:, None], measured.rgb[anchor], measured.rgb)
        seen = replace(scene, measurements=replace(measured, rgb=rgb))
        heard = Resolution.of(seen, within or found.phrase)
        if within and heard.destination is not None:
            heard = heard.destination
        if heard.indices != found.indices:
            others = [index for index in heard.candidates if index not in found.indices]
            rivals = others or np.flatnonzero(alike).tolist()
            return tuple(index for index in rivals if others or index != anchor)
    return None


def _anchors(found: Resolution) -> Iterator[int]:
    """The target, then the best fit of each landmark: the objects that must be recognised."""
    yield from found.indices
    for part in x.walk(found.expression):
        for landmark in x.landmarks_of(part):
            plain = tuple(each for each in landmark if not isinstance(each, x.Compared))
            yield int(found.scene.discourse.evaluator.read(plain).degrees.argmax())


def _lookalikes(found: Resolution, rivals: tuple[int, ...]) -> str:
    others = ", ".join(map(str, rivals[:5])) + (" and more" if len(rivals) > 5 else "")
    plural = "s" if len(rivals) > 1 else ""
    meant = f"object {found.index}" if found else "one of the group"
    return f"{meant} cannot be told from object{plural} {others}"


def _without(found: Resolution, avoid: Collection[str]) -> str | None:
    """The nearest phrase that works with no word of these kinds."""
    domain = found.whole.domain

    def is_barred(part: x.Expression) -> bool:
        return any(kind.endswith(tuple(avoid)) for kind in attributes((part,), domain))

    target = found.scene.target_of(found.indices)
    return Score(found, target, avoid=tuple(avoid)).rewording(is_barred)
