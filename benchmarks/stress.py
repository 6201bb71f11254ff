"""Hard inputs under a 2 GB cap: each must finish, or be refused in one line, within 10 seconds.

    python benchmarks/stress.py

With the models, a case has a minute. torch reserves far more addresses than it fills, so there the
cap is checked against the peak afterwards.
"""

import contextlib
import json
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from child import SINGLEOUT, run

CAP_BYTES, PATIENCE_S, MODELS_PATIENCE_S = 2 << 30, 10, 60
BOXES = "--coco", "boxes.json"
CASES = [
    ("noise.png", "find", "the red circle"),
    ("noise.png", "describe"),
    ("checkerboard.png", "describe"),
    ("framed-checkerboard.png", "describe"),
    ("dots.png", "find", "the dot left of a dot above the leftmost dot"),
    ("dots.png", "find", "the dot touching a dot"),
    ("dots.png", "score", "the dot between two dots", "--target", "5050"),
    ("dots.png", "describe", "--target", "5050"),
    ("dots.png", "describe"),
    ("pixel.png", "describe"),
    ("row.png", "describe"),
    ("column.png", "describe"),
    ("48mp.jpg", "describe"),
    ("dots.png", "find", "dot" + " by a dot" * 100),
    ("dots.png", "find", "the five dots in a line"),
    ("dots.png", "find", "a cluster of three dots left of two dots close together"),
    ("dots.png", "find", " and ".join(["a dot"] * 90)),
    ("dots.png", "find", "Find a dot." + " Take the dot next to it." * 35),
    ("dots.png", "describe", "--target", "5050", "--target", "17", "--target", "9000"),
    ("screen.png", "find", "Save" + " the item for the row of the list" * 28),
    ("screen.png", "find", "Tap" + " Save Item Open Name" * 45),
    ("screen.png", "describe"),
    ("crowd.jpg", "find", "the red cup left of a bowl", *BOXES),
    ("crowd.jpg", "describe", "--target", "500", *BOXES),
    ("crowd.jpg", "describe", *BOXES),
    ("crowd.jpg", "find", "the striped cup", "--detect", *BOXES),
    ("crowd.jpg", "describe", "--target", "500", "--detect", *BOXES),
    ("48mp.jpg", "find", "the wooden spoon", "--detect"),
    ("dots.png", "find", "the shiny dot", "--detect"),
    ("row.png", "find", "the cup", "--detect"),
]


def draw(folder):
    import cv2
    import numpy as np
    import pictures

    rng = np.random.default_rng()
    board = np.uint8(255 * (np.indices((2160, 3840)).sum(axis=0) % 2))
    dot = cv2.circle(np.full((16, 16), 255, np.uint8), (8, 8), 5, 0, -1, cv2.LINE_AA)
    images = {
        "noise.png": rng.integers(0, 256, (2160, 3840, 3), np.uint8),
        "checkerboard.png": board,
        "framed-checkerboard.png": np.pad(board, 8),
        "dots.png": np.tile(dot, (100, 100)),
        "pixel.png": board[:1, :1],
        "row.png": rng.integers(0, 256, (1, 20_000, 3), np.uint8),
        "column.png": rng.integers(0, 256, (20_000, 1, 3), np.uint8),
        "screen.png": pictures.screen(rng, (1080, 2400), 12),
        "48mp.jpg": pictures.photo(rng, (8000, 6000)),
        "crowd.jpg": pictures.photo(rng, (1920, 1080)),
    }
    for name, image in images.items():
        cv2.imwrite(str(folder / name), image)
    boxes = rng.uniform((0, 0, 20, 20), (1800, 960, 120, 120), (1000, 4)).round().tolist()
    coco = {
        "images": [{"id": 0, "file_name": "crowd.jpg", "width": 1920, "height": 1080}],
        "categories": [{"id": 0, "name": "cup"}, {"id": 1, "name": "bowl"}],
        "annotations": [
            {"id": at, "image_id": 0, "category_id": at % 2, "bbox": box}
            for at, box in enumerate(boxes)
        ],
    }
    (folder / "boxes.json").write_text(json.dumps(coco))


def main():
    missed = False
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        with ProcessPoolExecutor(1) as pool:  # so that its memory is not counted as the command's
            pool.submit(draw, Path(name)).result()
        for image, command, *rest in CASES:
            has_models = "--detect" in rest
            cap = resource.RLIM_INFINITY if has_models else CAP_BYTES
            done = run([*SINGLEOUT, command, image, *rest], cap_bytes=cap)
            refused = done.status == 2 and done.output.count("\n") == 1
            fine = refused or (done.status in (0, 1) and "Traceback" not in done.output)
            is_quick = done.seconds < (MODELS_PATIENCE_S if has_models else PATIENCE_S)
            met = fine and is_quick and done.peak_mb * 1e6 < CAP_BYTES
            missed |= not met
            case, outcome = " ".join([command, image, *rest]), done.output.partition("\n")[0]
            print(f"{case[:50]:50} {done.seconds:4.1f} s {done.peak_mb:5.0f} MB", end="  ")
            print("" if met else "MISSED ", outcome[:90], sep="")
    sys.exit(missed)


if __name__ == "__main__":
    main()
