"""Time and peak memory of each feature through each interface, at three sizes of input.

    python benchmarks/speed.py [--seed N] [ROW ...]

Each cell is the median of a few runs in a process of its own. The seed is fresh unless given.
"""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from child import SINGLEOUT, run

PHRASE = "the small red circle on the left"
# Small, usual, and about ten times the usual.
SIZES = {
    "render": [((640, 480), 5), ((1920, 1080), 30), ((5760, 3600), 300)],
    "photo": [((640, 480), 8), ((4000, 3000), 8), ((12_000, 9000), 8)],
    "screen": [((360, 640), 4), ((1080, 2400), 12), ((1080, 24_000), 120)],
    "table": [((640, 360),), ((1280, 720),), ((3840, 2160),)],
}
BATCH_PICTURES, VIDEO_FRAMES = (10, 300, 3000), (30, 300, 3000)


def picture(folder, kind, size):
    return folder / f"{kind}{size}.{'jpg' if kind == 'photo' else 'png'}"


def draw(folder, seed):
    import cv2
    import numpy as np
    import pictures
    from PIL import Image

    rng = np.random.default_rng(seed)
    for kind, sizes in SIZES.items():
        for size, arguments in enumerate(sizes):
            image = getattr(pictures, kind)(rng, *arguments)
            Image.fromarray(image).save(picture(folder, kind, size), quality=90)
    for number in range(max(BATCH_PICTURES)):
        Image.fromarray(pictures.render(rng, (640, 480), 8)).save(folder / f"{number}.png")
    table = pictures.photo(rng, (1280, 720))
    for size, (count, frames) in enumerate(zip(BATCH_PICTURES, VIDEO_FRAMES, strict=True)):
        rows = (f"{n}.png,the {word} circle\n" for n in range(count) for word in ("red", "small"))
        (folder / f"cases{size}.csv").write_text("image,phrase\n" + "".join(rows))
        video = cv2.VideoWriter(
            str(folder / f"video{size}.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1280, 720)
        )
        for number in range(frames):
            center = 100 + abs(5 * number % 2000 - 1000), 60
            video.write(cv2.circle(table.copy(), center, 30, (30, 30, 210), -1, cv2.LINE_AA))
        video.release()


def calls(folder, size):
    """Each API row: a function that does its set-up, and returns the call to time."""
    import numpy as np
    from PIL import Image

    import singleout
    from singleout.vision.screen import ocr

    def pixels(kind):
        return np.array(Image.open(picture(folder, kind, size)))

    def on(kind, job):
        return lambda: (lambda image: lambda: job(image))(pixels(kind))

    def peer(name):
        import peers

        return on("render", getattr(peers, name))()

    def each_new_phrase():
        scene = singleout.analyze(pixels("render"))
        words = ["small", "large", "dark"], ["red", "blue"], ["circle", "square"], ["left", "top"]
        phrases = (" ".join(phrase) for phrase in itertools.product(*words))
        return lambda: scene.resolve(next(phrases))

    def describe_all(image):
        scene = singleout.analyze(image)
        return [scene.describe(each.index) for each in scene.objects]

    def read(image):
        ocr._read.cache_clear()  # or every run but the first would remember the captions
        singleout.analyze(image, text=True).resolve("Tap Save")

    def check_again(image):
        singleout.testing.assert_singles_out(image, "Tap Save")

    photo = picture(folder, "photo", size)
    return {
        "render: analyze, resolve": on("render", lambda i: singleout.analyze(i).resolve(PHRASE)),
        "render: plain OpenCV": lambda: peer("opencv"),
        "render: regionprops": lambda: peer("regionprops"),
        "render: one more phrase": each_new_phrase,
        "render: describe all": on("render", describe_all),
        "photo: analyze, resolve": lambda: lambda: singleout.analyze(photo).resolve(PHRASE),
        "photo: decoding alone": lambda: lambda: pixels("photo"),
        "screen: analyze, resolve": on("screen", read),
        "screen: one more assertion": on("screen", check_again),
        "table: analyze, resolve": on("table", read),
    }


def commands(folder, size):
    render, photo = (picture(folder, kind, size) for kind in ("render", "photo"))
    batch = ["batch", folder / f"cases{size}.csv", "-o", folder / "results.csv", "--overwrite"]
    return {
        "CLI: --help": [*SINGLEOUT, "--help"],
        "CLI: importing cv2 and PIL": [sys.executable, "-c", "import cv2, PIL.Image"],
        "CLI: find, render": [*SINGLEOUT, "find", render, PHRASE],
        "CLI: find, photo": [*SINGLEOUT, "find", photo, PHRASE],
        "CLI: describe, render": [*SINGLEOUT, "describe", render],
        "batch: one worker": [*SINGLEOUT, *batch, "--workers", "1"],
        "batch: two workers": [*SINGLEOUT, *batch, "--workers", "2"],
        "watch: 720p": [*SINGLEOUT, "watch", folder / f"video{size}.mp4", "the red circle"],
    }


def median_seconds(call):
    seconds = []
    while len(seconds) < 20 and (len(seconds) < 2 or sum(seconds) < 2):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def cell(folder, row, size):
    command = commands(folder, size).get(row)
    runs = [run(command or [sys.executable, __file__, "--inside", folder, size, row])]
    while command and len(runs) < 7 and sum(each.seconds for each in runs) < 2:
        runs.append(run(command))
    if runs[0].status not in ((0, 1) if command else (0,)):
        sys.exit(f"{row} failed: {runs[0].output}")
    seconds = statistics.median(r.seconds if command else float(r.output.split()[-1]) for r in runs)
    return f"{seconds * 1e3:9,.{2 if seconds < 0.01 else 0}f} ms {runs[0].peak_mb:5,.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="keep to rows that start so")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    # A child starts with its parent's memory, so everything heavy happens in children.
    if args.inside and len(args.rows) == 2:
        print(median_seconds(calls(args.inside, int(args.rows[0]))[args.rows[1]]()))
    elif args.inside:
        draw(args.inside, args.seed)
        print(*calls(args.inside, 0), *commands(args.inside, 0), sep="\n")
    else:
        with tempfile.TemporaryDirectory() as name:
            drawing = [sys.executable, __file__, "--inside", name, "--seed", str(args.seed)]
            print(f"seed {args.seed}: small, usual, ten times")
            for row in subprocess.check_output(drawing, text=True).splitlines():
                if row.startswith(tuple(args.rows or [""])):
                    print(f"{row:28}", *(cell(Path(name), row, s) for s in range(3)), flush=True)


if __name__ == "__main__":
    main()
