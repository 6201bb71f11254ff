"""Ray-trace random objects on a table, with exact masks, to fit and test the photo segmenter.

Scenes vary in surface (plain, cloth, wood, chequered, tiled), camera height, light, exposure,
cast, blur and noise. They hold solids, fruit, tools, coins and paper shapes, sometimes on a plate.

    python fitting/tabletop.py fixtures/table.jpg
"""

import colorsys
import sys
from dataclasses import dataclass

import cv2
import numpy as np

UP = np.array([0.0, 0.0, 1.0])
FIELD = 0.62  # the picture's height over the focal length
UNIT_M = 0.07  # which puts the camera 0.77 m from the middle of the table
# How many of each kind there are in thirty objects.
KINDS = {"cube": 5, "cylinder": 5, "sphere": 4, "egg": 2, "banana": 1, "hammer": 2, "wrench": 2}
KINDS |= {"rod": 1, "slab": 1, "coin": 2, "paper": 4, "star": 1}
FLAT = {"paper": 3, "coin": 1}
TOOLS = {"banana": 2, "hammer": 3, "wrench": 3, "rod": 2, "star": 2, "egg": 1, "coin": 1}


@dataclass(frozen=True)
class Part:
    """A unit ball, drum or prism of `sides` sides, stretched and turned by `axes`."""

    centre: np.ndarray
    axes: np.ndarray
    form: str
    sides: int = 4

    def hit(self, origins, directions):
        """Distance along each ray (inf for a miss) and the unit normal there."""
        inverse = np.linalg.inv(self.axes)
        o, d = (origins - self.centre) @ inverse.T, directions @ inverse.T + 1e-9
        o, d = np.broadcast_arrays(o, d)
        near, far, normal = np.full(len(o), -np.inf), np.full(len(o), np.inf), np.zeros(o.shape)
        if self.form != "prism":
            keep = np.array([1, 1, self.form == "ball"])
            a, b, c = (d * d) @ keep, (o * d) @ keep, (o * o) @ keep - 1
            root = np.sqrt(np.maximum(b * b - a * c, 0))
            near, far = (-b - root) / a, (-b + root) / a
            normal = (o + near[:, None] * d) * keep
        turns = np.arange(self.sides * (self.form == "prism")) * 2 * np.pi / self.sides
        faces = [np.array([np.cos(turn), np.sin(turn), 0]) for turn in turns]
        for face in faces + [UP, -UP] * (self.form != "ball"):
            slope = d @ face
            crossing = (1 - o @ face) / slope
            enters = (slope < 0) & (crossing > near)
            near[enters], normal[enters] = crossing[enters], face
            far = np.where(slope > 0, np.minimum(far, crossing), far)
        return np.where((near < far) & (near > 1e-4), near, np.inf), _unit(normal @ inverse)


@dataclass(frozen=True)
class Thing:
    kind: str
    parts: list[Part]
    albedo: np.ndarray
    gloss: float = 0.0
    mottle: float = 0.0
    marks: tuple = ()


def _unit(vectors):
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def build(kind, xy, radius, rng):
    """The parts of one object, which stands at `xy` and reaches about `radius` from there."""
    turn = rng.uniform(0, 2 * np.pi)
    spin = cv2.Rodrigues(UP * turn)[0]
    lying = cv2.Rodrigues(np.array([0, np.pi / 2, 0]))[0]

    def part(form, half, at=(0, 0), lie=False, sides=4):
        axes = spin @ (lying if lie else np.eye(3)) @ np.diag(half) * radius
        centre = np.array([*xy, 0]) + spin @ [*at, half[0] if lie else half[2]] * radius
        return Part(centre, axes, form, sides)

    match kind:
        case "cube":
            return [part("prism", (0.72, 0.72, 0.72))]
        case "cylinder":
            return [part("drum", (0.75, 0.75, rng.uniform(0.5, 1)), lie=rng.random() < 0.2)]
        case "sphere":
            return [part("ball", (0.95, 0.95, 0.95))]
        case "egg":
            return [part("ball", (1, *[rng.uniform(0.65, 0.85)] * 2))]
        case "banana":
            arc = np.linspace(-0.9, 0.9, 37)
            girths = 0.32 - 0.18 * arc**2
            centres = np.c_[1.5 * np.sin(arc), 1.5 * np.cos(arc) - 1.2]
            return [part("ball", (g, g, g), at) for g, at in zip(girths, centres, strict=True)]
        case "hammer":
            head = part("prism", (0.2, rng.uniform(0.25, 0.55), 0.15), (1.1, 0))
            return [part("drum", (0.14, 0.14, 1.25), lie=True), head]
        case "wrench":
            jaws = [part("prism", (0.25, 0.09, 0.05), (1.15, side)) for side in (-0.22, 0.22)]
            ends = [part("drum", (r, r, 0.05), (x, 0)) for r, x in ((0.3, 0.8), (0.22, -1.1))]
            return [part("prism", (1, 0.12, 0.05)), *ends[: rng.integers(1, 3)], *jaws]
        case "rod":
            return [part("drum", (*[rng.uniform(0.1, 0.3)] * 2, 1.4), lie=True)]
        case "slab":
            return [part("prism", (0.95, rng.uniform(0.35, 0.7), 0.1))]
        case "coin":
            return [part("drum", (0.9, 0.9, 0.05))]
        case "star":
            arms = rng.choice([4, 5])
            parts = []
            for _ in range(arms):
                spin = spin @ cv2.Rodrigues(UP * 2 * np.pi / arms)[0]
                half, at = ((0.5, 0.3), -0.5) if arms == 4 else ((0.34, 0.21), -0.34)
                parts.append(part("prism", (*half, 0.004), (at, 0), sides=8 - arms))
            return parts
    sides = rng.choice([0, 0, 3, 4, 4, 5, 6])
    reach = 0.9 * np.cos(np.pi / sides) if sides else 0.9
    return [part("prism" if sides else "drum", (reach, reach, 0.004), sides=sides)]


def _paint(rng, grey_share, saturations):
    saturation = rng.uniform(0, 0.1) if rng.random() < grey_share else rng.uniform(*saturations)
    value = rng.uniform(0.15 if saturation < 0.3 else 0.4, 0.95)
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, value)) ** 2.2


def _noise(rng, xy, cells_per_unit):
    table = rng.normal(size=(64, 64)).astype(np.float32)
    where = (xy * cells_per_unit % 64).astype(np.float32)
    return cv2.remap(table, where, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


def _surface(rng, xy):
    """Albedo of the table at each of `xy` (H x W x 2)."""
    albedo, pattern = _paint(rng, 0.55, (0.1, 0.6)), 0.04 * _noise(rng, xy, 0.7)
    match rng.choice(
        ["plain", "cloth", "wood", "chequered", "tiled"], p=[0.35, 0.2, 0.25, 0.1, 0.1]
    ):
        case "cloth":
            pattern += rng.uniform(0.03, 0.2) * _noise(rng, xy, rng.uniform(6, 25))
        case "wood":
            albedo = np.array([0.5, 0.27, 0.12]) ** rng.uniform(0.6, 1.5)
            pattern += rng.uniform(0.05, 0.2) * _noise(rng, xy @ [[0.03, 0.2], [-0.02, 1]], 9)
        case "chequered":
            pattern += rng.uniform(0.05, 0.3) * (np.floor(xy * rng.uniform(1, 3)).sum(-1) % 2)
        case "tiled":
            grid = xy * rng.uniform(0.6, 2.5, 2)
            grid[..., 0] += rng.choice([0, 0.5]) * np.floor(grid[..., 1])
            pattern += rng.uniform(-1, 1) * (grid % 1 < 0.08).any(axis=-1)
    return albedo * np.exp(pattern)[..., None], albedo


def _marks(rng, kind, part, radius):
    """Balls of paint (centre, radius, albedo): a tool's handle, or labels and pips."""
    albedo = _paint(rng, 0.6, (0.4, 0.95))
    if kind in ("hammer", "wrench", "rod"):
        along = part.axes[:, np.linalg.norm(part.axes, axis=0).argmax()]
        return ((part.centre - along, radius * rng.uniform(0.9, 1.6), albedo),)
    count = rng.choice([1, 1, 3, 6])
    towards = _unit(rng.normal([0, -0.3, 0.8], 0.5, (count, 3)))
    reach = 9 - part.hit(part.centre + 9 * towards, -towards)[0][:, None]
    size = radius * rng.uniform(0.2, 0.5) / count**0.4
    return tuple((at, size, albedo) for at in part.centre + reach * towards)


def _scatter(rng, ground, kinds, radii, marked):
    radius = np.exp(rng.uniform(*np.log(radii)))
    count = rng.integers(1, 2 + min(3.5 / radius**1.3, 22))
    reach = rng.uniform(0.5, 1) * (3.3 - radius)
    things, placed, albedo = [], [], ground
    if reach < 2.3 and rng.random() < 0.4:
        ground, side = _paint(rng, 0.8, (0.2, 0.6)), reach + 1.3 * radius
        plate = Part(0 * UP, np.diag([side, side, 0.001]), rng.choice(["drum", "prism"]))
        things.append(Thing("plate", [plate], ground))
    for _ in range(6 * count):
        r = radius * rng.uniform(0.65, 1.25)
        xy = reach * rng.uniform(-1, 1, 2)
        if placed and rng.random() < 0.35:
            xy = placed[-1][0] + _unit(rng.normal(size=2)) * (r + placed[-1][1]) * 0.96
        crowded = any(np.hypot(*(xy - at)) < 0.95 * (r + other) for at, other in placed)
        if crowded or np.hypot(*xy) > reach or len(placed) == count:
            continue
        if not placed or rng.random() < 0.7:
            albedo = _paint(rng, 0.25, (0.4, 0.95))
        if np.abs(albedo**0.45 - ground**0.45).max() > 0.15:
            kind = str(rng.choice(np.repeat(list(kinds), list(kinds.values()))))
            gloss, mottle = rng.choice([0, 0, 0.3, 1]), rng.choice([0, 0, 0.05, 0.25])
            mottle = rng.uniform(0.1, 0.5) if kind == "coin" else mottle
            parts = build(kind, xy, r, rng)
            marks = _marks(rng, kind, parts[0], r) if marked and rng.random() < 0.7 else ()
            things.append(Thing(kind, parts, albedo, gloss, mottle, marks))
            placed.append((xy, r))
    return things


def _trace(things, origins, directions):
    """For each ray: distance to the nearest thing, its index (-1 for none) and its normal."""
    origins, directions = np.broadcast_arrays(origins, directions)
    nearest, owner = np.full(len(origins), np.inf), np.full(len(origins), -1)
    normals = np.tile(UP, (len(origins), 1))
    start = np.einsum("ij,ij->i", origins, directions)
    square = np.einsum("ij,ij->i", origins, origins)
    for index, thing in enumerate(things):
        for part in thing.parts:
            centre, along = part.centre, directions @ part.centre - start
            gap2 = square - 2 * origins @ centre + centre @ centre - along**2
            rays = np.flatnonzero(gap2 < 2 * np.sum(part.axes**2))
            distance, normal = part.hit(origins[rays], directions[rays])
            wins = distance < nearest[rays]
            rays = rays[wins]
            nearest[rays], owner[rays], normals[rays] = distance[wins], index, normal[wins]
    return nearest, owner, normals


def _look(things, elevation_deg, size):
    """For each pixel: its offset, its line of sight, and the point, thing and normal seen."""
    width, height = size
    tilt = np.radians(elevation_deg)
    back = np.array([0, -np.cos(tilt), np.sin(tilt)])
    right = np.array([1.0, 0, 0])
    u, v = np.meshgrid(np.arange(width) - width / 2, height / 2 - np.arange(height))
    spread = FIELD / height * (u.reshape(-1, 1) * right + v.reshape(-1, 1) * np.cross(back, right))
    rays, eye = _unit(spread - back), 11 * back
    distance, owner, normals = _trace(things, eye, rays)
    points = eye + rays * np.where(owner < 0, -eye[2] / rays[:, 2], distance)[:, None]
    return spread, points - eye, points, owner, normals


def photograph(things, rng, *, surface=_surface, elevation_deg=60, size=(480, 360), gain=1.0):
    """The picture as sRGB, and each pixel's index into `things` (-1 on the table)."""
    width, height = size
    spread, sights, points, owner, normals = _look(things, elevation_deg, size)
    rays = _unit(sights)
    sheet = points.reshape(height, width, 3)
    albedo = surface(rng, sheet[..., :2])[0].reshape(-1, 3)
    speckle = _noise(rng, sheet[..., :2] + sheet[..., 2:], rng.uniform(4, 16)).reshape(-1, 1)
    gloss = np.array([thing.gloss for thing in things] + [0])[owner]
    for index, thing in enumerate(things):
        albedo[owner == index] = thing.albedo * np.exp(thing.mottle * speckle[owner == index])
        for centre, radius, paint in thing.marks:
            albedo[(owner == index) & (np.linalg.norm(points - centre, axis=1) < radius)] = paint

    diffuse, shine = rng.uniform(0.15, 0.45) * (0.7 + 0.3 * normals[:, 2]), 0
    for power in (rng.uniform(0.4, 0.8), rng.uniform(0.05, 0.3)):
        light = _unit(np.array([*rng.normal(0, 0.55, 2), 1]))
        lit = (_trace(things, points + 1e-3 * normals, light)[1] < 0).astype(np.float32)
        soft = cv2.GaussianBlur(lit.reshape(height, width), (0, 0), rng.uniform(0.8, 7)).ravel()
        lit = np.where(points[:, 2] < 0.002, soft, 0.5 + 0.5 * lit)
        diffuse = diffuse + power * lit * np.maximum(normals @ light, 0)
        facing = np.maximum(np.sum(normals * _unit(light - rays), axis=1), 0)
        shine = shine + power * gloss * facing**120 * (normals[:, 2] < 0.999)
    falloff = np.exp(points[:, :2] @ rng.normal(0, 0.05, 2) - np.sum(spread**2, axis=1))
    linear = (albedo * (diffuse * falloff)[:, None] + shine[:, None]) * gain
    image = 255 * np.clip(linear, 0, 1).reshape(height, width, 3) ** (1 / 2.2)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.0))
    image += rng.normal(0, rng.uniform(0.5, 3), image.shape)
    _, jpeg = cv2.imencode(".jpg", np.clip(image, 0, 255).astype(np.uint8)[..., ::-1])
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), owner.reshape(height, width)


def still_life():
    """The picture in fixtures/table.jpg: five solids on wood, in dim warm light."""
    rng = np.random.default_rng(4)
    layout = [
        ("cube", (-2.5, 1.4), 1.0, (200, 35, 35)),
        ("cylinder", (0.2, 1.7), 1.0, (40, 90, 200)),
        ("sphere", (2.6, 1.1), 0.9, (245, 220, 40)),
        ("sphere", (-1.3, -1.4), 0.6, (200, 35, 35)),
        ("cube", (1.4, -1.3), 0.85, (50, 160, 70)),
    ]
    things = [
        Thing(kind, build(kind, xy, radius, rng), (np.array(rgb) / 255) ** 2.2, gloss=0.3)
        for kind, xy, radius, rgb in layout
    ]

    def wood(rng, xy):
        grain = 0.1 * _noise(rng, xy @ [[0.03, 0.2], [-0.02, 1]], 9)
        return np.array([0.6, 0.46, 0.32]) * np.exp(grain)[..., None], None

    gain = np.array([0.85, 0.8, 0.72])
    return photograph(things, rng, surface=wood, elevation_deg=48, size=(640, 440), gain=gain)[0]


def random_scene(seed, kinds, radii, *, marked=False):
    """A picture, and the kind, box (x0, y0, x1, y1) and area of each object that shows in it."""
    rng = np.random.default_rng(seed)

    def surface(_, xy):
        return _surface(np.random.default_rng([seed, 1]), xy)

    things = _scatter(rng, surface(rng, np.zeros((1, 1, 2)))[1], kinds, radii, marked)
    gain = rng.uniform(0.5, 1.4) * np.exp(rng.normal(0, 0.08, 3))
    elevation_deg = rng.choice([rng.uniform(30, 70), rng.uniform(60, 90)])
    image, owner = photograph(things, rng, surface=surface, elevation_deg=elevation_deg, gain=gain)
    objects = []
    for index, thing in enumerate(things):
        x, y, w, h = cv2.boundingRect((owner == index).view(np.uint8))
        if thing.kind != "plate" and w * h >= 36:
            objects.append((thing.kind, (x, y, x + w, y + h), int(np.sum(owner == index))))
    return image, objects


def rgbd_scene(seed, size=(480, 360)):
    """Solids of the table's own colour: the picture, depth in metres, its rays and boxes.

    The depth has a camera's noise, whole millimetres, and holes here and there and along edges.
    """
    rng = np.random.default_rng(seed)
    albedo, kinds = _paint(rng, 0.5, (0.1, 0.6)), {"cube": 3, "cylinder": 3, "sphere": 2, "egg": 1}
    scattered = _scatter(rng, np.full(3, 9.0), kinds, (0.45, 0.9), marked=False)
    things = [
        Thing(thing.kind, thing.parts, albedo) for thing in scattered if thing.kind != "plate"
    ]
    elevation_deg = rng.uniform(40, 90)

    def surface(_, xy):
        return np.tile(albedo, (*xy.shape[:2], 1)), None

    image, owner = photograph(things, rng, surface=surface, elevation_deg=elevation_deg, size=size)
    spread, sights, *_ = _look(things, elevation_deg, size)
    along_axis = np.linalg.norm(sights, axis=1) / np.sqrt(1 + np.sum(spread**2, axis=1))
    depth_m = UNIT_M * along_axis.reshape(owner.shape)
    edges = cv2.morphologyEx(depth_m, cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0.02
    depth_m = np.round(depth_m + 0.0025 * depth_m**2 * rng.normal(size=owner.shape), 3)
    depth_m[rng.random(owner.shape) < 0.01 + 0.5 * edges] = np.nan
    rects = [cv2.boundingRect((owner == index).view(np.uint8)) for index in range(len(things))]
    boxes = np.array([(x, y, x + w, y + h) for x, y, w, h in rects if w * h >= 36])
    return image, depth_m, lambda xy: (xy - np.divide(size, 2)) * FIELD / size[1], boxes


if __name__ == "__main__":
    cv2.imwrite(sys.argv[1], still_life()[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])
