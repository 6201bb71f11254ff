"""Random colours and textures, as float sRGB from 0 to 1: tables, packaging and rooms."""

import colorsys
import string

import cv2
import numpy as np

SIDE = 256


def color(rng, grey_share=0.3):
    if rng.random() < grey_share:
        value = rng.choice([rng.uniform(0.06, 0.25), rng.uniform(0.2, 0.8), rng.uniform(0.8, 1)])
        return np.float32(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.15), value))
    return np.float32(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.25, 1), rng.uniform(0.3, 1)))


def noise(rng, across, down=None, side=SIDE):
    """Smooth noise with about so many bumps each way, as side x side x 1."""
    cells = rng.standard_normal((int(down or across) + 1, int(across) + 1), np.float32)
    return cv2.resize(cells, (side, side), interpolation=cv2.INTER_CUBIC)[..., None]


def _write(rng, canvas, ink, height):
    word = "".join(rng.choice(list(string.ascii_letters), rng.integers(3, 9)))
    at = (rng.uniform([0, 0.15], [0.4, 1]) * len(canvas)).astype(int).tolist()
    cv2.putText(canvas, word, at, int(rng.integers(5)), height / 22, ink, int(1 + height / 9))


def _collage(rng, side, inks, kinds, count):
    canvas = np.full((side, side, 3), inks[0], np.uint8)
    for size in np.sort(side * np.exp(rng.uniform(-3, -0.8, count)))[::-1]:
        ink, (x, y) = inks[rng.integers(len(inks))], rng.integers(side, size=2).tolist()
        reach = (size * rng.uniform(0.4, 1.3, 2)).astype(int).tolist()
        match rng.choice(kinds):
            case "band":
                canvas[y : y + reach[1]] = ink
            case "box":
                canvas[max(y - reach[1], 0) : y + reach[1], max(x - reach[0], 0) : x] = ink
            case "oval":
                cv2.ellipse(canvas, (x, y), reach, rng.uniform(0, 180), 0, 360, ink, -1)
            case "line":
                end = rng.integers(-side, 2 * side, 2).tolist()
                cv2.line(canvas, (x, y), end, ink, 1 + reach[0] // 6)
            case "word":
                _write(rng, canvas, ink, min(size, side / 4) + 4)
    return canvas.astype(np.float32) / 255


def packaging(rng, base):
    """Bands, logos, words and a picture on a ground of the colour `base`."""
    inks = [(255 * ink).tolist() for ink in (base, *(color(rng, 0.45) for _ in range(4)))]
    kinds = ["band", "box", "oval", "oval", "word", "word", "word"]
    printed = _collage(rng, 64, inks[: rng.integers(3, 6)], kinds, rng.integers(3, 16))
    if rng.random() < 0.5:
        picture = noise(rng, 2, side=64) > 0.4
        printed *= 1 + 0.3 * picture * noise(rng, rng.uniform(6, 24), side=64)
    return printed


def room(rng):
    """What lies beyond a table: a wall, a floor, or furniture."""
    if rng.random() < 0.4:
        return surface(rng)
    inks = [(255 * color(rng, 0.75) * rng.uniform(0.4, 1)).tolist() for _ in range(6)]
    kinds = ["band", "box", "box", "box", "line", "line", "oval"]
    clutter = _collage(rng, SIDE, inks, kinds, rng.choice([2, 6, 20, 60]))
    return cv2.GaussianBlur(clutter, (0, 0), rng.uniform(0.5, 2)) * (1 + 0.15 * noise(rng, 8))


def _wood(rng):
    rings = np.linspace(0, rng.uniform(30, 250), SIDE, dtype=np.float32)[:, None, None]
    grain = np.sin(rings + rng.uniform(1, 8) * noise(rng, 3, 8)) * noise(rng, 4, 10)
    grain += noise(rng, 8, 160) + noise(rng, 3, 24) + 0.5 * noise(rng, 50, 200)
    knots = np.maximum(noise(rng, 14, 40) - 2.1, 0)
    planks = np.arange(SIDE) // rng.integers(30, 300)
    seams = np.diff(planks, prepend=0) * rng.uniform(0, 0.9)
    boards = (rng.normal(0, 0.07, 10)[planks] - seams).astype(np.float32)[:, None, None]
    return rng.uniform(0.01, 0.09) * grain - rng.uniform(0, 1) * knots + boards


def surface(rng):
    """A table top: plain, wooden, woven, mottled, chequered, tiled or perforated."""
    base, pattern = color(rng, 0.6), rng.uniform(0, 0.05) * noise(rng, 5)
    y, x = np.ogrid[:SIDE, :SIDE]
    pitch = rng.integers(8, 50)
    kinds = {"plain": 5, "wood": 7, "woven": 2, "mottled": 3, "checks": 1, "tiles": 1, "holes": 1}
    match rng.choice(list(kinds), p=np.divide(list(kinds.values()), sum(kinds.values()))):
        case "wood":
            tone = rng.uniform([0.02, 0.1, 0.25], [0.11, 0.65, 0.95])
            base, pattern = np.float32(colorsys.hsv_to_rgb(*tone)), pattern + _wood(rng)
        case "woven":
            pattern += rng.uniform(0.02, 0.14) * noise(rng, rng.uniform(60, 250))
        case "mottled":
            blotches = noise(rng, 9) + 0.7 * noise(rng, 30) + 0.5 * noise(rng, 90)
            pattern = pattern + blotches * rng.uniform(0.01, 0.09, 3).astype(np.float32)
        case "checks":
            pattern += rng.uniform(0.03, 0.25) * ((x // pitch + y // pitch) % 2)[..., None]
        case "tiles":
            pattern += rng.uniform(-0.6, 0.4) * ((x % pitch < 2) | (y % pitch < 2))[..., None]
        case "holes":
            holes = np.hypot(x % pitch - pitch / 2, y % pitch - pitch / 2) < 1 + pitch / 12
            pattern -= rng.uniform(0.3, 1.5) * holes[..., None]
    return base * np.exp(pattern)
