"""A scene as rows: what was measured, and the degrees that the terms make of it."""

from collections.abc import Iterable
from typing import Any

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.scene.objects import Contents, SceneObject
from singleout.scene.text import did_you_mean

# These are true of pairs and groups, and not of one object.
NOT_OF_ONE = ("relation", "arrangement")


def table_of(scene: Contents, terms: Iterable[str] | None) -> list[dict[str, Any]]:
    columns = {name: degrees.tolist() for name, degrees in degrees_of(scene, terms).items()}
    rows = []
    for each in scene.objects:
        own = _measured(each)
        rows.append(own | {n: column[each.index] for n, column in columns.items() if n not in own})
    return rows


def degrees_of(scene: Contents, terms: Iterable[str] | None) -> dict[str, Degrees]:
    """Each as "the ... one" would have it. No judge is asked, so a colour goes by the pixels."""
    evaluator, domain = scene.discourse.evaluator, scene.discourse.domain
    stated = {f"{name} {value}": each for (name, value), each in domain.attributes.items()}
    known = [n for n, t in scene.vocabulary.terms.items() if t.kind not in NOT_OF_ONE]
    classes = stated | dict(domain.fits)
    checked = [*filter(domain.can_check, known), *classes]
    wanted = checked if terms is None else [terms] if isinstance(terms, str) else list(terms)
    for name in (name for name in wanted if name not in checked):
        raise ValueError(f"this scene has no degrees for {name!r}{did_you_mean(name, checked)}")

    def of_term(name: str) -> Degrees:
        if domain.term(name).kind in domain.unsettled:
            return evaluator.absolute(name)
        return evaluator.read((x.Word(name),)).fits[0]

    return {name: classes[name] if name in classes else of_term(name) for name in wanted}


def _measured(thing: SceneObject) -> dict[str, Any]:
    if thing.scene.measurements is None:
        return {"object": thing.index}
    color = dict(zip(("hue", "saturation", "brightness"), thing.hsb or [None] * 3, strict=True))
    x, y = thing.centroid
    known = {"label": thing.label, "caption": thing.text, "role": thing.role}
    return {"object": thing.index, **color, "area": thing.area, "x": x, "y": y, **known}
