"""What surrounds the pretrained models: nouns, boxes and colours."""

import numpy as np
import pytest

from singleout.fuzzy import load_vocabulary
from singleout.scene.columns import color_columns
from singleout.vision.models.everyday import COLORS, everyday, sides
from singleout.vision.models.proposals import Proposals
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.region import Region


def competes(other, noun):
    return sides(noun, load_vocabulary())[1][everyday().words.index(other)]


def test_other_nouns_compete_with_one_but_its_kin_do_not():
    assert competes("zebra", "horse") and competes("can", "bottle") and competes("mug", "bowl")
    assert not (competes("mug", "cup") or competes("cup", "mug") or competes("apple", "food"))
    assert not competes("bottle", "mustard bottle")


def test_boxes_on_one_object_vote_and_boxes_apart_stay_apart():
    xyxy = np.array([[10.0, 10, 40, 40], [12, 10, 42, 40], [60, 60, 90, 90]])
    proposals = Proposals(xyxy, np.zeros((3, 1)))
    assert proposals.merged(np.zeros(3)).tolist() == [[11, 10, 41, 40], [60, 60, 90, 90]]


def name_of(main, other, light):
    """The name of a thing whose upper two fifths are `other`, beside a sheet of white paper."""
    image = np.full((100, 100, 3), (120, 100, 80), float)
    image[:30, :30], image[40:90, 40:90], image[40:60, 40:90] = 240, main, other
    mask = np.ones((50, 50), bool)
    rgb = measure_photo((image * light).astype(np.uint8), [Region((40, 40, 90, 90), mask)]).rgb
    terms, columns = load_vocabulary("english").terms, color_columns(rgb)
    return max(COLORS, key=lambda name: terms[name].degrees(columns.__getitem__)[0])


@pytest.mark.parametrize(
    ("name", "main", "other", "light"),
    [
        ("red", (190, 30, 40), (235, 235, 235), 1),  # a box with white print
        ("yellow", (20, 20, 20), (150, 130, 20), 1),  # a bus in shade, mostly windows
        ("yellow", (220, 190, 40), (220, 190, 40), 0.6),
        ("white", (230, 230, 230), (160, 160, 160), (0.72, 0.8, 0.88)),
        ("black", (30, 30, 34), (60, 60, 66), 1),
    ],
)
def test_a_thing_has_the_colour_that_people_call_it(name, main, other, light):
    assert name_of(main, other, light) == name
