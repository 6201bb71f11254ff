import importlib.metadata
import json

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
import pytest

import singleout
from singleout.vision.coco import read_coco
from singleout.vision.detections import measure_detections
from singleout.vision.photo.color import GLOW

SIZE = 200, 120
BOXES = np.array([[120, 30, 180, 90], [20, 30, 80, 90]], float)


@pytest.fixture
def masks():
    """A disc on the right and a triangle on the left, each filling its box."""
    drawn = np.zeros((2, 120, 200), np.uint8)
    cv2.circle(drawn[0], (150, 60), 29, 1, cv2.FILLED)
    cv2.fillPoly(drawn[1], [np.array([[20, 89], [79, 89], [50, 30]])], 1)
    return drawn > 0


@pytest.fixture
def image(masks):
    drawn = np.full((120, 200, 3), (40, 160, 60), np.uint8)
    drawn[masks[0]], drawn[masks[1]] = (220, 30, 30), (30, 60, 220)
    return drawn


def test_boxes_alone_keep_their_order_and_have_no_pixels():
    measured = measure_detections(None, boxes=BOXES, labels=["cup", None], size=SIZE)
    assert measured.centroid_xy.tolist() == [[150, 60], [50, 60]]
    assert measured.area_px.tolist() == [3600, 3600]
    assert measured.labels == ["cup", None]
    assert measured.rgb is None and measured.masks is None and not measured.fits


@pytest.mark.parametrize("kind", ["flat", "photo"])
def test_the_color_in_a_box_is_the_foregrounds(image, kind):
    # Half of the triangle's box is green.
    red, blue = measure_detections(image, boxes=BOXES, is_photo=lambda: kind == "photo").rgb
    assert red[0] > 5 * red[1] and blue[2] > 3 * blue[1]


def test_boxes_on_flat_art_get_flat_shapes(image):
    measured = measure_detections(image, boxes=BOXES)
    assert [measured.shape(0), measured.shape(1)] == ["circle", "triangle"]


def test_masks_may_cover_the_picture_or_the_box_or_stand_alone(image, masks):
    areas = masks.sum(axis=(1, 2)).tolist()
    cropped = [masks[0, 30:90, 120:180], masks[1, 30:90, 20:80]]
    for boxes, given in (BOXES, masks), (BOXES, cropped), (None, masks), (BOXES, masks * 255):
        assert measure_detections(image, boxes=boxes, masks=given).area_px.tolist() == areas


def test_a_thin_mask_keeps_its_own_color():
    picture, cable = np.full((900, 900, 3), 240, np.uint8), np.eye(900, dtype=bool)
    picture[cable] = 200, 0, 0
    measured = measure_detections(picture, boxes=None, masks=[cable], is_photo=lambda: True)
    assert measured.rgb[0] == pytest.approx([200 * (1 + GLOW), 0, 0], abs=2)


def test_a_supervision_result_brings_its_masks_names_and_ids(image, masks):
    names, ids = np.array(["ball", "tent"]), np.array([7, 9])
    result = pytest.importorskip("supervision").Detections(
        np.array(BOXES, float), np.array(masks), tracker_id=ids, data={"class_name": names}
    )
    scene = singleout.analyze(image, boxes=result)
    assert scene.resolve("the blue tent").object.track_id == 9
    assert scene.objects[0].area == masks[0].sum()


def ultralytics_result(image, boxes, masks=None):
    """Boxes are rows of x0, y0, x1, y1, track id, score and class."""
    torch = pytest.importorskip("torch")
    with pytest.MonkeyPatch.context() as patch, np.printoptions():
        patch.setattr(PIL.Image, "open", PIL.Image.open)  # it replaces this, and NumPy's format
        # It notes torchvision's version on import, but its results do not use that library.
        real = importlib.metadata.version
        patch.setattr(
            importlib.metadata, "version", lambda n: "0.0" if n == "torchvision" else real(n)
        )
        patch.setenv("YOLO_OFFLINE", "true")
        results = pytest.importorskip("ultralytics.engine.results")
    masks = None if masks is None else torch.tensor(np.array(masks), dtype=torch.float32)
    names = {0: "tent", 5: "ball"}
    return results.Results(image, "a.png", names, torch.tensor(boxes).float(), masks)


def test_ultralytics_masks_keep_their_holes_and_lose_their_padding():
    image, ring = np.full((120, 200, 3), 255, np.uint8), np.zeros((256, 400), np.uint8)
    cv2.circle(cv2.circle(image, (60, 60), 50, (220, 30, 30), -1), (60, 60), 36, (30, 60, 220), -1)
    cv2.circle(cv2.circle(ring, (120, 128), 100, 1, -1), (120, 128), 72, 0, -1)
    result = ultralytics_result(image, [[10, 10, 111, 111, 4, 0.9, 5]], [ring])
    (found,) = singleout.analyze(image, boxes=[result]).objects
    assert (found.color, found.label, found.track_id) == ("red", "ball", 4)
    assert found.centroid == pytest.approx((60.5, 60.5), abs=1)
    with pytest.raises(ValueError, match=r"made on a picture of size \(200, 120\)"):
        singleout.analyze(image[:115], boxes=result)


def test_the_boxes_of_an_ultralytics_result_keep_their_ids_and_need_its_names(image):
    result = ultralytics_result(image, [[*BOXES[0], 4, 0.9, 5], [*BOXES[1], 7, 0.9, 0]])
    scene = singleout.analyze(image, boxes=result.boxes, labels=result.names)
    assert scene.resolve("the tent").object.track_id == 7
    with pytest.raises(ValueError, match="pass the whole result"):
        singleout.analyze(image, boxes=result.boxes)


def test_an_unconfirmed_track_has_no_id(image):
    result = pytest.importorskip("supervision").Detections(
        np.array([*BOXES, [0, 0, 9, 9]], float), tracker_id=np.array([-1, 0, -1])
    )
    for scene in singleout.track([singleout.analyze(image, boxes=result)] * 2):
        assert [each.track_id for each in scene.objects] == [None, 0, None]


@pytest.mark.parametrize("empty", [[50, 50, 50, 70], [200, 0, 200, 120], [0, 0, 0, 0]])
def test_an_empty_box_keeps_its_number_and_matches_nothing(image, empty):
    given = {"labels": ["ball", "ball"]}
    scenes = [singleout.analyze(image, boxes=[empty, BOXES[0]], **given)]
    scenes += [
        singleout.from_boxes([empty, BOXES[0]], size=SIZE, **given),
        *singleout.track(scenes),
    ]
    for scene in scenes:
        phrases = "the ball", "the smallest object", "the leftmost one", "the one that is no tent"
        assert [scene.resolve(phrase).ranking[0] for phrase in phrases] == [1] * 4
        assert (scene.resolve("the ball").index, scene.describe(1).text) == (1, "the ball")


def test_an_empty_mask_keeps_its_number(image, masks):
    scene = singleout.analyze(image, masks=[0 * masks[0], masks[0]])
    assert scene.resolve("the object").index == 1


def turned_photo(path, image, orientation):
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = orientation
    PIL.Image.fromarray(image).save(path, exif=exif)
    return path


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_and_masks_turn_with_a_photo_where_their_size_tells(
    image, masks, orientation, tmp_path
):
    path = turned_photo(tmp_path / "a.png", image, orientation)
    plain = sorted(singleout.analyze(path).objects, key=lambda each: each.color, reverse=True)
    for given in {"boxes": singleout.Detections(BOXES, size=SIZE)}, {"masks": masks}:
        objects = singleout.analyze(path, **given).objects
        assert [each.color for each in objects] == [each.color for each in plain]
        assert np.allclose([o.xyxy for o in objects], [o.xyxy for o in plain], atol=2)


@pytest.mark.parametrize("orientation", [3, 6])
def test_a_turned_pil_image_with_bare_boxes_is_refused(image, orientation, tmp_path):
    photo = PIL.Image.open(turned_photo(tmp_path / "a.png", image, orientation))
    with photo, pytest.raises(ValueError, match="exif_transpose"):
        singleout.analyze(photo, boxes=BOXES)


def test_a_coco_crowd_is_not_one_person_and_results_get_advice(image, tmp_path):
    rows = [
        {"image_id": 1, "category_id": 1, "bbox": [0, 0, n, n], "iscrowd": n > 50}
        for n in (90, 20, 40)
    ]
    pictures = [{"id": 1, "file_name": "a.png", "width": 200, "height": 120}]
    whole = {"images": pictures, "annotations": rows, "categories": [{"id": 1, "name": "person"}]}
    (path := tmp_path / "coco.json").write_text(json.dumps(whole))
    assert (
        singleout.analyze(image, boxes=read_coco(path)["a.png"]).resolve("the biggest person").index
        == 2
    )
    path.write_text(json.dumps(rows))
    with pytest.raises(ValueError, match=r'results.*"annotations"'):
        read_coco(path)


def test_a_box_that_overshoots_the_frame_is_clipped():
    assert measure_detections(None, boxes=[[-5, 100, 30, 125]], size=SIZE).xyxy.tolist() == [
        [0, 100, 30, 120]
    ]


def test_no_boxes_make_an_empty_scene(image):
    assert len(measure_detections(image, boxes=[], labels=[], is_photo=lambda: True)) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"boxes": np.ones((3, 5))}, r"shape \(3, 5\); drop the score"),
        ({"boxes": [1, 2, 3, 4]}, "put a single box in a list"),
        ({"boxes": [[1, 2, 3, 4], [1, 2]]}, "N x 4"),
        ({"boxes": "boxes.json"}, "N x 4"),
        ({"boxes": [[0, 0, 9, np.nan]]}, "box 0 .* not finite"),
        ({"boxes": [[0, 0, 9, 9], [50, 50, 20, 20]]}, r"box 1 .* \(x, y, width, height\)"),
        ({"boxes": [[300, 0, 400, 50]]}, "outside the 200 x 120 picture"),
        ({"boxes": [[0.1, 0.2, 0.5, 0.9]]}, "normalized"),
        ({"boxes": np.tile(BOXES, (5001, 1))}, "limit is 10,000"),
        ({"boxes": BOXES, "labels": ["cup"]}, "each of the 2 boxes, got 1"),
        ({"boxes": BOXES, "labels": "ab"}, "got a str"),
        ({"boxes": BOXES, "labels": [3, 4]}, "not class ids"),
        ({"boxes": BOXES, "masks": np.ones((2, 28, 28))}, r"mask 0 .* shape \(28, 28\)"),
    ],
)
def test_bad_detections_are_refused_with_the_cause(image, arguments, message):
    with pytest.raises(ValueError, match=message):
        measure_detections(image, **arguments)


def test_masks_out_of_order_are_refused(image, masks):
    with pytest.raises(ValueError, match="same order"):
        measure_detections(image, boxes=BOXES, masks=masks[::-1])


@pytest.mark.parametrize("size", [None, (0, 5), (5,), (np.nan, 5), "ab"])
def test_boxes_without_pixels_need_a_size(size):
    with pytest.raises(ValueError, match="size must be"):
        measure_detections(None, boxes=BOXES, size=size)


def write_coco(path, segmentation, category_id=1):
    annotation = {"image_id": 4, "category_id": category_id, "bbox": [20, 30, 60, 60]}
    content = {
        "images": [
            {"id": 4, "file_name": "a.png", "width": 200, "height": 120},
            {"id": 5, "file_name": "empty.png", "width": 200, "height": 120},
        ],
        "annotations": [annotation | {"segmentation": segmentation}],
        "categories": [{"id": 1, "name": "tent"}],
    }
    path.write_text(json.dumps(content), "utf-8-sig")
    return path


def test_coco_polygons_and_both_run_length_forms_give_the_mask(image, tmp_path):
    coco = pytest.importorskip("pycocotools.mask")
    column = {"size": [120, 200], "counts": [50 * 120 + 40, 30, 150 * 120 - 70]}
    packed = column | {"counts": coco.frPyObjects(column, 120, 200)["counts"].decode()}
    square = [[20, 30, 40, 30, 40, 50, 20, 50]]
    for segmentation, area in (square, 400), (column, 30), (packed, 30), ([], 3600):
        pictures = read_coco(write_coco(tmp_path / "coco.json", segmentation))
        measured = measure_detections(image, boxes=pictures["a.png"])
        assert (measured.labels, measured.area_px.tolist()) == (["tent"], [area])
        assert len(measure_detections(image, boxes=pictures["empty.png"])) == 0


def test_a_broken_coco_file_names_the_fault(image, tmp_path):
    with pytest.raises(ValueError, match="category_id 2"):
        read_coco(write_coco(tmp_path / "coco.json", [], category_id=2))
    (tmp_path / "coco.json").write_text('{"images": []}')
    with pytest.raises(ValueError, match="missing required field `annotations`"):
        read_coco(tmp_path / "coco.json")


@pytest.mark.parametrize("counts", [[10, 10**6], [10, 20]])
def test_run_lengths_that_do_not_fill_the_picture_are_refused(image, tmp_path, counts):
    pytest.importorskip("pycocotools")
    path = write_coco(tmp_path / "coco.json", {"size": [120, 200], "counts": counts})
    with pytest.raises(ValueError, match=r"mask 0 of a\.png"):
        measure_detections(image, boxes=read_coco(path)["a.png"])


def test_given_centroids_are_turned_with_their_boxes(tmp_path):
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = 6
    PIL.Image.new("RGB", (200, 100), "white").save(path := tmp_path / "turned.jpg", exif=exif)
    boxes, middles = [(10, 10, 30, 30), (170, 70, 190, 90)], [(20, 20), (180, 80)]
    seen = singleout.Detections(boxes, labels=["cup"] * 2, size=(200, 100), centroids=middles)
    assert [each.centroid for each in singleout.analyze(path, boxes=seen).objects] == [
        (80, 20),
        (20, 180),
    ]
