"""The accuracy benchmark reads ScreenSpot and RefCOCO in their published forms."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from singleout.vision.extras import has_extra

ROOT = Path(__file__).parent.parent


def accuracy(*arguments):
    command = [sys.executable, ROOT / "benchmarks" / "accuracy.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def row(done, name):
    return next(line.split()[1:] for line in done.stdout.splitlines() if line.startswith(name))


@pytest.mark.skipif(not has_extra("ocr"), reason="needs the ocr extra")
def test_screenspot_counts_a_click_in_the_box(tmp_path):
    case = {"img_filename": "app.png", "instruction": "Click the bin in the Desk row"}
    right = case | {"bbox": [740, 505, 50, 40], "data_type": "icon"}
    wrong = case | {"bbox": [0, 0, 50, 40], "data_type": "text"}
    (file := tmp_path / "screenspot_web.json").write_text(json.dumps([right, wrong]))
    done = accuracy("screenspot", "--images", ROOT / "fixtures" / "screens", file)
    assert row(done, "all") == ["2", "0.500", "0.500", "0.000", "1", "of", "2"]
    assert (row(done, "icon")[1], row(done, "text")[1]) == ("1.000", "0.000")


@pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")
def test_refcoco_keeps_to_its_split(tmp_path):
    boxes = [[90, 52, 140, 146], [430, 74, 115, 113]]
    common = {"image_id": 7, "category_id": 1, "iscrowd": 0}
    coco = {
        "images": [{"id": 7, "file_name": "table.jpg"}],
        "categories": [{"id": 1, "name": "toy"}],
        "annotations": [common | {"id": at, "bbox": box} for at, box in enumerate(boxes)],
    }
    (tmp_path / "instances.json").write_text(json.dumps(coco))
    said = {"image_id": 7, "sentences": [{"sent": "right toy"}]}
    references = [said | {"ann_id": 1, "split": "val"}, said | {"ann_id": 0, "split": "train"}]
    (file := tmp_path / "refs(unc).p").write_bytes(pickle.dumps(references, protocol=0))
    done = accuracy("refcoco", "--images", ROOT / "fixtures", file, "--boxes")
    assert row(done, "all")[:2] == ["1", "1.000"]


def test_a_pickle_that_names_a_class_is_refused(tmp_path):
    (file := tmp_path / "refs.p").write_bytes(pickle.dumps(Path("x")))
    assert "so it is not RefCOCO's" in accuracy("refcoco", "--images", tmp_path, file).stderr
