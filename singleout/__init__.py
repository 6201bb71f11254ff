"""Which object does a phrase mean, and does the phrase single it out?"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from singleout import testing
    from singleout.scene.analysis import analyze, from_attributes, from_boxes
    from singleout.scene.objects import SceneObject
    from singleout.scene.results import Description, Resolution, Score
    from singleout.scene.scene import Scene
    from singleout.scene.tracking import track

__version__ = "0.1.0"
__all__ = [
    "Description",
    "Resolution",
    "Scene",
    "SceneObject",
    "Score",
    "analyze",
    "from_attributes",
    "from_boxes",
    "testing",
    "track",
]

# Names load on first use, so that `singleout --help` does not wait for OpenCV.
_HOMES = {
    **dict.fromkeys(["analyze", "from_attributes", "from_boxes"], "analysis"),
    **dict.fromkeys(["Description", "Resolution", "Score"], "results"),
    "Scene": "scene",
    "SceneObject": "objects",
    "track": "tracking",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in ("testing", "fuzzy", "reg", "vision"):
            return importlib.import_module(f"singleout.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'singleout' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"singleout.scene.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
