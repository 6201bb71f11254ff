"""The HTML report, in a real browser."""

import shutil

import pytest
from commands import HOSTILE, draw_shapes, run, write_cases

sync_api = pytest.importorskip("playwright.sync_api")


@pytest.fixture
def open_report(tmp_path):
    """Run some cases and open their report, which may fetch nothing and raise nothing."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    report, mishaps = tmp_path / "report.html", []
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for event in "pageerror", "dialog", "console":
            page.on(event, lambda mishap: mishaps.append(mishap))

        def opened(rows):
            cases = write_cases(tmp_path / "<b>cases.csv", rows)
            run("batch", cases, "-o", tmp_path / "out.csv", "--report", report, "--no-text")
            page.goto(report.as_uri())
            return page

        yield opened
    assert mishaps == []


def test_ten_thousand_rows_come_worst_first_a_page_at_a_time(open_report, tmp_path):
    draw_shapes(tmp_path / "a.png")
    rows = [("a.png", "the square")] * 9939 + [("a.png", "the circle", 150, 50)] * 60
    page = open_report([*rows, ("a.png", "the red circle", 150, 50)])
    assert "9,939 of 10,000 passed" in page.inner_text("#summary")
    assert page.locator("article").count() == 50

    worst = page.locator("article").first
    assert worst.locator(".verdict").inner_text() == "wrong_object"
    assert "Say instead: the blue circle" in worst.inner_text()
    assert worst.locator("tr").first.inner_text().split()[:3] == ["object", "circle", "red"]
    assert worst.locator("rect.meant").get_attribute("x") == "120"
    assert worst.locator("image").get_attribute("href").startswith("data:image/webp")

    page.check("input[value=ambiguous]")
    page.click("#next")
    assert page.inner_text("#place") == "51 to 60 of 60"
    assert page.locator(".verdict").all_inner_texts() == ["ambiguous"] * 10
    page.fill("input[type=search]", "square")
    assert page.inner_text("#place") == "No rows"


def test_a_users_text_stays_text(open_report, tmp_path):
    name = draw_shapes(tmp_path / "<img src=x onerror=alert(1)>.png").name
    page = open_report([(name, text) for text in HOSTILE])
    assert page.inner_text("h1") == "<b>cases.csv"
    assert all(text in page.text_content("main") for text in [name, *HOSTILE])
    assert page.locator("main script, main img").count() == 0
