"""The page in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import EXAMPLE, MEADOW

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(params=[1280, 375], ids=["desktop", "phone"])
def page(request, address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        opened, problems = browser.new_page(viewport={"width": request.param, "height": 800}), []
        opened.on("pageerror", problems.append)
        opened.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
        opened.goto(address)
        yield opened
        assert not problems
        assert opened.evaluate("document.documentElement.scrollWidth") <= request.param


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_ask_correct_and_save_by_keyboard(page):
    page.set_input_files("#file", EXAMPLE)
    expect(page.locator("#question")).to_be_focused()
    enter(page, "How many chairs are there?")
    expect(page.locator(".verdict")).to_have_text("2")
    expect(page.locator(".segment.marked")).to_have_count(2)

    for _ in range(3):
        page.keyboard.press("Shift+Tab")
    for _ in range(11):
        if page.locator("#inspector-title").inner_text() != "s5":
            page.keyboard.press("ArrowRight")
    expect(page.locator("#inspector")).to_contain_text("stool0.30")
    page.keyboard.press("Enter")
    enter(page, "piano")
    expect(page.locator(".verdict")).to_have_text("1")
    with page.expect_download() as saved:
        page.press("#download", "Enter")
    assert json.loads(saved.value.path().read_text())["segments"][4]["class"] == {"piano": 1}
    page.press("#undo", "Enter")
    expect(page.locator(".verdict")).to_have_text("2")


def test_prolog_worlds_and_errors_on_a_web(page):
    page.set_input_files("#file", MEADOW)
    expect(page.locator("#question")).to_be_focused()
    enter(page, "If the grass died, the raccoon would")
    expect(page.locator(".arrow.marked")).to_have_count(3)
    page.fill("#goal", "eats(snake, X), Y = '<b>bold</b>'")
    page.press("#goal", "Control+Enter")
    expect(page.locator("#solutions")).to_contain_text("X = frog, Y = <b>bold</b>0.80")
    page.click("#next")
    expect(page.locator("#world")).to_have_text("World 1")
    page.focus("#statement")
    enter(page, "The grass eats the hawk")
    expect(page.get_by_role("alert")).to_contain_text("impossible")


def test_search_and_the_api_docs(page):
    page.fill("#wanted", "an office with a lamp")
    page.press("#wanted", "Enter")
    page.click("#hits button")
    expect(page.locator(".segment")).to_have_count(11)
    page.click("text=API")
    expect(page.locator("main")).to_contain_text("POST /api/ask")
