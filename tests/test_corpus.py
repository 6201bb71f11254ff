import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from singleout.evaluate import read_corpus, scene_of

PAIR = [{"attributes": {"type": "cube"}}, {"attributes": {"type": "ball"}}]
GOOD = {"objects": PAIR, "references": [{"text": "the cube", "target": 0}]}
DOT = {"bbox": [10, 10, 20, 20], "shape": "circle", "rgb": [255, 0, 0]}
CANVAS = {"width": 100, "height": 40, "background": [255, 255, 255]}


def written(folder, *lines):
    path = folder / "scenes.jsonl"
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    path.write_text(text, "utf-8")
    return path


def scene(folder, line):
    return scene_of(read_corpus(written(folder, line))[0])


def saying(**fields):
    return {"objects": PAIR, "references": [{"text": "it", "target": 0, **fields}]}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"objects": [', "one JSON object"),
        ("[" * 100_000, "Expected `object`"),
        ({"references": []}, "objects"),
        (GOOD | {"version": 2}, "version"),
        (saying(target=2), "no object 2"),
        (saying(target=-1), "target"),
        (saying(target=None), "needs `target`"),
        (saying(listeners=[0, 7]), "no object 7"),
        (saying(listeners=[0], seconds=[1, 2]), "one for each listener"),
        ({"objects": [{"attributes": {}, "relations": {"on": [1]}}]}, "no object 1"),
        ({"objects": [*PAIR, {}]}, "object 2 needs `attributes`"),
        ({"objects": [{"attributes": {"red": 1.5}}]}, "degree from 0 to 1"),
        ({"objects": [DOT]}, "`width`"),
        (CANVAS | {"objects": [DOT | {"rgb": [256, 0, 0]}]}, "rgb"),
        (CANVAS | {"objects": [DOT | {"shape": "blob"}]}, "cannot draw"),
        (CANVAS | {"objects": [DOT | {"bbox": [500, 0, 5, 5]}]}, "outside"),
        (CANVAS | {"objects": [DOT], "width": 10**9}, "a drawing may have"),
        ({"objects": [DOT], "image": "absent.png"}, "absent.png"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_malformed_line_is_reported_with_its_number(tmp_path, line, complaint):
    with pytest.raises(ValueError, match=f"scenes.jsonl, line 3: .*{complaint}"):
        [scene_of(entry) for entry in read_corpus(written(tmp_path, GOOD, "", line))]


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    line = json.dumps(saying(text="café\u2028cube"), ensure_ascii=False)
    path = tmp_path / "scenes.jsonl"
    path.write_bytes(f"{line}\r\n\r\n{line}\r\n".encode("utf-8-sig"))
    assert [e.references[0].words for e in read_corpus(tmp_path)] == ["café\u2028cube"] * 2
    for encoding in "cp1252", "utf-16":
        path.write_bytes(line.encode(encoding, "ignore"))
        with pytest.raises(ValueError, match=r"line 1: .*save the file as UTF-8"):
            read_corpus(path)


def test_whole_numbers_may_have_a_point(tmp_path):
    (entry,) = read_corpus(written(tmp_path, saying(target=1.0) | {"version": 1.0}))
    assert entry.targets == [1]


def test_a_reference_gives_its_whole_phrase_its_referent_and_its_times(tmp_path):
    said = {"text": "a dot", "phrase": "a dot on top", "matches": [1], "listeners": [1, 0]}
    line = {"objects": PAIR, "references": [said, said | {"matches": [0, 1], "seconds": 2}]}
    (entry,) = read_corpus(written(tmp_path, line))
    one, several = entry.references
    assert (one.words, one.referent, several.referent) == ("a dot on top", 1, None)
    assert all(map(math.isnan, one.times))
    assert (several.times, entry.targets) == ([2, 2], [1])


def test_a_drawing_keeps_the_order_of_its_line(tmp_path):
    objects = [
        {"bbox": [70, 10, 20, 20], "shape": "square", "rgb": [0, 0, 255]},
        {"bbox": [40, 10, 20, 20], "shape": "triangle", "rgb": [0, 160, 0]},
        DOT,
    ]
    drawn = scene(tmp_path, CANVAS | {"objects": objects})
    seen = [f"{each.color} {each.shape}" for each in drawn.objects]
    assert seen == ["blue square", "green triangle", "red circle"]
    assert drawn.image[20, 20].tolist() == [255, 0, 0]
    assert drawn.objects[2].area == pytest.approx(math.pi * 10**2, rel=0.02)


def test_bare_boxes_are_x_y_width_height(tmp_path):
    objects = [{"bbox": [60, 0, 30, 40], "label": "dog"}, {"bbox": [0, 0, 30, 40], "label": "dog"}]
    boxed = scene(tmp_path, {"width": 100, "height": 40, "objects": objects})
    assert boxed.resolve("right dog").object.xyxy == (60, 0, 90, 40)


def test_relations_run_from_the_object_to_its_landmark(tmp_path):
    objects = [*PAIR, PAIR[1] | {"relations": {"on": [0]}}]
    assert scene(tmp_path, {"objects": objects}).resolve("the ball on the cube").index == 2


def test_an_image_lies_beside_its_corpus_and_a_point_finds_its_object(tmp_path):
    picture = Image.new("RGB", (100, 40), "white")
    ImageDraw.Draw(picture).rectangle([10, 10, 29, 29], "red")
    ImageDraw.Draw(picture).rectangle([60, 10, 79, 29], "blue")
    picture.save(tmp_path / "two.png")
    objects = [{"point": [65, 15]}, {"bbox": [10, 10, 20, 20], "text": "Stop"}]
    pictured = scene(tmp_path, {"image": "two.png", "objects": objects})
    assert pictured.resolve("the blue one").object.xyxy == (60, 10, 80, 30)
    assert pictured.resolve('"Stop"').index == 1


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(["width", "background", "id", "references"]), JSON, max_size=1),
    st.dictionaries(st.sampled_from([*DOT, "attributes", "relations", "label"]), JSON, max_size=1),
)
def test_any_value_gives_a_scene_or_a_message_with_the_line(tmp_path_factory, outer, inner):
    try:
        made = scene(tmp_path_factory.getbasetemp(), CANVAS | {"objects": [DOT | inner]} | outer)
    except ValueError as error:
        assert "line 1: " in str(error)
    else:
        assert len(made.objects) == 1
