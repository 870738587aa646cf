"""The page in headless Chromium."""

import json
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from qa import perceive
from tests.helpers import EXAMPLE, MEADOW
from worlds.photos import encoded

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(request, browser, address):
    width = getattr(request, "param", 1280)
    with browser.new_page(viewport={"width": width, "height": 800}) as opened:
        problems = []
        opened.on("pageerror", problems.append)
        opened.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
        opened.goto(address)
        yield opened
        assert not problems
        assert opened.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def room(page):
    page.set_input_files("#file", EXAMPLE)
    submit(page, "#question", "How many chairs are there?")
    expect(page.locator(".verdict")).to_have_text("2")
    return page


on_any_screen = pytest.mark.parametrize("page", [1280, 375], ids=["desktop", "phone"], indirect=True)


def submit(page, field, text):
    page.fill(field, text)
    page.press(field, "Control+Enter" if field == "#goal" else "Enter")


def pictured(source, path):
    (picture := path.with_suffix(".png")).write_bytes(encoded(Image.new("RGB", (400, 300), "tan")))
    source.seen_in(picture).with_photo().save(path)
    return path


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


@on_any_screen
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


@on_any_screen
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
    enter(page, "eats(grass, hawk)")
    expect(page.get_by_role("alert")).to_contain_text("impossible")
    page.click("text=Dismiss")
    expect(page.get_by_role("alert")).to_be_hidden()


@on_any_screen
def test_search_and_the_api_docs(page):
    page.fill("#wanted", "an office with a lamp")
    page.press("#wanted", "Enter")
    page.click(".hits button")
    expect(page.locator(".segment")).to_have_count(11)
    page.click("text=API")
    expect(page.locator("main")).to_contain_text("POST /api/ask")
    expect(page.locator("section:not(:has(pre:has-text('curl')))")).to_have_count(0)


def test_work_outlasts_reloading_back_and_the_api_page(room):
    room.fill("#goal", "class(X, stool)")
    submit(room, "#statement", "s5 is a bed")  # to which perception gave no chance
    returns = [
        lambda: None,
        room.reload,
        lambda: (room.click("text=API"), room.go_back()),
        lambda: (room.click("text=API"), room.click("text=The page")),
        lambda: (room.set_input_files("#file", MEADOW), room.wait_for_selector(".organism"), room.go_back()),
    ]
    for leave_and_return in returns:
        leave_and_return()
        expect(room.locator(".verdict")).to_have_text("1")
        expect(room.locator("#history")).to_have_text("s5 is a bed")
        expect(room.locator("#question")).to_have_value("How many chairs are there?")
        expect(room.locator("#goal")).to_have_value("class(X, stool)")


def test_a_saved_scene_opens_on_its_photo(page, tmp_path):
    page.set_input_files("#file", pictured(perceive(EXAMPLE), tmp_path / "room.json"))
    submit(page, "#statement", "s5 is a stool")
    expect(page.locator("#history li")).to_have_count(1)
    with page.expect_download() as saved:
        page.click("#download")
    page.set_input_files("#file", {"name": "saved.json", "mimeType": "", "buffer": saved.value.path().read_bytes()})
    expect(page.locator("#history li")).to_have_count(0)
    expect(page.locator("#frame image")).to_have_count(1)
    expect(page.get_by_label("s5, stool")).to_have_count(1)


def test_a_text_file_does_not_replace_the_work(room):
    room.set_input_files("#file", {"name": "note.txt", "mimeType": "text/plain", "buffer": b"milk, eggs"})
    expect(room.get_by_role("alert")).to_contain_text("note.txt")
    expect(room.locator(".segment.marked")).to_have_count(2)


def test_no_stale_answer_and_no_second_request(room):
    held = []
    room.route("**/api/ask", held.append)
    room.fill("#question", "Is there a piano?")
    room.dblclick("#ask button")
    expect(room.locator("#answer")).to_have_text("Working…Stop")
    expect(room.locator(".segment.marked")).to_have_count(0)
    assert len(held) == 1
    held[0].abort()
    expect(room.get_by_role("alert")).to_contain_text("does not answer")
    expect(room.locator("#answer")).to_be_empty()
    room.unroute("**/api/ask")
    room.click("text=Try again")
    expect(room.locator(".verdict")).to_have_text("no")


def test_an_endless_goal_stops_while_questions_go_on(room):
    submit(room, "#goal", "repeat, fail")
    room.click("text=Multiple choice")
    room.fill("#options", "a table\nthe couch")
    submit(room, "#question", "What is the pillow on?")
    expect(room.locator(".verdict")).to_have_text("the couch")
    room.click("#solutions >> text=Stop")
    expect(room.locator("#solutions")).to_have_text("Stopped.")
    submit(room, "#goal", "between(1, 20, N)")
    room.click("#solutions >> text=Show more")
    expect(room.locator("#solutions li")).to_have_count(20)


def test_a_misspelt_class_an_added_object_and_worlds(room):
    room.get_by_label("s5, chair").dispatch_event("click")
    expect(room.get_by_label("The right class")).to_be_in_viewport()
    submit(room, "[aria-label='The right class']", "sotol")
    room.click("text=Use stool")
    expect(room.locator(".verdict")).to_have_text("1")

    room.click("text=Add an object that was missed")
    room.locator("#frame").scroll_into_view_if_needed()
    room.drag_and_drop("#frame", "#frame", source_position={"x": 20, "y": 20}, target_position={"x": 120, "y": 150})
    submit(room, "[aria-label='Its class']", "chair")
    expect(room.locator(".verdict")).to_have_text("2")
    room.click("#next")
    expect(room.locator("#legend")).to_contain_text("Room: ")
    expect(room.locator(".tag")).to_have_count(12)


def test_links_are_drawn_on_a_diagram_and_can_be_removed_and_added(page, tmp_path):
    web = perceive([("fox", "hare"), ("hare", "clover")])
    web = web.replace(
        organisms=[{"id": name, "box": (n / 3, 0.4, n / 3 + 0.2, 0.5)} for n, name in enumerate(web.names)]
    )
    page.set_input_files("#file", pictured(web, tmp_path / "web.json"))
    expect(page.locator("#frame image")).to_have_count(1)
    expect(page.locator(".arrow")).to_have_count(2)
    submit(page, "#question", "What eats the hare?")
    page.get_by_role("button", name="fox", exact=True).click()
    page.click("text=hare: no")
    expect(page.locator(".verdict")).to_have_text("nothing")
    page.click("text=Add a link that was missed")
    page.get_by_label("The eater").fill("lynx")
    submit(page, "[aria-label='What it eats']", "hare")
    expect(page.locator(".verdict")).to_have_text("lynx")


def test_the_folder_as_a_place_with_what_was_skipped(page):
    page.select_option("#by", "place")
    submit(page, "#wanted", "Is there an office and a living room?")
    expect(page.locator(".verdict")).to_have_text("yes")
    expect(page.locator("#found summary")).to_have_text("Skipped files: 1")
    page.select_option("#by", "folder")
    submit(page, "#wanted", "a lamp and a sofa")
    expect(page.locator("#found .bars li")).to_have_count(1)
