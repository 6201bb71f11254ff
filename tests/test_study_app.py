"""Building studies, and playing them in Chromium from a folder with no network."""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner
from commands import HOSTILE, write_cases
from PIL import Image, ImageDraw

import singleout
from singleout import study
from singleout.batch import Settings
from singleout.cli import app
from singleout.study.plan import APP, Study
from singleout.study.trials import read_trials

FIXTURES = Path(__file__).parent.parent / "fixtures"
SCREENS = {
    "phone": (360, 640),
    "tablet": (1024, 768),
    "upright-tablet": (820, 1180),
    "desktop": (1440, 900),
}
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
CLIPPED_TABLES = """
[...document.querySelectorAll(".table")].filter(t => t.scrollWidth > t.clientWidth).map(t => t.id)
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
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study #1")
    study.build(folder, pause_ms=20)
    return folder


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def opened(folder, screen="phone", script="", name="index.html"):
        viewport = dict(zip(("width", "height"), SCREENS[screen], strict=True))
        options = {"has_touch": True, "is_mobile": screen != "desktop", "offline": True}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(EAVESDROP + script)
        page.goto((folder / name).as_uri())
        return Player(page, folder) if name == "index.html" else page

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
    trials = read_trials([tmp_path / "own.csv"])
    assert (len(trials), len(trials.graded())) == (3, 2)


def test_a_missing_picture_stops_the_study_with_its_name(visit, cases, tmp_path):
    study.build(tmp_path / "own", cases=cases, pause_ms=0)
    (tmp_path / "own" / "pictures" / "0.png").unlink()
    player = visit(tmp_path / "own")
    player.start("a")
    player.page.get_by_text("Cannot show pictures/0.png").wait_for()
    assert player.page.locator("#display").is_hidden()


def own_study(tmp_path, table, **settings):
    (tmp_path / "own.csv").write_text(table, "utf-8")
    cases, folder = tmp_path / "own.csv", tmp_path / "own"
    study.build(folder, cases=cases, pause_ms=0, settings=Settings(**settings))
    return folder


def touched(player, points, path):
    """The rows of one participant for each point, in a study of one trial."""
    for number, point in enumerate(points):
        player.start(f"p{number}")
        player.tap(player.shown(0), at=point)
        player.page.wait_for_function("!$('trial').className")
        player.page.reload()
    return player.save("Save all", path)


@pytest.mark.parametrize(("screen", "text"), [("phone", False), ("desktop", None)])
def test_a_touch_on_a_part_of_the_target_is_right(visit, tmp_path, screen, text):
    form = FIXTURES / "screens" / "form-light.png"
    folder = own_study(tmp_path, f"image,phrase\n{form},the green circle\n", text=text)
    rows = touched(visit(folder, screen), [(320, 324), (302, 324), (240, 245)], tmp_path / "t.csv")
    assert [row["correct"] for row in rows] == ["1", "1", "0"]


def test_a_near_miss_inside_a_panel_counts_for_the_nearest_object(visit, tmp_path):
    picture = Image.new("RGB", (1000, 500), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((120, 160, 540, 340), "gray")
    pen.rectangle((200, 200, 400, 300), "red")
    pen.rectangle((416, 200, 500, 300), "blue")
    picture.save(tmp_path / "panel.png")
    player = visit(own_study(tmp_path, "image,phrase\npanel.png,the red one\n"), "desktop")
    points = [(194, 250), (407, 250), (410, 250), (170, 250), (114, 250), (50, 250)]
    rows = touched(player, points, tmp_path / "t.csv")
    scene = singleout.analyze(tmp_path / "panel.png")
    colors = [row["chosen"] and scene.objects[int(row["chosen"])].color for row in rows]
    assert colors == ["red", "red", "blue", "gray", "gray", ""]


def test_the_last_touch_presses_nothing_on_the_end_screen(visit, cases, tmp_path):
    Image.open(tmp_path / "row.png").resize((400, 700)).save(tmp_path / "tall.png")
    player = visit(own_study(tmp_path, "image,phrase\ntall.png,the red one\n"))
    page = player.page
    where = page.evaluate(
        "show('done'), $('farewell').append('Thank you. That was the last picture.'),"
        " $('save').getBoundingClientRect()"
    )
    page.reload()
    player.start("a")
    player.shown(0)
    page.evaluate("window.pressed = 0; $('done').onclick = () => { pressed += 1; }; null")
    page.touchscreen.tap(where["x"] + where["width"] / 2, where["y"] + where["height"] / 2)
    page.get_by_text("Thank you").wait_for()
    assert page.evaluate("pressed") == 0


def test_a_study_can_be_taken_by_keyboard_alone(visit, cases, tmp_path):
    player = visit(own_study(tmp_path, "image,phrase\nrow.png,the red circle\n"), "desktop")
    keys = player.page.keyboard
    keys.press("Tab")
    keys.type("kim\n")
    player.shown(0)
    for key in ["Enter", *["ArrowLeft"] * 17, "Shift+ArrowUp"]:
        keys.press(key)
    assert player.page.locator("#pointer").is_visible()
    keys.press("Enter")
    player.page.get_by_text("Thank you").wait_for()
    keys.press("Tab")
    with player.page.expect_download() as download:
        keys.press("Enter")
    download.value.save_as(tmp_path / "kim.csv")
    trials = read_trials([tmp_path / "kim.csv"])
    assert [trials.labels[name][0] for name in ("participant", "x", "y")] == ["kim", "64", "98"]
    assert (trials.correct.tolist(), len(trials.timed())) == ([True], 0)


def test_lists_stay_balanced_when_participants_are_deleted(visit, cases, tmp_path):
    player, offered = visit(own_study(tmp_path, CASES)), []
    player.page.on("dialog", lambda dialog: dialog.accept())
    for name, answers in ("ann", True), ("false-start", False), ("bob", True):
        player.start(name)
        trial = player.shown(0)
        if answers:
            player.tap(trial, 0)
            player.shown(1)
        player.page.get_by_role("button", name="Stop").click()
        player.page.get_by_role("button", name="Delete").click()
        player.page.reload()
        offered.append(player.page.input_value("#list"))
    assert offered == ["1", "1", "0"]
    assert "ann" not in player.page.evaluate("JSON.stringify(localStorage)")


def test_the_users_columns_reach_the_trials_and_an_abandoned_run_is_noted(visit, cases, tmp_path):
    text = """ID,image,phrase,Writer,correct,"a, b"
7,row.png,the red circle,=Zoë,maybe,x
8,row.png,the square,=Zoë,maybe,x
"""
    player = visit(own_study(tmp_path, text))
    player.start("a")
    trial = player.shown(0)
    player.tap(trial, trial["target"])
    player.shown(1)
    player.page.reload()
    [row] = player.save("Save all", tmp_path / "all.csv")
    assert (row["writer"], row["correct"], row["case_correct"]) == ("'=Zoë", "1", "maybe")
    trials = read_trials([tmp_path / "all.csv"])
    names = "id", "writer", "image", "a,_b"
    expected = ["7" if "red" in trial["phrase"] else "8", "=Zoë", "row.png", "x"]
    assert [trials.labels[name][0] for name in names] == expected
    assert trials.predicted[0] > 0.9
    assert trials.notes == ("Runs that were abandoned, whose answers count: a (1 of 2).",)


def test_a_study_and_its_stored_answers_from_release_0_1_0_carry_on(visit, tmp_path):
    old = shutil.copytree(FIXTURES / "study" / "0.1.0", tmp_path / "old")
    plan = (old / "study.json").read_bytes()
    assert msgspec.json.encode(msgspec.json.decode(plan, type=Study)) == plan
    (old / "study.js").write_bytes(b"const STUDY = " + plan)
    shutil.copytree(APP, old, dirs_exist_ok=True)
    stored = (old / "storage.json").read_text("utf-8")
    player = visit(old, script=f"Object.assign(localStorage, {stored});")
    player.page.get_by_role("button", name="Continue").click()
    for number in 1, 2:
        trial = player.shown(number)
        player.tap(trial, trial["target"])
    player.page.get_by_role("button", name="Back to the start").click()
    player.save("Save all", tmp_path / "new.csv")
    trials = read_trials([old / "trials.csv", tmp_path / "new.csv"])
    assert (len(trials), trials.correct.sum()) == (9, 8)
    assert "count once: 7." in trials.notes[0]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    pytest.importorskip("gpboost")
    folder = tmp_path_factory.mktemp("report")
    rows = list(csv.DictReader((FIXTURES / "study" / "simulated-trials.csv").read_text().split()))
    for number, row in enumerate(rows):
        row |= {"<i>writer": HOSTILE[number % 2], "phrase": "long" * 40 + row["item"]}
    write_cases(folder / "trials.csv", [row.values() for row in rows], header=rows[0])
    return study.analyze(folder / "trials.csv").save(folder / "out")


@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_the_report_fits_the_screen_offline_and_opens_by_keyboard(visit, report, screen, tmp_path):
    shutil.copy(report, tmp_path)
    page = visit(tmp_path, screen, name="report.html")
    assert page.locator("h2").first.inner_text() == "Findings"
    assert f"“{HOSTILE[0]}”" in page.inner_text("#findings")
    assert page.locator("script, i").count() == 0
    assert page.locator(".groups").last.is_hidden()
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    assert page.locator(".groups").last.locator("tbody tr:visible").count() == 40
    assert page.evaluate("document.documentElement.scrollWidth") == SCREENS[screen][0]
    assert page.evaluate(CLIPPED_TABLES) == []
    scales = page.evaluate("[...document.images].map(each => each.width / each.naturalWidth)")
    assert len(scales) == 4
    assert all(0.6 < scale <= 1 for scale in scales)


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
    assert built.notes == ["Skipped: cases.csv."]


def test_simulated_participants_take_the_lists_in_turn(cases, tmp_path):
    built = study.build(tmp_path / "own", cases=cases)
    trials = read_trials([study.simulate(built, tmp_path / "made-up.csv", participants=2)])
    assert trials.property.tolist() == ["color", "type", "type", "position", "type", "type"]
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


def panel(tmp_path):
    """A red square and a blue one, on a page with nothing else."""
    picture = Image.new("RGB", (1000, 500), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((200, 200, 300, 300), "red")
    pen.rectangle((600, 200, 700, 300), "blue")
    picture.save(tmp_path / "panel.png")


@pytest.mark.parametrize("screen", ["phone", "desktop"])
@pytest.mark.parametrize(
    ("box", "right"),
    [("150,150,500,350", "110"), ("380,150,500,350", "010")],
    ids=["loose", "empty"],
)
def test_any_touch_in_the_users_box_is_right(visit, tmp_path, screen, box, right):
    panel(tmp_path)
    folder = own_study(tmp_path, f'image,phrase,box\npanel.png,Open the red one,"{box}"\n')
    rows = touched(visit(folder, screen), [(250, 250), (450, 200), (650, 250)], tmp_path / "t.csv")
    assert "".join(row["correct"] for row in rows) == right
    assert {row["instruction"] for row in rows} == {"Open the red one"}


def test_one_target_given_in_several_ways_is_one_item(tmp_path):
    panel(tmp_path)
    targets = "150,150,500,350", "150,150,500,350", "250,250", "0", "1"
    phrases = "the red one", "the blue one", "the square", "left one", "the blue one"
    rows = "".join(f'panel.png,{p},"{t}"\n' for p, t in zip(phrases, targets, strict=True))
    plan = json.loads(
        (own_study(tmp_path, f"image,phrase,target\n{rows}") / "study.json").read_text()
    )
    items = [trial["item"] for trial in plan["trials"]]
    assert [items.index(item) for item in items] == [0, 0, 0, 0, 4]


def test_the_preview_shades_what_is_right_and_answers_a_touch(visit, tmp_path):
    panel(tmp_path)
    folder = own_study(tmp_path, 'image,phrase,box\npanel.png,the red one,"150,150,500,350"\n')
    page = visit(folder, "phone").page
    page.goto((folder / "preview.html").as_uri())
    assert page.locator("h2").all_inner_texts() == ["Touch the red one"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    box = page.locator(".shaded img").bounding_box()
    for x, outcome in (0.45, "is right"), (0.65, "is wrong"):
        page.mouse.click(box["x"] + x * box["width"], box["y"] + box["height"] / 2)
        assert outcome in page.inner_text(".outcome")


def test_the_choice_of_speech_outlasts_a_reload_and_a_code_is_one_in_any_case(visit, paper):
    player = visit(paper)
    player.page.get_by_label("Speak the instructions").uncheck()
    player.start("kb")
    player.shown(0)
    player.page.reload()
    assert not player.page.get_by_label("Speak the instructions").is_checked()
    player.start("KB")
    assert "kb has results" in player.page.evaluate("$('participant').validationMessage")


def test_a_participant_who_is_deleted_in_another_tab_ends_the_run_in_plain_words(visit, paper):
    player = visit(paper)
    player.start("gone")
    trial = player.shown(0)
    player.page.evaluate("localStorage.clear()")
    player.tap(trial, trial["target"])
    player.page.get_by_text("The results of gone were deleted in another tab").wait_for()
    assert player.page.locator("#home").is_visible()
