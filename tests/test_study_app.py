"""Building studies, and playing them in Chromium from a folder with no network."""

import csv
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import singleout
from singleout import study
from singleout.cli import app
from singleout.study.trials import read_trials

SCREENS = {"phone": (360, 640), "tablet": (1024, 768), "upright-tablet": (820, 1180)}
# Headless Chromium has no voices, so listen at the door of the real synthesiser.
EAVESDROP = """
window.said = [];
const say = speechSynthesis.speak.bind(speechSynthesis);
speechSynthesis.speak = utterance => { said.push(utterance.text); say(utterance); };
"""
IN_VIEW = """
[...document.querySelectorAll("#display, figure")].map(each => each.getBoundingClientRect())
    .map(box => box.left >= 0 && box.right <= innerWidth && box.bottom <= $("leave").offsetTop)
"""
CASES = """image,phrase,target,expect
row.png,the red circle,0,
row.png,left circle,"60,100",
row.png,the circle,1,
row.png,=1+1 <b>striped</b>,2,
row.png,the green star,,no_match
"""


class Player:
    """Someone at the app, who knows the plan and so can be right or wrong at will."""

    def __init__(self, page, folder):
        self.page = page
        self.plan = json.loads((folder / "study.json").read_text("utf-8"))

    def start(self, participant):
        self.page.get_by_label("Participant").fill(participant)
        self.page.get_by_role("button", name="Start", exact=True).click()

    def shown(self, number):
        """Wait for trial `number`, counting from 0, and return its entry in the plan."""
        picture, instruction, self.box = self.page.wait_for_function(
            """n => $("trial").matches(".showing:not([hidden])")
                && parseInt($("progress").textContent) === n + 1
                && new Promise(requestAnimationFrame).then(() => [$("picture").getAttribute("src"),
                    $("instruction").textContent, $("display").getBoundingClientRect()])""",
            arg=number,
        ).json_value()
        trials = self.plan["trials"] + self.plan["practice"]
        return next(t for t in trials if (t["picture"], t["instruction"]) == (picture, instruction))

    def tap(self, trial, index=None, at=None):
        x, y = at or np.reshape(trial["objects"][index][0], (-1, 2)).mean(0)
        scale = self.box["width"] / trial["size"][0]
        self.page.touchscreen.tap(self.box["x"] + x * scale, self.box["y"] + y * scale)

    def save(self, button, path):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=button).click()
        download.value.save_as(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study #1")
    study.build(folder, pause_ms=20)
    return folder


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def opened(folder, screen="phone", script=""):
        viewport = dict(zip(("width", "height"), SCREENS[screen], strict=True))
        options = {"has_touch": True, "is_mobile": True, "offline": True}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(EAVESDROP + script)
        page.goto((folder / "index.html").as_uri())
        return Player(page, folder)

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def cases(tmp_path):
    picture = Image.new("RGB", (400, 200), "white")
    pen = ImageDraw.Draw(picture)
    pen.ellipse((30, 70, 90, 130), "red")
    pen.ellipse((170, 70, 230, 130), "blue")
    pen.rectangle((310, 70, 370, 130), "blue")
    picture.save(tmp_path / "row.png")
    (tmp_path / "cases.csv").write_text(CASES)
    return tmp_path / "cases.csv"


def build(*arguments):
    return CliRunner().invoke(app, ["study", "build", *map(str, arguments)])


@pytest.mark.parametrize("screen", ["phone", "tablet"])
def test_a_whole_study_records_what_was_touched(visit, paper, screen, tmp_path):
    player, touched, boxes = visit(paper, screen), [], []
    player.start("Zoë")
    for number in range(40):
        trial = player.shown(number)
        touched.append((trial, (trial["target"] + (number % 8 == 0)) % 5))
        boxes.append(player.box)
        if trial["property"] == "size":
            assert player.page.evaluate(IN_VIEW) == [True] * 4
        player.tap(*touched[-1])
    rows = player.save("Save results", tmp_path / "trials.csv")

    assert [(r["item"], int(r["chosen"])) for r in rows] == [(t["item"], i) for t, i in touched]
    assert [row["correct"] for row in rows] == list("01111111" * 5)
    assert all(box == boxes[0] for box in boxes)
    said = [text for text in player.page.evaluate("said") if text]
    assert said == [f"Touch {row['phrase']}" for row in rows]
    assert len({(row["property"], row["similarity"], row["membership"]) for row in rows}) == 40
    assert len({row["property"] for row in rows[:10]}) > 1
    trials = read_trials([tmp_path / "trials.csv"])
    assert (set(trials.participant), len(trials.timed())) == ({"Zoë"}, 40)


def test_what_is_on_the_screen_has_the_degrees_that_are_recorded(visit, paper):
    player = visit(paper, "upright-tablet")
    player.start("a")
    for number in range(4):
        trial = player.shown(number)
        clip = {name: player.box[name] for name in ("x", "y", "width", "height")}
        inside = np.add((0, 0, clip["width"], clip["height"]), (3, 3, -3, -3))
        scene = singleout.analyze(player.page.screenshot(clip=clip), roi=inside, vocabulary="paper")
        top_two = np.sort(scene.resolve(trial["phrase"]).degrees)[::-1][:2]
        assert top_two == pytest.approx([trial["membership"], trial["distractor"]], abs=0.05)
        player.tap(trial, 0)


def test_a_reload_loses_no_trial_and_flags_the_one_seen_twice(visit, paper, tmp_path):
    player = visit(paper)
    player.start("a")
    player.tap(first := player.shown(0), 2)
    second = player.shown(1)
    player.page.reload()
    player.page.get_by_role("button", name="Continue").click()
    assert player.shown(1) == second
    player.tap(second, at=(3, 3))
    player.tap(second, 4)
    player.shown(2)
    player.page.get_by_role("button", name="Stop").click()
    player.start("a")
    assert "has results" in player.page.evaluate("$('participant').validationMessage")
    player.start("b")
    player.tap(other := player.shown(0), 1)
    player.shown(1)
    player.page.reload()

    rows = player.save("Save all", tmp_path / "all.csv")
    names = "participant", "list", "item", "chosen", "interrupted", "stray_touches"
    assert [[row[name] for name in names] for row in rows] == [
        ["a", "0", first["item"], "2", "0", "0"],
        ["a", "0", second["item"], "4", "1", "1"],
        ["b", "1", other["item"], "1", "0", "0"],
    ]
    assert other["item"] != first["item"]


def test_time_runs_from_the_displays_onset_to_the_touch(visit, cases, tmp_path):
    study.build(tmp_path / "slow", cases=cases, pause_ms=1000)
    player = visit(tmp_path / "slow")
    player.page.evaluate(
        """() => {
            const note = () => { if ($("trial").className) window.on ??= performance.now(); };
            new MutationObserver(note).observe($("trial"), { attributes: true });
            addEventListener("pointerdown", event => { window.off = event.timeStamp; });
        }"""
    )
    player.start("a")
    trial = player.shown(0)
    player.page.wait_for_timeout(400)
    player.tap(trial, 0)
    watched = player.page.evaluate("off - on")
    player.page.reload()
    [row] = player.save("Save all", tmp_path / "all.csv")
    assert 400 <= int(row["time_ms"]) <= watched + 20


def test_practice_names_a_wrong_object_and_records_nothing(visit, paper):
    player = visit(paper)
    player.page.get_by_role("button", name="Colour").click()
    for number in range(6):
        trial = player.shown(number)
        assert trial["property"] == "color"
        if number == 0:
            player.tap(trial, wrong := (trial["target"] + 1) % 5)
            name = trial["names"][wrong].removeprefix("the ")
            assert player.page.inner_text("#feedback") == f"That is a {name}. Try again."
        player.tap(trial, trial["target"])
    player.page.get_by_text("5 of 6 right first time").wait_for()
    assert player.page.evaluate("said").pop() == f"Yes! That is {trial['phrase']}."
    assert player.page.evaluate("localStorage.length") == 0


def test_a_users_own_cases_are_played_even_where_nothing_can_be_stored(visit, cases, tmp_path):
    study.build(tmp_path / "own", cases=cases, pause_ms=0)
    full = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"
    player = visit(tmp_path / "own", script=full)
    player.start("a")
    for number in range(3):
        trial = player.shown(number)
        player.tap(trial, trial["target"], at=(5, 5) if trial["target"] == 1 else None)
    assert "cannot store" in player.page.inner_text("#problem")
    rows = {row["phrase"]: row for row in player.save("Save results", tmp_path / "own.csv")}
    assert {phrase: (row["chosen"], row["correct"]) for phrase, row in rows.items()} == {
        "the red circle": ("0", "1"),
        "the circle": ("", "0"),
        "'=1+1 <b>striped</b>": ("2", "1"),
    }
    assert read_trials([tmp_path / "own.csv"]).notes == ("Trials left out for lack of degrees: 1.",)


def test_a_missing_picture_stops_the_study_with_its_name(visit, cases, tmp_path):
    study.build(tmp_path / "own", cases=cases, pause_ms=0)
    (tmp_path / "own" / "pictures" / "0.png").unlink()
    player = visit(tmp_path / "own")
    player.start("a")
    player.page.get_by_text("Cannot show pictures/0.png").wait_for()
    assert player.page.locator("#display").is_hidden()


def test_phrases_for_one_object_go_to_different_lists(cases, tmp_path):
    built = study.build(tmp_path / "own", cases=cases)
    trials = built.trials
    assert [trials[each[0]].instruction for each in built.lists] == [
        "Touch the red circle",
        "Touch the left circle",
    ]
    assert [(trial.property, trial.similarity) for trial in trials[:3]] == [
        ("color", "dissimilar"),
        ("position", "dissimilar"),
        ("type", "similar"),
    ]
    assert [note.split()[1] for note in built.notes] == ["6", "5"]
    assert built.id == study.build(tmp_path / "again", cases=cases).id


def test_a_folder_of_pictures_is_described_object_by_object(cases, tmp_path):
    built = study.build(tmp_path / "own", cases=cases.parent)
    scene = singleout.analyze(tmp_path / "row.png")
    assert [scene.resolve(trial.phrase).index for trial in built.trials] == [0, 1, 2]


def test_simulated_participants_take_the_lists_in_turn(cases, tmp_path):
    built = study.build(tmp_path / "own", cases=cases)
    trials = read_trials([study.simulate(built, tmp_path / "made-up.csv", participants=2)])
    assert trials.property.tolist() == ["color", "type", "position", "type"]
    assert trials.simulated.all()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("row.png,the circle,,", "line 7: the phrase's verdict is ambiguous"),
        ("gone.png,the circle,0,", "line 7: "),
        ("row.png,the circle,9,", "line 7: target must be"),
    ],
)
def test_a_bad_case_is_named_and_leaves_no_study(cases, tmp_path, row, message):
    cases.write_text(CASES + row)
    result = build(tmp_path / "own", "--cases", cases)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--threshold", "0.3"], "like color=0.3"),
        (["--threshold", "size=2"], "between 0 and 1"),
        (["--text"], "need a cases file"),
        (["--pause", "-1"], "pause"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    result = build(tmp_path / "new", *options)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_study_is_never_built_over(paper):
    result = build(paper, "--seed", 1)
    assert (result.exit_code, "not an empty folder" in result.stderr) == (2, True)
