"""Reading screens: nothing leaves the machine, and things may lie on any edge."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import singleout
from singleout.vision.reading import read_image

pytest.importorskip("rapidocr")

SCREENS = sorted((Path(__file__).parent.parent / "fixtures" / "screens").glob("*.png"))


def test_onnxruntime_stores_no_device_id(tmp_path):
    kept = {n: v for n, v in os.environ.items() if not n.startswith(("ORT_", "XDG_", "CI"))}
    command = [sys.executable, "-m", "singleout", "describe", SCREENS[0], "--text", "--target", "0"]
    done = subprocess.run(command, env=kept | {"HOME": str(tmp_path)}, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.parametrize("seed", range(60))
def test_a_screen_may_be_cropped_scaled_and_padded_anyhow(seed):
    rng = np.random.default_rng(seed)
    image = read_image(SCREENS[seed % len(SCREENS)]).rgb
    (y0, y1), (x0, x1) = (np.sort(rng.choice(side + 1, 2, False)) for side in image.shape[:2])
    size = np.ceil(np.array([x1 - x0, y1 - y0]) * rng.uniform(0.5, 1.6)).astype(int)
    image = cv2.resize(image[y0:y1, x0:x1], size.tolist(), interpolation=cv2.INTER_AREA)
    margins = rng.choice([0, 0, 1, 2, 30], (2, 2)).tolist()
    image = np.pad(image, [*margins, (0, 0)], constant_values=rng.choice([0, 255]))
    if seed % 2:  # a phone, with a clock above and the crop at its foot
        height, width = image.shape[:2]
        above = np.full((max(2 * width - height, width // 8, 1), width, 3), 255, np.uint8)
        cv2.putText(above, "9:41", (width // 20, width // 18), 0, width / 800, (0, 0, 0))
        image = np.vstack([above, image])
    scene = singleout.analyze(image, text=True)
    for thing in scene.objects:
        x, y = thing.click_point()
        assert 0 <= x < image.shape[1] and 0 <= y < image.shape[0]
    for phrase in "the button at the bottom", "Delete the second row":
        assert len(scene.resolve(phrase).ranking) == len(scene.objects)
