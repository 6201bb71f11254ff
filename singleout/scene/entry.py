"""The ways to make a scene, and the one call that answers a phrase."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from singleout.scene.domains import stated_domain
from singleout.scene.judging import Judge
from singleout.scene.lazy import LazyScene, read_picture, scene_of
from singleout.scene.options import Options
from singleout.scene.resolution import Resolution
from singleout.scene.scene import Scene
from singleout.scene.vocabularies import VocabularySource, Word, vocabulary_for
from singleout.vision.detections import measure_detections
from singleout.vision.page.browsers import is_browser


def find(image: Any, phrase: str, **options: Any) -> Resolution[Scene]:
    """Say which object of a picture a phrase means.

    The picture and the phrase choose the finders. A screen's text is read, if the `ocr` extra is
    installed. A photograph goes to the pretrained models if the phrase needs them and the `detect`
    extra is installed.

    Args:
        image: A path, the bytes of a file, a PIL image, an array, a ROS image message, or a live
            page: Playwright's, or a driver of Selenium's or Appium's.
        phrase: English, such as "the small red circle" or "Tap Save".
        **options: Those of `analyze`. `text=False` and `detect=False` rule those finders out.

    Returns:
        The `Resolution`, which is true only if the phrase singles out one object. Its `scene`
        takes more phrases.

    >>> import numpy as np
    >>> image = np.full((40, 90, 3), 255, np.uint8)
    >>> image[10:30, 10:30], image[10:30, 60:80] = (220, 30, 30), (30, 60, 220)
    >>> find(image, "the blue square").object.centroid
    (70.0, 20.0)
    """
    return LazyScene(image, Options(**options)).resolve(phrase)


def analyze(
    image: Any,
    *,
    boxes: Any = None,
    masks: Any = None,
    labels: Any = None,
    finder: Callable[[Any], Any] | None = None,
    judge: Judge | str | PathLike[str] | None = None,
    nouns: Iterable[str] | None = None,
    detect: bool = False,
    model: str | PathLike[str] | None = None,
    device: str | None = None,
    calibration: str | PathLike[str] | None = None,
    text: bool | None = None,
    elements: bool = True,
    channels: str = "rgb",
    depth: Any = None,
    intrinsics: Any = None,
    rectified: bool | None = None,
    depth_unit: float | None = None,
    roi: Sequence[float] | None = None,
    kind: str = "auto",
    cvd: str | None = None,
    vocabulary: VocabularySource = "english",
    words: Mapping[str, Word] | None = None,
    listener: str = "camera",
    speaker: str | None = None,
) -> Scene:
    """Find and measure the objects in a picture. By default, OpenCV segments it.

    Args:
        image: A path, the bytes of a file, a PIL image, an array, a ROS image message, or a live
            page: Playwright's, or a driver of Selenium's or Appium's.
        boxes: Your own objects: N x 4 as (x0, y0, x1, y1), a `Detections`, or a result from
            supervision or Ultralytics.
        masks: A mask of the picture, or of its box, for each of your objects.
        labels: A name such as "cup" for each of your objects.
        finder: Your own function from the RGB array to anything that `boxes` takes.
        judge: Your own function of the scene and a description, such as "striped mug". It gives
            each object's chance of fitting, or None to leave the words to the built-in judges.
            Or the name or folder of a SigLIP, CLIP or vision-language model, to examine the crops.
        nouns: Have the pretrained models find just these things. It needs the `detect` extra.
        detect: Have them find every object, or look at yours, so that any noun or look is judged.
        model: A zero-shot detector's name on the Hugging Face hub, or its folder.
        device: Where the models run, such as "cpu" or "cuda:1". By default, on any GPU.
        calibration: A file that `singleout calibrate` wrote for your own pictures or models.
        text: Find a screen's widgets and captions or, with other objects, read what is written
            on each. It needs the `ocr` extra, and is the default only for a live page.
        elements: False reads a live page from its pixels alone.
        channels: "bgr" for an array from OpenCV.
        depth: An array, file or ROS message aligned with the picture, for positions in metres.
        intrinsics: A ROS CameraInfo, the matrix K, or (fx, fy, cx, cy); it goes with `depth`.
        rectified: Whether the picture is a CameraInfo's rectified one, where that matters.
        depth_unit: The metres in one step of depth. By default, 0.001, or 1 for floats.
        roi: A box outside which nothing is sought.
        kind: "flat" or "photo", to overrule what the pixels suggest.
        cvd: "protanopia", "deuteranopia" or "tritanopia", to see the colours so.
        vocabulary: "english", "paper", a TOML file or a loaded vocabulary.
        words: Your own words, each with a function from a `SceneObject` to a degree in [0, 1].
        listener: Where whoever is told stands, as the camera sees it: "camera", "across", "left"
            or "right". "Your left" and "closest to you" follow from it.
        speaker: The same for "my left". It is the camera by default, but with depth it is unknown.

    Returns:
        The `Scene`.

    Raises:
        ValueError: The input is not a picture, or the options contradict each other.
        OSError: The file is missing or damaged.

    >>> import numpy as np
    >>> image = np.full((40, 90, 3), 255, np.uint8)
    >>> image[10:30, 10:30], image[10:30, 60:80] = (220, 30, 30), (30, 60, 220)
    >>> scene = analyze(image, words={"ripe": lambda thing: thing.rgb[0] / 255})
    >>> scene.resolve("the ripe one").index, scene.resolve("the square that is not ripe").index
    (0, 1)
    """
    given = {name: value for name, value in locals().items() if name != "image"}
    given["detect"] = detect or None
    options = Options(**given)
    if is_browser(image):
        return LazyScene(image, options).scene
    return scene_of(read_picture(image, options), options)


def from_boxes(
    xyxy: Any,
    *,
    size: tuple[int, int],
    labels: Any = None,
    judge: Judge | None = None,
    vocabulary: VocabularySource = "english",
    words: Mapping[str, Word] | None = None,
    listener: str = "camera",
    speaker: str | None = None,
) -> Scene:
    """Make a scene from boxes alone, with no pixels and so no colours.

    Args:
        xyxy: N x 4 as (x0, y0, x1, y1), or anything else that `analyze` takes as `boxes`.
        size: The (width, height) of the picture that they lie in.
        labels: A name such as "dog" for each box.
        judge: A function, as for `analyze`.
        vocabulary: As for `analyze`.
        words: As for `analyze`.
        listener: As for `analyze`.
        speaker: As for `analyze`.

    Returns:
        The `Scene`, whose objects keep their order.

    >>> boxes = [(0, 0, 40, 40), (60, 0, 100, 40)]
    >>> from_boxes(boxes, size=(100, 40), labels=["dog", "dog"]).resolve("right dog").index
    1
    """
    measured = measure_detections(None, boxes=xyxy, labels=labels, size=size)
    options = Options(
        judge=judge, vocabulary=vocabulary, words=words, listener=listener, speaker=speaker
    )
    return Scene.of(None, measured, options)


def from_attributes(
    objects: Iterable[Mapping[str, Any]],
    *,
    relations: Iterable[Sequence[Any]] = (),
    vocabulary: VocabularySource = "english",
) -> Scene:
    """Make a symbolic scene, from what is stated about each object.

    Args:
        objects: For each, its attributes. A value is crisp, or graded as in {"color": {"red":
            0.8}}. The attribute "type" gives the noun.
        relations: Each as (object, name, landmark), with a degree after it if it is graded.
        vocabulary: As for `analyze`.

    Returns:
        The `Scene`, whose objects have only `index` and `attributes`.

    >>> things = [{"type": "cube"}, {"type": "ball"}, {"type": "ball"}]
    >>> from_attributes(things, relations=[(1, "on", 0)]).describe(1).text
    'the ball on the cube'
    """
    loaded = vocabulary_for(vocabulary)
    scene = Scene(None, None, loaded, stated_domain(list(objects), relations, loaded))
    scene.check_columns()
    return scene
