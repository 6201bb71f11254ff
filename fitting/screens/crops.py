"""Crops of the training screens, and what the part network should say of each of their cells."""

import random
from typing import NamedTuple

import cv2
import numpy as np
from examples import KINDS, Example

from singleout.vision import color
from singleout.vision.boxes import areas, overlap_sides, window
from singleout.vision.screen.layers import CELL_PX, FACES, INKS
from singleout.vision.screen.parts import cells_in, cores_of

CROP_PX = 320, 192
CELLS = CROP_PX[1] // CELL_PX, CROP_PX[0] // CELL_PX
WALLPAPER_SHARE = 0.06
GAP_WEIGHT = 8
# A screen with so few parts may not show its scale, and then is seen enlarged.
FEW_PARTS = 25
# Crops are centred on parts, more often on the kinds that are rare or hard to tell apart.
ATTENTION = {"text": 0.22, "icon": 0.7, "cell": 0.04, "bar": 0.7, "slice": 6, "pin": 4}
ATTENTION |= dict.fromkeys(["field", "dropdown", "text area", "slider", "radio", "switch"], 2)
SHARES = np.array([ATTENTION.get(kind, 1) for kind in KINDS])
# Each kind's layer, 0 for ink and 1 for faces, and its class there.
PLACES = np.array([(0, INKS.index(k)) if k in INKS else (1, FACES.index(k)) for k in KINDS])
MIDDLES = np.tile((np.indices(CELLS)[::-1].transpose(1, 2, 0) + 0.5) * CELL_PX, 2)


class Truth(NamedTuple):
    """`kinds` and `weights` are by layer and cell. The rest are for each cell in a core."""

    kinds: np.ndarray
    weights: np.ndarray
    cores: np.ndarray  # layer, row and column
    sides: np.ndarray
    roles: np.ndarray
    facts: np.ndarray


def worn(image, chance: random.Random):
    """The picture in other colours, or as lossy compression would leave it."""
    if chance.random() < 0.3:
        image = image[..., chance.sample(range(3), 3)]
    if chance.random() < 0.08:
        image = 255 - image
    if chance.random() < 0.2:
        image = cv2.convertScaleAbs(image, alpha=chance.uniform(0.8, 1), beta=chance.uniform(0, 12))
    return packed(np.ascontiguousarray(image), chance)


def packed(image, chance: random.Random):
    roll = chance.random()
    if roll < 0.25:
        data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(55, 95)])[1]
        return cv2.imdecode(data, cv2.IMREAD_COLOR)
    return cv2.GaussianBlur(image, (3, 3), chance.uniform(0.3, 0.6)) if roll < 0.32 else image


def pictures_in(example: Example):
    """Its larger pictures, which serve as wallpaper."""
    boxes = example.boxes[example.kinds == KINDS.index("picture")]
    pictures = (example.image[window(box)] for box in boxes[areas(boxes) > 150**2])
    return [each for each in pictures if np.mean(np.diff(each[::8], axis=1) != 0) > 0.5]


def on_wallpaper(crop, picture, chance: random.Random):
    """With the picture in place of its ground, and most often with light ink."""
    if np.median(crop[::8, ::8]) > 128 and chance.random() < 0.75:
        crop = 255 - crop
    ground, veil = np.median(crop[::8, ::8], axis=(0, 1)), chance.uniform(0.05, 0.55)
    paper = cv2.resize(picture[:, :: chance.choice([1, -1])], CROP_PX) * (1 - veil)
    paper += veil * 255 * (ground.mean() > 128)
    bare = 1 - np.minimum(color.distance(crop, ground) / 150, 1)[..., None]
    return np.clip(crop + bare * (paper - ground), 0, 255).astype(np.uint8)


def attention_of(example: Example):
    """More for ink of an unusual size, and for texts that nearly touch, as links in a line do."""
    boxes, heights = example.boxes, example.boxes[:, 3] - example.boxes[:, 1]
    is_text, is_icon = (example.kinds == KINDS.index(kind) for kind in ("text", "icon"))
    across, down = overlap_sides(boxes[1:], boxes[:-1]).T
    is_crowded = np.append(False, is_text[1:] & is_text[:-1] & (across > -16) & (down > 4))
    is_unusual = is_icon & ((heights <= 4) | (heights > 40)) | is_text & (heights > 24)
    return SHARES[example.kinds] * (1 + 6 * (is_crowded | is_unusual))


def sample(example: Example, pictures, chance: random.Random):
    image = example.image
    [(x0, y0, x1, y1)] = chance.choices(example.boxes, attention_of(example))
    zooms = 1, chance.uniform(0.68, 1), chance.uniform(1, 1.35), chance.uniform(1.35, 2.4)
    [zoom] = chance.choices(zooms, [8, 7, 4, 1 if len(example.boxes) > FEW_PARTS else 6])
    size = np.round(np.divide(CROP_PX, zoom)).astype(int)
    middle = np.array([chance.uniform(x0, x1), chance.uniform(y0, y1)])
    corner = middle - size * [chance.uniform(0.1, 0.9), chance.uniform(0.1, 0.9)]
    left, top = np.maximum(np.minimum(corner, image.shape[1::-1] - size), 0).astype(int)
    crop = image[top : top + size[1], left : left + size[0]]
    crop = cv2.copyMakeBorder(
        crop, 0, size[1] - crop.shape[0], 0, size[0] - crop.shape[1], cv2.BORDER_REPLICATE
    )
    crop = cv2.resize(crop, CROP_PX, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)

    def placed(boxes):
        return (boxes - [left, top] * 2) * np.tile(CROP_PX / size, 2)

    truth = _truth(example, placed, crop)
    if chance.random() < WALLPAPER_SHARE:
        crop = on_wallpaper(crop, chance.choice(pictures), chance)
        truth.weights[1][truth.kinds[1] == 0] = 0  # It may as well be called a picture.
    return worn(crop, chance), truth


def _truth(example, placed, crop):
    boxes = placed(example.boxes)
    seen = np.flatnonzero((boxes[:, 2:] > 0).all(axis=1) & (boxes[:, :2] < CROP_PX).all(axis=1))
    seen = seen[np.argsort(-areas(boxes[seen]))]
    boxes, (layers, classes) = boxes[seen], PLACES[example.kinds[seen]].T
    # A small thing counts for nearly as much as a large one.
    sizes = np.clip(14 / np.sqrt(areas(boxes) / CELL_PX**2), 0.3, 4)
    numbers, weights = np.full((2, *CELLS), -1), np.ones((2, *CELLS), np.float32)
    for x0, y0, x1, y1 in cells_in(placed(example.idle), 0).tolist():
        weights[:, y0:y1, x0:x1] = 0
    if len(example.idle):
        for x0, y0, x1, y1 in cells_in(boxes, -16).tolist():
            weights[:, y0:y1, x0:x1] = 1
    for x0, y0, x1, y1 in cells_in(placed(example.unknown), -2).tolist():
        weights[:, y0:y1, x0:x1] = 0
    is_slice = example.kinds[seen] == KINDS.index("slice")
    rims, cores = cells_in(boxes, -2).tolist(), cores_of(boxes).tolist()
    # A rim parts a thing from a larger one around it, and no rim takes from a like neighbour.
    for at in np.flatnonzero(~is_slice):
        (x0, y0, x1, y1), layer = rims[at], layers[at]
        under = numbers[layer, y0:y1, x0:x1]
        under[(under >= 0) & (classes[under] != classes[at]) & (layer == 1)] = -1
        weights[layer, y0:y1, x0:x1][under < 0] = max(1.5 * min(1, sizes[at]), 0.8 * sizes[at])
        x0, y0, x1, y1 = cores[at]
        numbers[layer, y0:y1, x0:x1], weights[layer, y0:y1, x0:x1] = at, sizes[at]
    # Where two texts' rims meet, a cell or two keeps them apart.
    beside = np.zeros(CELLS, int)
    for x0, y0, x1, y1 in cores_of(boxes[example.kinds[seen] == KINDS.index("text")]).tolist():
        beside[y0:y1, max(x0 - 3, 0) : x1 + 3] += 1
    weights[0][(beside > 1) & (numbers[0] < 0)] = GAP_WEIGHT
    for at in np.flatnonzero(is_slice):  # A pie is all that is not its ground.
        x0, y0, x1, y1 = cores[at]
        middles = crop[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX][y0:y1, x0:x1]
        is_fill = np.ptp(middles, axis=2) > 25
        numbers[1, y0:y1, x0:x1][is_fill] = at
    cores = np.argwhere(numbers >= 0)
    inner = numbers[*cores.T]
    sides = (boxes[inner] - MIDDLES[*cores.T[1:]]) * [-1, -1, 1, 1]
    sides[is_slice[inner]] = np.inf
    return Truth(
        np.append(classes, 0)[numbers],
        weights,
        cores,
        sides.astype(np.float32),
        example.roles[example.owners[seen]][inner],
        example.facts[seen][inner],
    )
