"""singleout fit adapts a vocabulary, and forgets nothing."""

import colorsys
import json
import random

import pytest
import toy
from commands import run

from singleout.fuzzy import load_vocabulary


def patch(at, hue_deg):
    rgb = [round(255 * each) for each in colorsys.hsv_to_rgb(hue_deg / 360, 0.9, 0.8)]
    return {"bbox": [10 + 60 * at, 10, 40, 40], "shape": "square", "rgb": rgb}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Simulated speakers, for whom "green" is a turquoise and not a grass green."""
    rng, lines = random.Random(0), []
    for _ in range(40):
        hues = [rng.uniform(178, 188), rng.uniform(100, 120), rng.uniform(0, 20)]
        said = [{"text": "the green one", "target": 0}, {"text": "the zorbly one", "target": 1}]
        scene = {"background": [255] * 3, "width": 190, "height": 60, "references": said}
        lines.append(json.dumps(scene | {"objects": list(map(patch, range(3), hues))}))
    path = tmp_path_factory.mktemp("corpus") / "scenes.jsonl"
    path.write_text("\n".join(lines))
    return path


def test_it_learns_the_corpus_and_keeps_every_other_word(corpus, tmp_path):
    (mine := tmp_path / "mine.toml").write_text('[terms]\nbrand = "#123456"')
    (tmp_path / "out").mkdir()
    result = run("fit", corpus, "--vocabulary", mine, "-o", new := tmp_path / "out" / "new.toml")
    assert "Terms that changed: green." in result.stdout and "zorbly" in result.stdout
    before, after = load_vocabulary(mine), load_vocabulary(new)
    assert {n for n, term in before.terms.items() if after.terms[n] != term} == {"green"}
    colors = (20, 195, 204), (50, 204, 20)
    for vocabulary, meant in (mine, 1), (new, 0):
        scene = toy.scene(
            *(("square", c, 100 + 200 * i, 200) for i, c in enumerate(colors)),
            vocabulary=vocabulary,
        )
        assert scene.resolve("the green one").ranking[0] == meant


def test_it_replaces_neither_its_base_nor_a_file_of_the_users(corpus, tmp_path):
    (notes := tmp_path / "notes.toml").write_text('[terms]\nbrand = "#123456"')
    assert run("fit", corpus, "-o", notes).exit_code == 2
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    first.write_text("# Written by singleout fit\n"), second.write_text('extends = "first.toml"')
    assert (
        "would overwrite the input"
        in run("fit", corpus, "--vocabulary", second, "-o", first).stderr
    )


def test_too_few_phrases_are_refused(corpus, tmp_path):
    (few := tmp_path / "few.jsonl").write_text("\n".join(corpus.read_text().splitlines()[:3]))
    result = run("fit", few, "-o", tmp_path / "new.toml")
    assert "fitting needs 12 phrases" in result.stderr and not (tmp_path / "new.toml").exists()


def test_a_file_in_a_linked_folder_finds_its_base(corpus, tmp_path):
    (mine := tmp_path / "mine.toml").write_text('[terms]\nbrand = "#123456"')
    (real := tmp_path / "far" / "away").mkdir(parents=True)
    (link := tmp_path / "link").symlink_to(real)
    run("fit", corpus, "--rounds", 1, "--vocabulary", mine, "-o", link / "new.toml")
    assert "brand" in load_vocabulary(link / "new.toml").terms
