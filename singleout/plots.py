"""Pictures of a scene and of what a phrase picks out in it.

Neither function touches pyplot, so they need no display and leave your own figures alone.
"""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from singleout.files.figures import Destination, saved
from singleout.scene.drawing import resolution_figure, scene_figure
from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score

__all__ = ["draw_resolution", "draw_scene"]


def draw_scene(
    scene: Contents,
    path: Destination | None = None,
    *,
    phrases: Sequence[str] | Mapping[int, str] = (),
) -> Figure:
    """Draw the picture with its objects boxed and numbered, but for the models' doubtful ones.

    Args:
        scene: Any scene that has boxes.
        path: Where to save it, in the format that the suffix names; or a binary file, for PNG.
        phrases: Listed beside the picture: one for each object, or some by number.

    Returns:
        The Matplotlib figure.

    >>> import singleout
    >>> scene = singleout.from_boxes([(10, 10, 30, 30)], size=(60, 40))
    >>> len(draw_scene(scene, phrases=["the box"]).axes)
    2
    """
    return saved(scene_figure(scene, phrases), path)


def draw_resolution(found: Resolution | Score, path: Destination | None = None) -> Figure:
    """Draw the picture beside the likeliest objects' degrees.

    Blue marks the target or the object picked, orange the others that fit, and green a
    destination.

    Args:
        found: What `Scene.resolve`, `Scene.score` or `singleout.find` returned.
        path: Where to save it, in the format that the suffix names; or a binary file, for PNG.

    Returns:
        The Matplotlib figure.

    >>> import singleout
    >>> scene = singleout.from_boxes([(10, 10, 30, 30)], size=(60, 40), labels=["cup"])
    >>> draw_resolution(scene.resolve("the cup")).get_suptitle()  # doctest: +ELLIPSIS
    '“the cup”: unique, confidence ...'
    """
    return saved(resolution_figure(found), path)
