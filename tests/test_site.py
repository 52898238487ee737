"""The handout's site, in Chromium, from a server on this machine."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from checker.marking import mark
from course.tools import BUILDERS, LESSONS, built, dead_links, need, prints

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
PYODIDE = os.environ.get("PYODIDE") or shutil.which("npm")
need(*BUILDERS, "playwright", chromium=CHROMIUM, pyodide=PYODIDE)

from playwright.sync_api import expect, sync_playwright  # noqa: E402

expect.set_options(timeout=60_000)
DOT = "def dot(a, b):\n    return sum(p * q for p, q in zip(a, b))"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return built(tmp_path_factory.mktemp("handout"), "site")


@pytest.fixture(scope="module")
def address(site):
    """The site is served from below the server's top, as on a school's server."""
    handler = partial(Quiet, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, address):
    """Each test also shows that the page asks no other server, and has no errors."""
    context = browser.new_context(base_url=address)
    requests, faults = [], []

    def local_only(route):
        if route.request.url.startswith(address):
            return route.continue_()
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(address), local_only)
    context.on("request", lambda request: requests.append(request.url))
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.requests_made = requests
    yield page
    context.close()
    assert not faults
    assert all(url.startswith((address, "blob:", "data:")) for url in requests)


def run(cell, source=None):
    """Run a cell by the keyboard, and give its output once it is done."""
    box = cell.locator("textarea")
    if source is not None:
        box.fill(source)
    box.press("Shift+Enter")
    expect(cell.locator(".stop")).to_be_hidden()
    return cell.locator(".output")


def test_links_lead_somewhere_and_no_solution_is_given(site):
    assert not list(dead_links(site))
    assert "worked solution" not in (site / f"{LESSONS[0]}.html").read_text("utf-8")


def test_examples_run_in_any_order_and_a_loop_can_be_stopped(page, address):
    page.goto(f"{LESSONS[0]}.html")
    cells = page.locator(".cell")
    first, later = cells.nth(0), cells.nth(2)
    expect(run(later, "y - X @ w")).to_have_text("Vector([0, 1, 1, -1, 1])")
    assert (
        address + "pyodide/pyodide.asm.wasm" in page.requests_made
    )  # the worker's too
    run(first, "import pylinreg as plr\nw = plr.Vector([0, 1])")
    expect(run(later, "print('<b>')\n1 / 0")).to_contain_text("<b>\nLine 2: 1 / 0")

    expect(run(later, "def f(): f()\nf()")).to_contain_text("RecursionError")
    expect(run(later, "print('x' * 10**6)")).to_contain_text("The rest of the output")

    picture = run(later, "plr.plots.fit_plot(plr.ols([1, 2, 3], [2, 4, 5]))")
    expect(picture.locator("img")).not_to_have_js_property("naturalWidth", 0)

    later.locator("textarea").fill("while True:\n    print('again')")
    later.get_by_role("button", name="Run").click()
    expect(later.locator(".status")).to_have_text("Running…")
    later.get_by_role("button", name="Stop").click()
    expect(later.locator(".output")).to_have_text("Stopped.")
    expect(later.get_by_role("button", name="Run")).to_be_focused()
    expect(run(later, "X @ w")).to_have_text("Vector([1, 2, 3, 4, 5])")  # the changed w

    first.get_by_role("button", name="Reset").click()
    expect(first.locator(".output")).to_have_text("5")


def test_an_exercise_fails_passes_survives_a_reload_and_downloads(page, tmp_path):
    page.goto(f"{LESSONS[0]}.html")
    dot, predict = (page.locator(f"[data-exercise={n}]") for n in ("dot", "predict"))
    expect(run(dot)).to_have_text("dot: not started")
    expect(run(dot, DOT.replace("p * q", "-p * q"))).to_contain_text(
        "The sign is wrong"
    )
    expect(run(predict, "def predict(X, w:")).to_contain_text("cannot read line 1")
    expect(run(dot, DOT)).to_have_text("dot: right")

    box = predict.locator("textarea")
    box.fill("")
    box.press_sequentially("def predict(X, w):\nif X:\npass\n")  # it indents itself
    box.press("Backspace")
    box.press_sequentially("return [dot(row, w) for row in X]")
    box.press("Tab")
    page.keyboard.press("Enter")
    expect(predict.locator(".output")).to_have_text("predict: right")

    page.locator("textarea").first.fill("print('my own example')")
    page.reload()
    expect(dot.locator("textarea")).to_have_value(DOT)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    assert path.name == "lesson01.py" and "my own example" in path.read_text("utf-8")
    assert [v.status for v in mark(path).verdicts] == ["right", "right", "not started"]

    dot.locator("textarea").fill("def dot(a, b):\n    while True: pass")
    dot.get_by_role("button", name="Check").click()
    expect(dot.locator(".status")).to_have_text("Running…")
    page.keyboard.press("Escape")
    expect(dot.locator(".output")).to_contain_text("Stopped.")


def test_pasted_data_is_fitted_and_its_text_stays_text(page):
    page.goto("fit.html")
    page.get_by_label("Data").fill("<b>R&D,sales\n1,2\n2,4\n3,5\n4,4\n5,7\n6,\n")
    formula, output = page.get_by_label("Formula"), page.locator("#fit .output")
    formula.fill("sales ~ `<b>R&D`")
    formula.press("Enter")
    expect(output.locator(".error")).to_contain_text("tick “Leave out rows”")
    page.get_by_label("Leave out rows").check()
    formula.press("Enter")
    expect(output.locator("h2")).to_have_text(["Summary", "Picture", "Working"])
    summary, working = output.locator("pre").all_inner_texts()
    assert "<b>R&D" in summary and "0.326599" in summary  # the root of 8/75
    assert "<b>R&D" in working and "Sxy" in working
    assert "<b>R&D" in output.locator("img").get_attribute("alt")
    expect(output.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator("b")).to_have_count(0)
    expect(run(page.locator("div.cell"), "fit.n")).to_have_text("5")
    page.reload()
    expect(formula).to_have_value("sales ~ `<b>R&D`")


def test_a_chapter_can_be_read_and_its_examples_run(page):
    page.goto("index.html")
    page.get_by_role("link", name="Textbook", exact=True).click()
    page.get_by_role("link", name="line", exact=True).click()
    expect(page.locator("main")).to_contain_text("def fit_line(")
    page.get_by_text("Run the examples of fit_line").click()
    expect(run(page.locator("details[open] .cell"))).to_have_text("(-2.0, 3.5)")


def test_every_example_of_the_lessons_prints_in_the_browser_what_it_shows(page):
    from handout.course import Example, lessons

    page.goto("index.html")
    do = "async job => (await import('./python.js')).run(job, () => {})"
    for lesson in lessons():  # in one Python, which takes seconds to start
        for example in (p for p in lesson.parts() if isinstance(p, Example)):
            job = {"do": "example", "earlier": [], "source": example.source}
            outputs = page.evaluate(do, job)["outputs"]
            if example.output.startswith("<Figure"):
                assert [kind for kind, _ in outputs] == ["picture"], example
            else:
                assert prints(example.output, "".join(text for _, text in outputs))


def test_opened_from_the_disk_a_page_says_how_to_serve_it(browser, site):
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("python -m http.server")


def test_on_a_phone_an_exercise_can_be_read_without_scrolling_it(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{LESSONS[7]}.html")
    hidden = "b => [b.scrollWidth - b.clientWidth, b.scrollHeight - b.clientHeight]"
    boxes = page.locator("[data-exercise] textarea").all()
    assert [box.evaluate(hidden) for box in boxes] == [[0, 0]] * 3


def test_no_page_is_wider_than_a_phone(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    for path in sorted(site.glob("*.html")):
        page.goto(path.name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path.name
        expect(page.locator("#warning")).to_be_hidden()
