"""Pictures of a scene, of what a phrase picks out in it, and of what terms mean.

None touches pyplot, so they need no display and leave your own figures alone.
"""

from collections.abc import Iterable, Mapping, Sequence

from matplotlib.figure import Figure

from singleout.files.figures import Destination, saved
from singleout.fuzzy import load_vocabulary
from singleout.scene.drawing import resolution_figure, scene_figure
from singleout.scene.memberships import terms_figure
from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score
from singleout.scene.vocabularies import VocabularySource

__all__ = ["draw_resolution", "draw_scene", "draw_terms"]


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


def draw_terms(
    terms: Iterable[str],
    path: Destination | None = None,
    *,
    scene: Contents | None = None,
    vocabulary: VocabularySource | None = None,
) -> Figure:
    """Draw some terms' membership functions, with a panel for each column that they read.

    The curves are those of `when`. What `unless` cuts out, and what a size or a place gains by
    leading its rivals, are not drawn; `Scene.table` has the whole degrees.

    Args:
        terms: Their names, such as ["red", "orange", "small"].
        path: Where to save it, in the format that the suffix names; or a binary file, for PNG.
        scene: Its objects are marked on the curves, under their numbers.
        vocabulary: By default the scene's, or else "english".

    Returns:
        The Matplotlib figure.

    >>> [axes.get_xlabel() for axes in draw_terms(["red", "blue"], vocabulary="paper").axes]
    ['hue, in degrees', 'saturation']
    """
    words = load_vocabulary(vocabulary or ("english" if scene is None else scene.vocabulary))
    return saved(terms_figure(terms, words, scene), path)
