"""Systems are compared with no human references, by a judge that is fixed and named."""

import csv
import json

import pytest
from commands import draw_shapes, read_results, run

from singleout.evaluate import Algorithm, compare, read_corpus, scene_of


@pytest.fixture
def folder(tmp_path):
    (scenes := tmp_path / "scenes").mkdir()
    draw_shapes(scenes / "a.png"), draw_shapes(scenes / "b.png", middle="red")
    return scenes


def noun_only(entry, scene, target):
    return f"the {scene.objects[target].shape}"


def test_differences_are_paired_on_every_object_of_a_folder(folder):
    found = compare(read_corpus(folder), {"search": Algorithm(), "noun": noun_only})
    assert (found.descriptions, [*found.systems], found.own) == (6, ["search", "noun"], ["search"])
    # In both scenes the noun does for one object of three, so the pairs leave no doubt.
    difference = found.differences["noun"]["unique"]
    assert (difference.value, difference.low, difference.high) == pytest.approx((-2 / 3,) * 3)


def test_each_item_has_a_row_and_the_output_names_its_judge(folder, tmp_path):
    (phrases := tmp_path / "model.csv").write_text("id,target,text\na.png,0,the circle\nb.png,2,=x")
    options = "--algorithm", "search", "--phrases", phrases, "-o", tmp_path / "rows.csv"
    printed = run("evaluate", "generation", folder, *options).stdout
    assert "vocabulary english, no pretrained models" in printed and "that they optimise" in printed
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in rows][1::2] == ["the circle", "'=x"]
    assert [float(row["unique_difference"]) for row in rows] == [0, -1, 0, -1]


def test_a_listener_of_ones_own_gives_found(folder, tmp_path):
    (tmp_path / "mine.py").write_text("def first(entry, scene, text):\n    return 0\n")
    options = "--algorithm", "search", "--json", "--listener"
    printed = json.loads(
        run("evaluate", "generation", folder, *options, f"{tmp_path}/mine.py:first").stdout
    )
    assert printed["systems"]["search"]["found"]["value"] == pytest.approx(1 / 3)
    assert (
        run("evaluate", "generation", folder, *options, f"{tmp_path}/mine.py:gone").exit_code == 2
    )
    with pytest.raises(ValueError, match="the listener must return"):
        compare(read_corpus(folder), listener=lambda *_: "the first")


def test_a_references_wording_never_turns_the_models_on(request, tmp_path):
    line = {
        "image": str(request.config.rootpath / "fixtures/photos/coffee.jpg"),
        "objects": [{"bbox": [170, 20, 250, 250], "label": "cup"}],
        "references": [{"text": "the shiny porcelain cup", "target": 0}],
    }
    (tmp_path / "scenes.jsonl").write_text(json.dumps(line))
    assert scene_of(read_corpus(tmp_path)[0]).resolve("the shiny cup").verdict == "not_understood"


def rows_for(tmp_path, *lines):
    (corpus := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run("evaluate", "generation", corpus, "--algorithm", "search", "-o", tmp_path / "rows.jsonl")
    return read_results(tmp_path / "rows.jsonl")


def test_scenes_that_share_an_id_each_differ_from_their_own_baseline(tmp_path):
    cube, red, blue = ({"attributes": {"type": "cube", "color": c}} for c in ("tan", "red", "blue"))
    rows = rows_for(tmp_path, {"id": "a", "objects": [cube]}, {"id": "a", "objects": [red, blue]})
    assert [(row["words"], row["words_difference"]) for row in rows] == [(2, 0), (3, 0), (3, 0)]


def test_a_description_that_is_only_annotated_has_a_row(tmp_path):
    cube = {"attributes": {"type": "cube"}}
    rows = rows_for(tmp_path, {"objects": [cube], "references": [cube | {"text": "", "target": 0}]})
    assert [row["system"] for row in rows] == ["search", "people"]
