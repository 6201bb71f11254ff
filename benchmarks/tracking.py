"""Identities, flicker, position, speed and memory of `track`, on generated video.

    python benchmarks/tracking.py [--seed N] [--trials N] [PART ...]

The seed is fresh unless given. The exit status is 1 if any figure misses its floor.
"""

import argparse
import math
import random
import sys
import time
import tracemalloc
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from footage import COLORS, SHAPES, Camera, Thing, random_thing, scatter, sprite

import singleout

HD, SMALL = (1280, 720), (640, 360)
FPS = 30


def id_at(scene, xy, radius):
    near = (o for o in scene.objects if math.dist(o.centroid, xy) < radius / 2)
    return next((each.track_id for each in near), None)


def kept_ids(things, paths, scenes, apart):
    """Whether each thing has one id, and is mostly found, in the frames when it is `apart`."""
    ids = [
        [id_at(scene, xy, thing.radius) for thing, xy in zip(things, places, strict=True)]
        for scene, places in zip(scenes, paths, strict=True)
    ]
    clear = np.array(ids, float)[apart]
    found = np.isfinite(clear)
    steady = all(len(set(column[seen])) == 1 for column, seen in zip(clear.T, found.T, strict=True))
    return bool(steady and found.mean() > 0.8)


def crossing(rng, style, differ):
    """Two things meet at 30 to 180 degrees, all but dead on, on paths that bend a little."""
    one = other = random_thing(rng, style, (18, 28))
    if differ == "size":
        other = replace(one, radius=round(one.radius * 1.5))
    while differ in ("rgb", "shape") and other == one:
        other = replace(one, **{differ: getattr(random_thing(rng, style, (1, 2)), differ)})
    headings = np.exp(1j * np.cumsum([rng.uniform(0, 2 * math.pi), rng.uniform(0.52, math.pi)]))
    velocities = headings * rng.uniform(2.5, 6, 2)
    clear = 1.7 * (one.radius + other.radius)
    half = round(clear / abs(velocities[0] - velocities[1])) + 6
    frames = np.arange(-half, half + 1)[:, None]
    paths = velocities * frames * np.exp(1j * rng.normal(0, 0.003, 2) * frames)
    paths += rng.normal(0, 4, 2) + 1j * rng.normal(0, 4, 2) + 320 + 180j
    paths = np.stack([paths.real, paths.imag], axis=2)
    inside = ((paths > 45) & (paths < np.subtract(SMALL, 45))).all(axis=(1, 2))
    apart = inside & (np.hypot(*(paths[:, 0] - paths[:, 1]).T) > clear)
    if min(apart[:half].sum(), apart[half:].sum()) < 4:
        return crossing(rng, style, differ)
    things = [one, other] if rng.random() < 0.5 else [other, one]
    return things, paths[inside], apart[inside]


def filmed(rng, style, things, paths, pillar=None, size=SMALL):
    camera = Camera(rng, style, size)
    for number, places in enumerate(paths):
        yield camera.shoot(number, zip(things, places, strict=True), pillar)


def detected(rng, things, paths):
    """A detector's boxes: they jitter, 5% are missed, and so is one that is mostly covered."""
    for places in paths:
        hidden = math.dist(*places) < things[1].radius
        shown = [i for i in rng.permutation(2) if rng.random() > 0.05 and (i or not hidden)]
        boxes = [np.r_[places[i] - things[i].radius, places[i] + things[i].radius] for i in shown]
        yield singleout.from_boxes([box + rng.normal(0, 1, 4) for box in boxes], size=SMALL)


def crossings(rng, trials):
    for style in SHAPES:
        for looks, differences, floor in [
            ("different", ("rgb", "shape", "size"), 1e-9),
            ("identical", (None,), 0.05),
        ]:
            switched = 0
            for trial in range(trials):
                things, paths, apart = crossing(rng, style, differences[trial % len(differences)])
                scenes = singleout.track(filmed(rng, style, things, paths))
                switched += not kept_ids(things, paths, scenes, apart)
            name = f"{style}, {looks}: crossings with a switch"
            yield name, f"{switched} of {trials}", switched / trials < floor
    switched = 0
    for _ in range(10 * trials):
        things, paths, apart = crossing(rng, "paper", None)
        switched += not kept_ids(
            things, paths, singleout.track(detected(rng, things, paths)), apart
        )
    name = "boxes, identical: crossings with a switch"
    yield name, f"{switched} of {10 * trials}", switched < trials / 2


def occlusion(rng, trials):
    """One of two lookalikes spends half a second behind a pillar."""
    for style in SHAPES:
        lost = ghosts = 0
        for _ in range(trials // 2):
            thing, speed = random_thing(rng, style, (18, 28)), rng.uniform(3, 6)
            reach = thing.radius * 1.3 + speed * FPS / 4
            xs = np.arange(-reach - 90, reach + 90, speed)
            paths = np.array([[(320 + x, 130 + x / 10), (90, 290)] for x in xs])
            pillar = round(320 - reach), round(320 + reach)
            scenes = list(singleout.track(filmed(rng, style, [thing] * 2, paths, pillar)))
            lost += not kept_ids([thing] * 2, paths, scenes, np.abs(xs) > reach + 2 * thing.radius)
            first = id_at(scenes[0], paths[0, 0], thing.radius)
            hidden = (s for s, x in zip(scenes, xs, strict=True) if abs(x) < speed * FPS / 4)
            ghosts += sum(each.track_id == first for s in hidden for each in s.objects)
        yield f"{style}: ids lost behind a pillar", f"{lost} of {trials // 2}", not lost
        yield f"{style}: frames reporting a hidden object", ghosts, not ghosts


def flicker(rng, trials):
    """Colours and sizes form ladders, so that some degrees sit on a threshold."""
    words = [*COLORS, "dark", "bright", "small", "large", "left", "top", "smallest", "leftmost"]
    for style in SHAPES:
        phrases = [f"the {word} {noun}" for word in words for noun in ("one", *SHAPES[style][:2])]
        for busy in (False, True):
            changes = closest = 0
            for _ in range(max(1, trials // 20)):
                start, end = rng.permutation(list(COLORS.values()))[:2]
                things = [
                    replace(random_thing(rng, style, (26, 36)), rgb=tuple(rgb.astype(int)))
                    for rgb in np.linspace(start, end, 8)
                ]
                camera, places = Camera(rng, style, HD), scatter(rng, 8, (1100, 720), 180)
                placed = list(zip(things, places, strict=True))
                # Something that keeps moving outside the region of interest keeps up the searches.
                frames = (
                    camera.shoot(n, placed, (1180 + n % 40, 1230 + n % 40) if busy else None)
                    for n in range(300)
                )
                heard = []
                for scene in singleout.track(frames, roi=(0, 0, 1120, 720)):
                    found = [scene.resolve(phrase) for phrase in phrases]
                    heard.append([(f.verdict, f.object and f.object.track_id) for f in found])
                changes += sum(before != after for before, after in pairwise(heard))
                closest += sum(abs(f.degrees.max(initial=0) - 0.5) < 0.05 for f in found)
            name = f"{style}, {'beside motion' if busy else 'still'}: verdict changes in 300 frames"
            yield name, f"{changes} ({closest} phrases near 0.5)", not changes


def position(rng, trials):
    """Depth has 5 mm of noise, 20% holes, and edges 3 px off the colour's."""
    focal, errors = 600.0, []
    intrinsics = focal, focal, (SMALL[0] - 1) / 2, (SMALL[1] - 1) / 2
    for _ in range(trials // 2):
        thing, z = random_thing(rng, "paper", (18, 28)), rng.uniform(0.95, 1.05)
        velocity = rng.uniform(-4, 4, 2) * rng.choice([0, 0.2, 1])
        paths = (
            rng.uniform((150, 140), (490, 220)) + np.arange(20)[:, None, None] * velocity
        ).round()

        def depth(xy, thing=thing, z=z):
            metres, cover = np.full(SMALL[::-1], 1.3), sprite(thing)[1] > 0.5
            left, top = xy.astype(int) - 2 * thing.radius + 3
            metres[top : top + len(cover), left : left + len(cover)][cover] = z
            noisy = 1000 * metres + rng.normal(0, 5, metres.shape)
            return (noisy.round() * (rng.random(metres.shape) > 0.2)).astype(np.uint16)

        frames = zip(filmed(rng, "paper", [thing], paths), map(depth, paths[:, 0]), strict=True)
        for scene, (xy,) in zip(singleout.track(frames, intrinsics=intrinsics), paths, strict=True):
            truth = *((xy - np.divide(SMALL, 2)) * z / focal), z
            places = filter(None, (each.position_m for each in scene.objects))
            errors.append(1000 * min((math.dist(truth, p) for p in places), default=math.inf))
    figure = f"median {np.median(errors):.1f}, worst {max(errors):.1f}"
    yield "position error at 1 m, in mm", figure, max(errors) < 5


def speed(rng, trials):
    """Processor time for ten things at 720p, with one phrase resolved in each frame."""
    for style in SHAPES:
        for moving in (0, 2, 10):
            things = [random_thing(rng, style, (26, 44)) for _ in range(10)]
            velocities = rng.uniform(-6, 6, (10, 2)) * (np.arange(10) < moving)[:, None]
            paths = scatter(rng, 10, HD, 180) + np.arange(150)[:, None, None] * velocities
            room = np.subtract(HD, 120)
            paths = (
                60 + room - np.abs((paths - 60) % (2 * room) - room)
            )  # they bounce off the sides
            frames = list(filmed(rng, style, things, paths, size=HD))
            seconds, counts = [], []
            for _ in range(3):
                start = time.process_time()
                found = (scene.resolve("the small red block") for scene in singleout.track(frames))
                counts = [len(each.degrees) for each in found]
                seconds.append(time.process_time() - start)
            rate = len(frames) / min(seconds)
            figure = f"{rate:.0f} ({np.mean(counts):.1f} of 10 objects a frame)"
            yield f"{style}, {moving} moving: frames a second", figure, rate >= 60


def memory(rng, trials):
    """A new thing crosses the picture every 60 frames."""
    camera, held = Camera(rng, "paper", (240, 120)), []
    things = [Thing("circle", rgb, 12) for rgb in COLORS.values()]
    frames = (camera.shoot(n, [(things[n // 60 % 6], (4 * (n % 60), 60))]) for n in range(10_000))
    for number, scene in enumerate(singleout.track(frames), 1):
        scene.resolve("the red circle")
        if number == 1000:
            tracemalloc.start()
        if number % 1000 == 0:
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    growth = (held[-1] - held[1]) / 1e6
    yield "memory growth from frame 2,000 to 10,000, in MB", f"{growth:.2f}", growth < 2


PARTS = {part.__name__: part for part in (crossings, occlusion, flicker, position, speed, memory)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--trials", type=int, default=60, help="crossings of each kind")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"seed {args.seed}")
    missed = False
    for part in args.parts or PARTS:
        for name, figure, met in PARTS[part](np.random.default_rng(args.seed), args.trials):
            print(f"{name:56} {figure}{'' if met else '   MISSED'}", flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
