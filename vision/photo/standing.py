"""What stands on the dominant plane of a depth image, whatever its colour."""

from collections.abc import Callable
from itertools import compress

import cv2
import numpy as np

from singleout.vision.masks import fill, grow, pieces, shrink, square
from singleout.vision.photo.flooding import flooded, traced
from singleout.vision.photo.view import Array
from singleout.vision.region import Floats, Mask

# From points of the picture (N x 2) to the x and y, at a depth of 1, of what is seen there.
Rays = Callable[[Floats], Floats]

GRID = 48
TRIALS, SAMPLES = 150, 1500
ON_PLANE = 0.006  # of the distance: how near a reading must lie while the plane is sought
LEAST_SHARE = 0.2  # of the readings: with fewer on any one plane, there is no table
LOWEST_M = 0.005  # anything lower is left to its colour
NOISE_MARGIN = 4  # standard deviations of the table's own readings
STEP_M = 0.012  # beyond what the slope on either side explains
STEP_SHARE = 0.012  # of the distance, since noise grows with it
SMALLEST_PX = 25
FRAMED = 0.25  # what has this much of its outline on the frame is a wall, or an arm
WITHIN = 0.8  # the share of one region that lies in another, for it to count as part of that
SURE = 0.9  # the confidence with which colour may part what depth does not
NECK = 0.35  # of the widest part: a narrower neck is where two things touch
# The standard deviation of normal noise, over its median absolute value.
SIGMA_PER_MEDIAN = 1.48
# A hole in the depth belongs to an object that surrounds this share of it.
SURROUNDED = 0.7


def with_depth(
    contours: list[Array], confidence: Floats, depth_m: Array, rays: Rays, size: tuple[int, int]
) -> tuple[list[Array], Floats]:
    """What stands on the table, and of the contours found by colour those that depth cannot see.

    Those are flat things, glass, and things of one height that touch. Contours are at `size`.
    """
    small = cv2.resize(depth_m.astype(np.float32), size, interpolation=cv2.INTER_NEAREST_EXACT)
    if (labels := _standing(small, _ray_map(rays, depth_m.shape, size))) is None:
        return contours, confidence
    areas = np.bincount(labels.ravel())
    shared = np.zeros((len(contours), len(areas)))
    for row, contour in zip(shared, contours, strict=True):
        row[:] = np.bincount(labels[fill(contour, labels.shape)], minlength=len(areas))
    shares = shared / shared.sum(axis=1, keepdims=True)
    kept = shares[:, 0] > WITHIN
    for label in np.flatnonzero(areas[1:]) + 1:
        parts = (shares[:, label] > WITHIN) & (confidence >= SURE)
        if parts.sum() > 1 and shared[parts, label].sum() > WITHIN * areas[label]:
            kept |= parts
            labels[labels == label] = 0
    standing = traced(labels)
    flat = list(compress(contours, kept))
    return flat + standing, np.append(confidence[kept], np.ones(len(standing)))


def _ray_map(rays: Rays, shape: tuple[int, ...], size: tuple[int, int]) -> Array:
    """Each pixel's (x, y, 1) at `size`, from a coarse grid, since undoing distortion is slow."""
    steps = np.linspace(0, 1, GRID)
    points = np.dstack(np.meshgrid(steps * shape[1], steps * shape[0]))
    coarse = rays(points.reshape(-1, 2)).reshape(GRID, GRID, 2).astype(np.float32)
    x, y = (((np.arange(side) + 0.5) / side * (GRID - 1)).astype(np.float32) for side in size)
    fine = cv2.remap(coarse, *np.meshgrid(x, y), cv2.INTER_LINEAR)
    return np.dstack([fine, np.ones(size[::-1], np.float32)])


def _standing(depth_m: Array, rays: Array) -> Array | None:
    """Each pixel's object, from 1; None if there is no plane."""
    read = np.isfinite(depth_m)
    if np.count_nonzero(read) < SAMPLES:
        return None
    if (plane := _plane(rays[read], depth_m[read])) is None:
        return None
    # The plane is the points p with p . plane = 1.
    heights = np.nan_to_num((1 - depth_m * (rays @ plane)) / np.linalg.norm(plane))
    heights = cv2.medianBlur(heights.astype(np.float32), 3)
    scatter = np.abs(heights / depth_m)[read]
    noise = SIGMA_PER_MEDIAN * np.median(scatter[scatter < 2 * ON_PLANE]) * np.nan_to_num(depth_m)
    lowest = np.maximum(LOWEST_M, NOISE_MARGIN * noise)
    raised = read & (heights > lowest)
    raised = grow(shrink(_with_holes(raised, read)))
    labels = _parted(raised, _steps(np.where(read, depth_m, np.nan)))
    return _without_walls(labels)


def _plane(rays: Array, depth_m: Array) -> Floats | None:
    """By random sampling (Fischler and Bolles, 1981), then least squares; the same each time."""
    rng = np.random.default_rng(0)
    picks = rng.integers(len(rays), size=SAMPLES)
    points = rays[picks].astype(float) * depth_m[picks, None]
    planes = np.linalg.pinv(points[rng.integers(SAMPLES, size=(TRIALS, 3))]).sum(axis=2)
    near = np.abs(points @ planes.T - 1) < ON_PLANE
    on_plane = near[:, near.sum(axis=0).argmax()]
    for _ in range(3):
        if on_plane.mean() < LEAST_SHARE:
            return None
        plane = np.linalg.lstsq(points[on_plane], np.ones(on_plane.sum()))[0]
        on_plane = np.abs(points @ plane - 1) < ON_PLANE
    return np.asarray(plane, float)


def _with_holes(raised: Mask, read: Mask) -> Mask:
    """Add the holes in the depth that are mostly surrounded by what is raised."""
    labels, rects = pieces(~read)
    beside = cv2.dilate(labels.astype(np.float32), square(1)).astype(int)
    around, high = (np.bincount(beside[where], minlength=len(rects)) for where in (read, raised))
    is_within = high > SURROUNDED * around
    is_within[0] = False
    return np.asarray(raised | is_within[labels])


def _steps(depth_m: Array) -> Mask:
    """Where depth jumps. A steep face also changes fast, but evenly."""
    smooth = cv2.medianBlur(np.nan_to_num(depth_m).astype(np.float32), 3)
    smooth[smooth == 0] = np.nan
    steps = np.zeros(depth_m.shape, bool)
    for depth, found in (smooth, steps), (smooth.T, steps.T):
        rises = np.abs(depth[2:] - depth[:-2])
        beside = np.minimum(rises[:-4], rises[4:])
        found[3:-3] |= rises[2:-2] - 2 * beside > np.maximum(STEP_M, STEP_SHARE * depth[3:-3])
    return steps


def _parted(raised: Mask, steps: Mask) -> Array:
    """Number what is raised, parting it at steps, and at necks where a step dies out."""
    inset = cv2.distanceTransform((raised & ~steps).view(np.uint8), cv2.DIST_L2, 3)
    labels, rects = pieces(inset > 1)
    deepest = np.zeros(len(rects), np.float32)
    np.maximum.at(deepest, labels[labels > 0], inset[labels > 0])
    seeds, rects = pieces((labels > 0) & (inset > (NECK * deepest)[labels]))
    seeds[(rects[:, cv2.CC_STAT_AREA] < SMALLEST_PX / 3)[seeds]] = 0
    return flooded(seeds, inset, raised)


def _without_walls(labels: Array) -> Array:
    count = labels.max() + 1
    areas = np.bincount(labels.ravel(), minlength=count)
    frame = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    framed = np.bincount(frame, minlength=count)
    is_wall = (framed > FRAMED * 4 * np.sqrt(areas)) & (framed > max(labels.shape) / 2)
    return np.asarray(labels * ~(is_wall | (areas < SMALLEST_PX))[labels])
