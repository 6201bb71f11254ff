"""Too little evidence gives "unsure", and every interface says so and gives the confidence."""

import json
from pathlib import Path
from xml.etree import ElementTree

import cv2
import pytest
from commands import draw_shapes, read_results, run, write_cases
from skimage import data

import singleout
from singleout.batch import reading
from singleout.plots import draw_resolution
from singleout.testing import UnsureError, assert_singles_out

OLD = Path(__file__).parent.parent / "fixtures" / "results"
BOXES = [(20, 20, 80, 80), (220, 20, 280, 80)]


def detections(cup):
    return singleout.Detections(BOXES, labels=["bowl", "cup"], confidence=[0.99, cup])


def the_cup(confidence):
    return singleout.from_boxes(detections(confidence), size=(300, 100)).resolve("the cup")


@pytest.fixture
def picture(tmp_path):
    return draw_shapes(tmp_path / "a.png")


@pytest.fixture
def doubted(tmp_path):
    """The options that give the picture a sure bowl and a doubtful cup."""
    rows = [
        {"image_id": 0, "category_id": at, "bbox": [x, 20, 60, 60], "score": score}
        for at, (x, score) in enumerate([(20, 0.99), (220, 0.3)])
    ]
    file = {
        "images": [{"id": 0, "file_name": "a.png", "width": 300, "height": 100}],
        "categories": [{"id": 0, "name": "bowl"}, {"id": 1, "name": "cup"}],
        "annotations": rows,
    }
    (tmp_path / "boxes.json").write_text(json.dumps(file))
    return "--coco", tmp_path / "boxes.json"


@pytest.fixture
def results(tmp_path, picture, doubted):
    def written(name, *options):
        rows = [("a.png", "the cup"), ("a.png", "the bowl")]
        cases = write_cases(tmp_path / "cases.csv", rows, ("image", "phrase"))
        done = run("batch", cases, "-o", tmp_path / name, "--workers", 1, *doubted, *options)
        assert done.exit_code == 1
        return tmp_path / name

    return written


def test_a_doubtful_box_is_the_best_guess_and_no_promise():
    found = the_cup(0.3)
    assert (found.verdict, bool(found), found.index, found.ranking[0]) == ("unsure", False, None, 1)
    assert the_cup(0.99).verdict == "unique"
    assert the_cup(0.01).verdict != "unique"


def test_confidence_rises_with_the_detectors():
    low, middling, high = (the_cup(each).confidence for each in (0.1, 0.5, 0.99))
    assert 0 <= low < middling < high <= 1


def test_a_doubtful_landmark_makes_no_promise_either():
    scene = singleout.from_boxes(detections(0.3), size=(300, 100))
    assert scene.resolve("the bowl left of the cup").verdict == "unsure"


@pytest.mark.parametrize(("completeness", "verdict"), [(1, "no_match"), (0.3, "unsure")])
def test_only_a_finder_that_misses_little_can_say_that_nothing_is_there(completeness, verdict):
    seen = singleout.Detections(BOXES, labels=["bowl", "cup"], completeness=completeness)
    scene = singleout.from_boxes(seen, size=(300, 100))
    assert scene.resolve("the cup left of the bowl").verdict == verdict


@pytest.mark.parametrize("command", [["find"], ["score", "--target", 1]])
def test_the_commands_fail_and_name_the_best_guess(picture, doubted, command):
    done = run(*command, picture, "the cup", *doubted)
    assert done.exit_code == 1
    assert "unsure" in done.stdout and "the best guess is object 1" in done.stdout
    assert f"Confidence: {the_cup(0.3).confidence:.2f}, in object 1" in done.stdout
    assert run("find", picture, "the bowl", *doubted).exit_code == 0


def test_json_has_the_answers_confidence_and_each_objects(picture, doubted):
    done = run("find", picture, "the cup", "--json", *doubted)
    record = json.loads(done.stdout)
    assert (done.exit_code, record["verdict"], record["object"]) == (1, "unsure", None)
    assert record["confidence"] == pytest.approx(the_cup(0.3).confidence, abs=0.01)
    assert [each["confidence"] for each in record["objects"]] == [0.99, 0.3]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_batch_stores_both_and_reads_them_back(results, name):
    path = results(name)
    assert [row["verdict"] for row in read_results(path)] == ["unsure", "unique"]
    cup, bowl = (each.result for each in reading.read_results(path))
    assert (cup.passed, bowl.passed) == (False, True)
    assert cup.confidence == pytest.approx(the_cup(0.3).confidence, abs=0.01)


def test_junit_blames_the_tool(results, tmp_path):
    results("out.csv", "--junit", tmp_path / "junit.xml")
    (failure,) = ElementTree.parse(tmp_path / "junit.xml").iter("failure")
    assert failure.get("type") == "unsure"
    assert "singleout had too little evidence" in failure.get("message")
    assert "Confidence in the best guess: 0." in failure.text


def test_the_report_shows_both(results, tmp_path, browser):
    results("out.csv", "--report", tmp_path / "report.html")
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_text("the cup").first.click()
    page.get_by_text("confidence 0.").first.wait_for(timeout=10_000)
    text = page.inner_text("body")
    assert "unsure" in text.lower() and "singleout saw too little to tell" in text


def test_watch_gives_the_best_guess_apart_from_the_answer(tmp_path):
    video = cv2.VideoWriter(tmp_path / "a.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (512, 512))
    for _ in range(2):
        video.write(cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2BGR))
    video.release()
    done = run("watch", tmp_path / "a.avi", "the largest object", "--no-detect")
    line = json.loads(done.stdout.splitlines()[-1])
    assert (done.exit_code, line["verdict"], line["object"]) == (1, "unsure", None)
    assert line["best_guess"] in range(len(line["objects"]))
    assert 0 < line["confidence"] < 1


def test_a_plots_title_has_both():
    found = the_cup(0.3)
    title = draw_resolution(found).get_suptitle()
    assert title == f"“the cup”: unsure, confidence {found.confidence:.2f}"


def test_only_an_unsure_assertion_has_its_own_exception(picture, tmp_path):
    scene = singleout.analyze(picture, boxes=detections(0.3))
    with pytest.raises(UnsureError, match="may be fine, but singleout saw too little"):
        assert_singles_out(scene, "the cup", failures=tmp_path)
    with pytest.raises(AssertionError, match="no_match") as raised:
        assert_singles_out(singleout.analyze(picture), "the star", failures=tmp_path)
    assert not isinstance(raised.value, UnsureError)


@pytest.mark.parametrize("name", ["0.1.0.csv", "0.1.0.jsonl"])
def test_results_from_before_confidence_still_open(name, tmp_path):
    assert {each.result.confidence for each in reading.read_results(OLD / name)} == {None}
    assert run("report", OLD / name, "-o", tmp_path / "report.html").exit_code == 0


def test_a_users_own_column_of_that_name_is_kept(tmp_path):
    header, first, *_ = (OLD / "0.1.0.csv").read_text("utf-8").splitlines()
    (path := tmp_path / "marked.csv").write_text(f"confidence,{header}\nhigh,{first}\n", "utf-8")
    (stored,) = reading.read_results(path)
    assert (stored.result.confidence, stored.added) == (None, {"confidence": "high"})
