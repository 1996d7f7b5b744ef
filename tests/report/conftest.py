"""A browser for the report's tests, and the pages that several of them only read."""

import pytest
from inn_reviews import inn_store
from report_browser import FLAGS, chromium, wait_until_open

import graphaspect


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    executable = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=FLAGS)


@pytest.fixture
def view(browser):
    """Opens a report at an address. No page may log an error or ask for anything beyond its own file."""
    context, faults = browser.new_context(offline=True), []
    context.set_default_timeout(20_000)

    def open_report(path, address="", width=1280, **media):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(**media)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.split("#")[0] != path.as_uri() and faults.append(request.url))
        page.goto(f"{path.as_uri()}#{address}" if address else path.as_uri())
        wait_until_open(page)
        return page

    yield open_report
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def inns(tmp_path_factory):
    """Not to be changed."""
    return inn_store(tmp_path_factory.mktemp("inns") / "reviews.duckdb")


@pytest.fixture(scope="session")
def inns_page(inns):
    return inns.report(inns.path.with_name("report.html"))


@pytest.fixture(scope="session")
def hotels_page(example_store_file, tmp_path_factory):
    return graphaspect.open(example_store_file).report(tmp_path_factory.mktemp("page") / "report.html")
