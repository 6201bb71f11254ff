"""Score singleout on ScreenSpot or RefCOCO, from their published files.

    python benchmarks/accuracy.py screenspot --images screenspot_imgs screenspot_*.json
    python benchmarks/accuracy.py refcoco --images train2014 "refcoco/refs(unc).p" --split val

ScreenSpot (Cheng et al. 2024) needs the ocr extra, and a pick is right if its click is in the box.
RefCOCO (Kazemzadeh et al. 2014; Yu et al. 2016) needs the detect extra, and instances.json beside
its references. A pick is right if it overlaps the box by half. With --boxes, singleout is given
COCO's boxes and labels. docs/figures.md explains the figures.
"""

import argparse
import json
import pickle
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

import singleout
from singleout.cli.progress import progress
from singleout.scene.text import aligned
from singleout.vision.boxes import iou

FIGURES = "picks", "passes", "denied"


class Case(NamedTuple):
    phrase: str
    xyxy: tuple
    groups: tuple


class PlainData(pickle.Unpickler):
    """A pickle can run code. RefCOCO's hold only lists, dicts and text, which need no class."""

    def find_class(self, module, name):
        raise pickle.UnpicklingError(f"the file asks for {module}.{name}, so it is not RefCOCO's")


def corners(bbox):
    x, y, width, height = bbox
    return x, y, x + width, y + height


def screenspot(args):
    """For each picture's name, the options of `analyze` and its cases."""
    pictures = defaultdict(lambda: ({"text": True}, []))
    for file in args.files:
        for row in json.loads(file.read_text("utf-8")):
            case = Case(row["instruction"], corners(row["bbox"]), (file.stem, row["data_type"]))
            pictures[row["img_filename"]][1].append(case)
    return pictures


def refcoco(args):
    (file,) = args.files
    with file.open("rb") as stream:
        references = PlainData(stream, encoding="latin1").load()
    coco = json.loads(file.with_name("instances.json").read_text("utf-8"))
    names = {each["id"]: each["file_name"] for each in coco["images"]}
    labels = {each["id"]: each["name"] for each in coco["categories"]}
    boxes = {each["id"]: corners(each["bbox"]) for each in coco["annotations"]}
    pictures = defaultdict(lambda: ({"detect": True}, []))
    for each in (each for each in references if each["split"] == args.split):
        said = (sentence["sent"] for sentence in each["sentences"])
        pictures[names[each["image_id"]]][1].extend(
            Case(s, boxes[each["ann_id"]], ()) for s in said
        )
    for each in coco["annotations"] if args.boxes else ():
        if names[each["image_id"]] in pictures and not each["iscrowd"]:
            options = pictures[names[each["image_id"]]][0]
            options.setdefault("boxes", []).append(boxes[each["id"]])
            options.setdefault("labels", []).append(labels[each["category_id"]])
    return pictures


def is_clicked(thing, xyxy):
    x, y = thing.click_point()
    return xyxy[0] <= x <= xyxy[2] and xyxy[1] <= y <= xyxy[3]


def overlaps(thing, xyxy):
    return bool(iou(thing.xyxy, xyxy) >= 0.5)


def table(outcomes):
    """Each outcome is whether the best guess was right, and the verdict."""
    rows = [["", "phrases", *FIGURES, "sure right"]]
    for group, own in outcomes.items():
        right, verdicts = map(np.array, zip(*own, strict=True))
        sure = verdicts == "unique"
        shares = (f"{each.mean():.3f}" for each in (right, right & sure, verdicts == "no_match"))
        rows.append([group, str(len(own)), *shares, f"{right[sure].sum()} of {sure.sum()}"])
    return "\n".join(aligned(rows, left={0}))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["screenspot", "refcoco"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--images", type=Path, required=True)
    parser.add_argument("--split", default="val")
    parser.add_argument("--boxes", action="store_true")
    parser.add_argument("--limit", type=int, help="score a fixed sample of so many pictures")
    args = parser.parse_intermixed_args()
    read, is_right = (
        (screenspot, is_clicked) if args.benchmark == "screenspot" else (refcoco, overlaps)
    )
    pictures = read(args)
    names = random.Random(0).sample(
        sorted(pictures), min(args.limit or len(pictures), len(pictures))
    )
    if not names:
        parser.error("the files have no phrases, or none in that split")
    if missing := [name for name in names if not (args.images / name).is_file()]:
        parser.error(f"{args.images} lacks {len(missing)} pictures, such as {missing[0]}")
    outcomes = defaultdict(list)
    for name in progress(names, "Scoring"):
        options, cases = pictures[name]
        scene = singleout.analyze(args.images / name, **options)
        for phrase, xyxy, groups in cases:
            found = scene.resolve(phrase)
            right = any(is_right(scene.objects[index], xyxy) for index in found.ranking[:1])
            for group in "all", *groups:
                outcomes[group].append((right, found.verdict))
    print(table(dict(sorted(outcomes.items()))))


if __name__ == "__main__":
    main()
