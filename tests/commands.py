"""Running the command line, on a picture small enough to keep in mind."""

import csv
import json
import sys

from click.testing import CliRunner
from PIL import Image, ImageDraw

from singleout.cli import app

PROGRAM = [sys.executable, "-m", "singleout"]
HOSTILE = ["<script>alert(1)</script>", "=1+1", "[bold]x[/red]", "$x^$", "\x1b[2J"]


def draw_shapes(path, *, middle="blue"):
    """A red circle at (50, 50), a circle at (150, 50) and a green square at (250, 50)."""
    image = Image.new("RGB", (300, 100), "white")
    pen = ImageDraw.Draw(image)
    pen.ellipse((20, 20, 79, 79), fill="red")
    pen.ellipse((120, 20, 179, 79), fill=middle)
    pen.rectangle((220, 20, 279, 79), fill="green")
    image.save(path)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def write_cases(path, rows, header=("image", "phrase", "x", "y", "expect")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_results(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))
