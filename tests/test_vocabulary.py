import numpy as np
import pytest
import toy
from PIL import ImageColor
from toy import BLUE, RED

import singleout
from singleout.fuzzy import load_vocabulary


def written(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "words.toml"
    path.write_text(text, encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_users_colour_extends_english(tmp_path, encoding):
    path = written(tmp_path, '[terms]\n"Brand Blue" = "#1a73e8"\n', encoding)
    things = ("circle", (26, 115, 232), 100, 200), ("circle", (10, 10, 130), 300, 200)
    scene = toy.scene(*things, vocabulary=path)
    assert toy.meant(scene, "the brand blue circle") == (100, 200)
    assert toy.meant(scene, "the blue circle") == "ambiguous"


def test_a_users_noun_adds_to_the_words_for_a_class(tmp_path):
    path = written(tmp_path, '[shapes]\ncircle = ["token"]\n')
    scene = toy.scene(("circle", RED, 100, 200), ("square", RED, 300, 200), vocabulary=path)
    assert toy.meant(scene, "the token") == toy.meant(scene, "the dot") == (100, 200)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("terms = [", "not TOML"),
        ("version = 2", "version 2"),
        ('[terms]\nx = "blue"', "'x'.*hex code"),
        ("[terms]\nx = { whn = { hue = [1, 2] } }", "'x'.*whn"),
        ("[terms]\nx = { when = { hue = [1, 2] } }", "'x'.*hue needs 4"),
        ("[terms]\nx = { when = { x = [4, 3, 2, 1] } }", "'x'.*must increase"),
        ("[terms]\nx = { when = { heu = [1, 2] } }", "'x'.*no column 'heu'"),
        ('[terms]\nx = { kind = "size", when = { gap = [1, 2] } }', "'x'.*no column 'gap'"),
        ('[terms]\nx = { any_of = ["y"] }', "cannot build on 'y'"),
        ('extends = "words.toml"', "extends itself"),
        ('norm = "max"', "norm"),
    ],
)
def test_a_broken_vocabulary_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        toy.scene(vocabulary=written(tmp_path, text))


def test_a_missing_vocabulary_is_named():
    with pytest.raises(OSError, match="no vocabulary englsh"):
        load_vocabulary("englsh")


def test_in_the_papers_vocabulary_a_colours_degree_is_its_saturation():
    things = ("circle", (255, 102, 102), 100, 200), ("circle", BLUE, 300, 200)
    found = toy.scene(*things, vocabulary="paper").resolve("the red circle")
    assert found.degrees == pytest.approx([0.6, 0], abs=0.02)


def test_every_css_name_fits_its_own_colour():
    names = [name for name in ImageColor.colormap if sum(ImageColor.getrgb(name)) > 60]
    image = np.array([[ImageColor.getrgb(name) for name in names]], "uint8").repeat(8, 0)
    boxes = [(8 * i, 0, 8 * i + 8, 8) for i in range(len(names))]
    scene = singleout.analyze(image.repeat(8, 1), boxes=boxes, kind="flat")
    assert [n for i, n in enumerate(names) if scene.score(n, i).degree < 0.5] == []
