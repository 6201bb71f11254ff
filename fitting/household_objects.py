"""Random boxes, cans, bottles, crockery, fruit and tools, as dense grids of coloured points.

Lengths are in pixels at the middle of the picture, and z is up.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import textures

DENSITY = 1.5  # points to a pixel, which leaves no gaps between them
KINDS = {"box": 6, "can": 4, "bottle": 4, "mug": 2, "bowl": 2, "ball": 2, "block": 2, "tool": 4}
KINDS |= {"banana": 1, "cutout": 1}


@dataclass(frozen=True)
class Sheet:
    """A surface as rows x columns x 3 points, and the texture that is stretched over it."""

    points: np.ndarray
    texture: np.ndarray

    def moved(self, turn=(0, 0, 0), shift=(0, 0, 0)):
        rotation = cv2.Rodrigues(np.float32(turn))[0]
        return replace(self, points=cv2.transform(self.points, np.c_[rotation, shift]))


def _along(path):
    """Evenly spaced points on a path, as one row for each axis."""
    travelled = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    steps = np.linspace(0, travelled[-1], int(DENSITY * travelled[-1]) + 3)
    return np.float32([np.interp(steps, travelled, axis) for axis in np.transpose(path)])


def _ring(radius):
    return np.linspace(0, 6.4, int(DENSITY * 6.4 * radius) + 6, dtype=np.float32)


def lathe(profile, texture, *, flatness=1.0, sides=0):
    """The surface that a profile of (radius, height) sweeps out."""
    radius, height = _along(profile)[..., None]
    turn = _ring(radius.max())
    if sides:
        radius = radius * np.cos(np.pi / sides) / np.cos(turn % (2 * np.pi / sides) - np.pi / sides)
    xyz = radius * np.cos(turn), flatness * radius * np.sin(turn), height + 0 * turn
    return Sheet(np.dstack(xyz).astype(np.float32), texture)


def tube(path, radius, texture):
    """A tube with round ends about a path of (x, y) on the table."""
    x, y = _along(path)[..., None]
    heading = np.arctan2(np.gradient(y, axis=0), np.gradient(x, axis=0))
    girth = radius * (1 - np.linspace(-1, 1, len(x))[:, None] ** 8) ** 0.5
    turn = _ring(radius)
    out = girth * np.cos(turn)
    xyz = x - out * np.sin(heading), y + out * np.cos(heading), girth * np.sin(turn)
    return Sheet(np.dstack(xyz).astype(np.float32), texture)


def box(half, paint):
    faces = []
    for axis in range(3):
        first, second = (other for other in range(3) if other != axis)
        across, down = (_along([[-half[k]], [half[k]]])[0] for k in (first, second))
        for side in (-1, 1):
            points = np.full((len(down), len(across), 3), side * half[axis], np.float32)
            points[..., first], points[..., second] = across, -down[:, None]
            faces.append(Sheet(points, paint()))
    return faces


def _arc(radius, start, end, centre=(0, 0)):
    turn = np.linspace(start, end, 12)
    return radius * np.c_[np.cos(turn), np.sin(turn)] + centre


def _tool(rng, size, paints):
    """Limbs, loops and blocks that hang together, in one or two colours."""
    sheets, joint = [], np.zeros(2)
    for _ in range(rng.integers(2, 5)):
        paint, turn = paints[rng.integers(2)], rng.uniform(0, 2 * np.pi)
        end = joint + size * rng.uniform(0.6, 1.5) * np.array([np.cos(turn), np.sin(turn)])
        girth = size * rng.uniform(0.08, 0.3)
        match rng.choice(["limb", "limb", "block", "loop"]):
            case "limb":
                bend = (joint + end) / 2 + rng.normal(0, 0.1 * size, 2)
                sheets.append(tube([joint - 0.2 * (end - joint), bend, end], girth, paint))
            case "block":
                half = np.linalg.norm(end - joint) / 2 + girth, girth, girth * rng.uniform(0.3, 1)
                faces = box(half, lambda paint=paint: paint)
                sheets += [face.moved((0, 0, turn), (*(joint + end) / 2, 0)) for face in faces]
            case "loop":
                centre = joint + 0.3 * (end - joint)
                sheets.append(tube(_arc(0.3 * size, 0, 7, centre), 0.08 * size, paint))
        joint = (joint + end) / 2 if rng.random() < 0.5 else joint
    return sheets


def make(kind, size, base, rng):
    """The sheets of one object of the main colour `base`, about `size` in radius."""

    def plain(tint=base):
        return tint * (1 + rng.choice([0, 0, 0.04, 0.12]) * textures.noise(rng, 12, side=32))

    def printed():
        return textures.packaging(rng, base if rng.random() < 0.75 else textures.color(rng))

    def other():
        return plain(textures.color(rng, 0.6))

    radius, height = size * rng.uniform(0.45, 0.85), size * rng.uniform(0.7, 2.2)
    match kind:
        case "box":
            return box(size * rng.uniform([0.6, 0.12, 0.5], [1, 0.55, 1.3]), printed)
        case "block":
            return box(size * rng.uniform(0.45, 0.8, 3), plain)
        case "can":
            side, lid = (printed(), other()) if rng.random() < 0.75 else (plain(), plain())
            top = [(0, height - 1), (0.9 * radius, height - 1), (radius, height)]
            wall = [(radius, height), (radius, 0)]
            return [lathe(top, lid), lathe(wall, side), lathe([(radius, 0), (0, 0)], lid)]
        case "bottle":
            radius, height, neck = 0.8 * radius, height + size / 2, radius * rng.uniform(0.25, 0.6)
            flatness, body = rng.choice([1, 1, 0.6]), plain()
            shoulder, label, foot = height * rng.uniform([0.6, 0.45, 0.02], [0.8, 0.6, 0.2])
            parts = [
                ([(0, 1.12 * height), (neck, 1.12 * height), (neck, height)], other()),
                ([(neck, height), (radius, shoulder), (radius, label)], body),
                ([(radius, label), (radius, foot)], printed() if rng.random() < 0.8 else body),
                ([(radius, foot), (radius, 0), (0, 0)], body),
            ]
            return [lathe(*part, flatness=flatness) for part in parts]
        case "mug":
            height, foot = radius * rng.uniform(1.6, 3), radius * rng.uniform(0.65, 1)
            outside = printed() if rng.random() < 0.3 else plain()
            inside = other() if rng.random() < 0.3 else plain(0.8 * base)
            handle = tube(_arc(0.3 * height, -1.9, 1.9), 0.13 * radius, plain())
            return [
                lathe([(0, 1), (0.9 * foot, 1), (0.9 * radius, height)], inside),
                lathe([(0.9 * radius, height), (radius, height), (foot, 0), (0, 0)], outside),
                handle.moved((np.pi / 2, 0, 0), (radius, 0, height / 2)),
            ][: rng.choice([2, 3, 3])]
        case "bowl":
            wall = _arc(size, -1.1, 0, (0, size)) * [1, rng.uniform(0.15, 0.9)]
            return [lathe([(0, wall[0, 1]), *wall, wall[-1] + [0.08 * size, 0]], plain())]
        case "ball":
            profile = _arc(radius, -np.pi / 2, np.pi / 2) * [1, rng.choice([1, 1, 1.4, 0.7])]
            return [lathe(profile, printed() if rng.random() < 0.15 else plain())]
        case "banana":
            return [tube(_arc(1.4 * size, -0.9, 0.9, (-size, 0)), 0.27 * size, plain())]
        case "cutout":
            return [lathe([(0, 1), (radius, 1)], plain(), sides=rng.choice([0, 0, 3, 4, 4, 6]))]
    return _tool(rng, size, [plain(), other() if rng.random() < 0.6 else plain()])
