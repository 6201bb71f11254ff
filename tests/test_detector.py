import numpy as np
import pytest
from skimage import data

import singleout
from singleout.vision import detector
from singleout.vision.photo.owlvit import Proposals


@pytest.fixture(scope="module")
def transformers():
    return pytest.importorskip("transformers")


def test_a_noun_is_found_measured_and_told_from_an_absent_one(transformers):
    scene = singleout.analyze(data.coffee(), nouns=["cup", "spoon", "zebra"])
    x, y = scene.resolve("the cup").object.centroid
    assert 170 < x < 410 and 20 < y < 300
    spoon = scene.objects[scene.resolve("the spoon").ranking[0]]
    assert spoon.label == "spoon" and spoon.centroid[0] > x
    assert scene.resolve("the zebra").verdict == "no_match"


def test_a_cat_is_not_the_best_guess_for_a_dog(transformers):
    assert singleout.analyze(data.chelsea(), nouns=["dog"]).resolve("the dog").verdict == "no_match"


def test_a_folder_without_a_model_is_refused_in_one_line(transformers, tmp_path):
    with pytest.raises(OSError, match=r"^cannot load the detector .*$"):
        detector.find_nouns(data.coffee(), ["cup"], model=tmp_path)


@pytest.mark.parametrize("nouns", ["cup", [], [" "], [3], None])
def test_nouns_must_be_a_list_of_names(nouns):
    with pytest.raises(ValueError, match="list of names"):
        detector.find_nouns(data.coffee(), nouns)


def test_boxes_on_one_object_vote_and_boxes_apart_stay_apart():
    xyxy = np.array([[0.1, 0.1, 0.4, 0.4], [0.12, 0.1, 0.42, 0.4], [0.6, 0.6, 0.9, 0.9]])
    boxes, cues = detector.instances(Proposals(xyxy, np.zeros((3, 1)), np.zeros((3, 1))), 0)
    assert boxes == pytest.approx(np.array([[0.11, 0.1, 0.41, 0.4], xyxy[2]]))
    assert cues["behind_best"] == pytest.approx([0, np.log(0.5)])
