"""The HTML report, in a real browser."""

import base64
import io
import json
import shutil
from pathlib import Path

import pytest
from commands import HOSTILE, draw_shapes, read_results, run, write_cases
from PIL import Image, ImageDraw

from singleout.batch.report import pictures
from singleout.vision.cvd import simulate

expect = pytest.importorskip("playwright.sync_api").expect

OLD = Path(__file__).parent.parent / "fixtures" / "results"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 340, "height": 700}
LONG = "the " + "x" * 150
CASES = [
    ("dots.png", "the blue circle", "907,507"),
    ("lights.png", "the red circle", "0"),
    ("lights.png", "the square", "0"),
    ("lights.png", "both circles", "0+1", "group"),
    ("lights.png", "put the square on the circle"),
    ("lights.png", "the square"),
    ("lights.png", LONG),
]


@pytest.fixture
def visit(browser):
    """Open a report, which may fetch nothing and raise nothing."""
    page, mishaps = browser.new_page(offline=True), []
    for event in "pageerror", "dialog", "console", "requestfailed":
        page.on(event, lambda mishap: mishaps.append(mishap))

    def opened(report, address="", size=DESKTOP):
        page.set_viewport_size(size)
        page.goto(report.as_uri() + address)
        return page

    yield opened
    page.close()
    assert mishaps == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of CASES. The dots are twelve small blue circles, and a square comes before them."""
    folder = tmp_path_factory.mktemp("report")
    dots = Image.new("RGB", (1920, 1080), "white")
    pen = ImageDraw.Draw(dots)
    pen.rectangle((100, 100, 300, 300), fill="orange")
    for x in range(900, 1000, 26):
        for y in range(500, 560, 26):
            pen.ellipse((x, y, x + 14, y + 14), fill="blue")
    dots.save(folder / "dots.png")
    shutil.copy(OLD / "pictures" / "lights.png", folder)
    cases = write_cases(folder / "cases.csv", CASES, ("image", "phrase", "target", "expect"))
    return batch(cases, folder, "--cvd")


def batch(cases, folder, *options):
    outputs = "-o", folder / "out" / "results.csv", "--report", folder / "report.html"
    run("batch", cases, *outputs, "--no-text", "--workers", 1, *options)
    return folder / "report.html"


def marked(page, role):
    boxes = page.locator(f"#stage .box.{role}").all()
    return sorted(int(box.get_attribute("title")) for box in boxes)


def staged_picture(page):
    content = page.get_attribute("#stage img", "src").partition(",")[2]
    return Image.open(io.BytesIO(base64.b64decode(content)))


def test_a_row_says_why_it_failed_and_what_to_write(visit, report):
    page = visit(report)
    assert "2 of 7 passed" in page.inner_text("#summary")
    expect(page.locator("input[value='']")).to_be_checked()
    worst = page.locator("article").first
    assert worst.locator("h2").inner_text() == "wrong object the square"
    assert "“square” does not fit the target" in worst.inner_text()
    assert "Say instead: the circle on the left" in worst.inner_text()


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_row_opens_at_full_size_with_every_rival_marked_and_none_covered(visit, report, size):
    page = visit(report, size=size)
    page.get_by_role("link", name="the blue circle").click()
    expect(page.locator("#viewer")).to_be_visible()
    assert (marked(page, "meant"), marked(page, "rival")) == ([1], list(range(2, 13)))
    assert "not in the table: 6, 7, 8, 9, 10, 11, 12" in page.inner_text("#details")
    assert (staged_picture(page).size, marked(page, "other")) == ((1920, 1080), [])
    page.get_by_label("All objects found").check()
    assert marked(page, "other") == [0]

    page.get_by_role("button", name="Full size").click()
    picture, target = (
        page.locator(f"#stage {each}").bounding_box() for each in ("img", ".box.meant")
    )
    assert (picture["width"], target["x"] - picture["x"]) == pytest.approx((1920, 900), abs=1)
    page.get_by_role("button", name="Zoom to marks").click()
    expect(page.locator("#stage .box.meant")).to_be_in_viewport(ratio=1)
    labels, boxes = (
        [each.bounding_box() for each in page.locator(f"#stage {kind}:not(.other, .aimed)").all()]
        for kind in (".label", ".box")
    )
    assert len(labels) == 12
    assert not any(overlap(label, box) for label in labels for box in boxes)


def overlap(a, b):
    sides = ("x", "width"), ("y", "height")
    return all(a[at] < b[at] + b[side] and b[at] < a[at] + a[side] for at, side in sides)


def test_groups_and_destinations_are_marked(visit, report):
    page = visit(report, "#row=3")
    assert (marked(page, "meant"), marked(page, "rival")) == ([0, 1], [])
    page = visit(report, "#row=4")
    expect(page.locator("#title")).to_contain_text("unclear destination")
    assert (marked(page, "meant"), marked(page, "destination")) == ([2], [0, 1])


def test_a_colour_vision_failure_is_shown_as_that_viewer_sees_it(visit, report):
    page = visit(report)
    page.get_by_role("radio", name="colour vision").check()
    assert page.locator("article .badge").all_inner_texts() == ["colour vision"]
    page.locator(".thumbnail").click()
    page.get_by_label("Seen with").select_option("deuteranopia")
    assert marked(page, "confused") == [1]
    red = 200, 70, 50
    seen = simulate([red], "deuteranopia")[0].tolist()
    assert staged_picture(page).getpixel((60, 80)) == pytest.approx(seen, abs=3)
    page.get_by_label("Seen with").select_option("usual")
    assert staged_picture(page).getpixel((60, 80)) == red


def test_the_address_keeps_what_was_chosen_and_back_undoes_it(visit, report):
    page = visit(report)
    titles = page.locator("article h2 a")
    page.get_by_role("radio", name="not passed").check()
    page.get_by_label("Search").press_sequentially("CIRCLE  red ")
    expect(titles).to_have_text(["the red circle"])
    titles.click()
    expect(page.locator("#viewer")).to_be_visible()
    page.reload()
    expect(page.locator("#title")).to_contain_text("the red circle")
    page.go_back()
    expect(page.locator("#viewer")).to_be_hidden()
    expect(page.get_by_label("Search")).to_have_value("CIRCLE  red ")
    page.go_back()
    expect(titles).to_have_count(5)
    page.go_back()
    expect(titles).to_have_count(7)


def test_the_keyboard_alone_opens_zooms_and_closes_a_row(visit, report):
    page = visit(report)
    for key in "Tab", "ArrowRight", "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#stage")).to_be_focused()
    assert page.url.endswith("#show=failing&row=2")
    width = page.locator("#stage img").bounding_box()["width"]
    page.keyboard.press("+")
    assert page.locator("#stage img").bounding_box()["width"] == pytest.approx(1.5 * width, abs=1)
    page.keyboard.press("Escape")
    expect(page.locator("#row-2")).to_be_focused()
    page.wait_for_url("**#show=failing")


@pytest.mark.parametrize("address", ["", "#row=1", "#row=6", "#row=99&page=-1&show=none"])
def test_nothing_is_wider_than_a_phone(visit, report, address):
    page = visit(report, address, PHONE)
    widths = "[document.documentElement, viewer].map((each) => each.scrollWidth)"
    assert max(page.evaluate(widths)) == PHONE["width"]


def test_the_worst_twenty_thousand_rows_come_a_page_at_a_time(visit, tmp_path):
    passed, _, _, ambiguous, *_ = read_results(OLD / "0.1.0.jsonl")
    rows = [passed] * 20_000 + [ambiguous] * 60
    lines = (json.dumps(row | {"row": number}) + "\n" for number, row in enumerate(rows))
    (results := tmp_path / "results.jsonl").write_text("".join(lines))
    run("report", results, "-o", tmp_path / "report.html", "--pictures", OLD)
    page = visit(tmp_path / "report.html")
    assert "20,000 of 20,060 passed. This page holds the worst 20,000" in page.inner_text(
        "#summary"
    )
    assert page.locator("article").count() == 50
    page.get_by_role("radio", name="ambiguous").check()
    page.get_by_role("button", name="Next").click()
    page.reload()
    assert page.inner_text("#place") == "51 to 60 of 60"
    page.get_by_label("Search").fill("square")
    assert page.inner_text("#place") == "No rows"


def test_a_users_text_stays_text(visit, tmp_path):
    name = draw_shapes(tmp_path / "<img src=x onerror=alert(1)>.png").name
    cases = write_cases(tmp_path / "<b>cases.csv", [(name, text) for text in HOSTILE])
    page = visit(batch(cases, tmp_path), "#row=0")
    assert page.inner_text("h1") == "<b>cases.csv"
    assert all(text in page.text_content("main") for text in [name, *HOSTILE])
    assert HOSTILE[0] in page.inner_text("#title")
    assert page.locator("main script, dialog script, img[src=x]").count() == 0


def test_a_folders_report_speaks_of_objects_and_shows_no_absolute_path(visit, tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    draw_shapes(folder / "a.png")
    (folder / "bad.png").write_text("not a picture")
    (folder / "logo.svg").write_text("<svg/>")
    page = visit(report := batch(folder, tmp_path), "#row=0.1")
    assert page.inner_text("#summary").startswith("3 objects in 1 picture. 3 have a phrase")
    assert page.inner_text("#title") == "described the blue circle"
    assert "logo.svg" in page.text_content("#skipped")
    assert "pass" not in page.inner_text("body")
    assert str(tmp_path) not in report.read_text()


def test_stored_results_give_the_same_page_until_a_picture_changes(visit, report, tmp_path):
    moved = shutil.copytree(report.parent, tmp_path / "moved")
    again = tmp_path / "again.html"
    command = "report", moved / "out" / "results.csv", "-o", again
    assert run(*command).exit_code == 0
    assert again.read_text() == report.read_text().replace("cases.csv", "results.csv")

    draw_shapes(moved / "lights.png")
    (moved / "dots.png").unlink()
    assert "The page lacks dots.png" in run(*command).stderr
    page = visit(again, "#row=0")
    assert "could also mean objects 2, 3" in page.inner_text("#details")
    assert page.locator("article .warning").count() == 6


def test_the_first_releases_results_open_whole(visit, tmp_path):
    run("report", OLD / "0.1.0.csv", "-o", report := tmp_path / "table.html")
    page = visit(report, "#row=1")
    assert (page.locator("article").count(), marked(page, "confused")) == (7, [1])
    page = visit(report, "#row=3")
    expect(page.locator("#details")).to_contain_text("More objects may fit than the results list")

    arguments = OLD / "0.1.0-folder.jsonl", "--pictures", OLD / "pictures"
    run("report", *arguments, "-o", report := tmp_path / "folder.html")
    page = visit(report)
    assert page.inner_text("#summary").startswith("11 objects in 2 pictures.")
    assert page.locator(".reason").inner_text().startswith("bad.png is not an image")


def test_pictures_beyond_the_budget_are_reduced_and_say_so(visit, report, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "FULL_SIZE_BYTES", 0)
    run("report", report.parent / "out" / "results.csv", "-o", tmp_path / "small.html")
    page = visit(tmp_path / "small.html", "#row=0")
    assert staged_picture(page).width < 1000
    assert "This picture is reduced" in page.inner_text("#details")


def test_a_link_to_a_row_keeps_its_zoom_and_its_place(visit, report):
    page = visit(report, "#row=0")
    page.click("#zoom-marks")
    page.wait_for_url("**view=**")
    address, zoom = page.url.partition("#")[2], page.inner_text("#zoom")
    box = page.locator("#stage .box.meant").bounding_box()
    page.goto("about:blank")
    page = visit(report, f"#{address}")
    assert page.inner_text("#zoom") == zoom
    assert page.locator("#stage .box.meant").bounding_box() == pytest.approx(box, abs=8)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_own_columns_and_reasons_are_shown_and_searched_on_any_page(visit, tmp_path, size):
    shutil.copy(OLD / "pictures" / "lights.png", tmp_path)
    rows = [("lights.png", "the square", "", "Ann", "=1+1")] * 120
    rows += [("lights.png", "the big hexagon", "0,0,9,9", "Bob", "T-7")]
    cases = write_cases(tmp_path / "cases.csv", rows, ("image", "phrase", "box", "Owner", "notes"))
    first, *_, last = read_results(batch(cases, tmp_path).parent / "out" / "results.csv")
    assert (first["case_notes"], last["owner"], last["case_line"]) == ("'=1+1", "Bob", "122")
    run("report", tmp_path / "out" / "results.csv", "-o", tmp_path / "again.html")
    for name in "report.html", "again.html":
        page = visit(tmp_path / name, size=size)
        page.select_option("#page", "3")
        expect(page.locator("#place")).to_have_text("101 to 121 of 121")
        for words in "bob", "nothing was found":
            page.fill("[name=search]", words)
            expect(page.locator("article")).to_have_count(1)
        assert "line 122" in page.inner_text("article") and "T-7" in page.inner_text(".own")
        assert page.locator("article .box.aimed").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_white_shapes_on_a_transparent_picture_can_be_seen(visit, tmp_path):
    picture = Image.new("RGBA", (200, 100))
    ImageDraw.Draw(picture).ellipse((20, 20, 80, 80), "white")
    picture.save(tmp_path / "icon.png")
    cases = write_cases(tmp_path / "cases.csv", [("icon.png", "the circle")], ("image", "phrase"))
    shown = staged_picture(visit(batch(cases, tmp_path), "#row=0")).convert("L")
    assert shown.getpixel((50, 50)) - shown.getpixel((150, 50)) > 50
