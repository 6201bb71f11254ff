"""Which object does a phrase mean, and does the phrase single it out?

`find` answers one phrase about one picture. `analyze` makes a `Scene`, which resolves, scores and
writes any number of phrases.
"""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from singleout import testing
    from singleout.scene.entry import analyze, find, from_attributes, from_boxes
    from singleout.scene.objects import SceneObject
    from singleout.scene.resolution import Resolution
    from singleout.scene.scene import Scene
    from singleout.scene.score import Description, Score
    from singleout.scene.tracking import track
    from singleout.vision.detections import Detections

__version__ = "0.3.0.dev0"
__all__ = [
    "Description",
    "Detections",
    "Resolution",
    "Scene",
    "SceneObject",
    "Score",
    "analyze",
    "find",
    "from_attributes",
    "from_boxes",
    "testing",
    "track",
]
# Names load on first use, so that `singleout --help` does not wait for OpenCV.
_HOMES = {
    **dict.fromkeys(["analyze", "find", "from_attributes", "from_boxes"], "scene.entry"),
    **dict.fromkeys(["Description", "Score"], "scene.score"),
    "Detections": "vision.detections",
    "Resolution": "scene.resolution",
    "Scene": "scene.scene",
    "SceneObject": "scene.objects",
    "track": "scene.tracking",
}
_MODULES = ("accessibility", "fuzzy", "plots", "reg", "testing", "vision")

# In the source, three subpackages lie beside this one, and an archive or Git may drop their links.
if not (Path(__file__).with_name("vision") / "__init__.py").exists():
    __path__.append(str(Path(__file__).parents[1]))

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return importlib.import_module(f"singleout.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'singleout' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"singleout.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
