"""Opens reports in headless Chromium, and reads the data out of one."""

import base64
import json
import os
import re
import shutil
import zlib
from pathlib import Path

import pytest

from graphaspect.report.packing import ALPHABET

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def chromium():
    if found := shutil.which("chromium") or shutil.which("chromium-browser"):
        return found
    reason = "There is no chromium on PATH, so the report can't be tested in a browser."
    return pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)


def wait_until_open(page):
    page.wait_for_selector("#opening", state="detached")


def wait_for_charts(page):
    page.wait_for_function("() => [...document.querySelectorAll('.plot')].every(plot => plot.querySelector('svg'))")


def texts(page, selector):
    """The text of each element that matches, on one line."""
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def rows(page, selector):
    """The text of each cell of each row that matches."""
    return page.locator(selector).evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


def go(page, address):
    """Change the address as a link does. The page has answered when this returns."""
    page.evaluate("address => { location.hash = address }", address)


def listed(page):
    """How many reviews the open list says that it has."""
    return int(re.match(r"[\d,]+", page.locator("#reader-count").inner_text())[0].replace(",", ""))


def order(page):
    """The item ids on all the pages of the ranking."""
    return page.evaluate("""() => {
        const ids = [], [previous, next] = ["#previous", "#next"].map((id) => document.querySelector(id));
        while (previous.getAttribute("aria-disabled") === "false") previous.click();
        for (;; next.click()) {
            ids.push(...[...document.querySelectorAll("#heat-map tbody tr")].map((row) => row.dataset.item));
            if (next.getAttribute("aria-disabled") === "true") return ids;
        }
    }""")


def slider(page, aspect):
    return page.get_by_role("slider", name=aspect, exact=True)


def _element(path, name):
    return re.search(f'<script id="{name}"[^>]*>(.*?)</script>', Path(path).read_text("utf-8"), re.S)[1]


def data_in(path):
    return json.loads(_element(path, "data"))


def text_in(path):
    """All of a page's data with the packs undone: its names, its quotes and every word of its reviews."""
    adobe = str.maketrans(ALPHABET, "".join(map(chr, range(33, 118))))
    packs = (base64.a85decode(_element(path, name)[:-1].translate(adobe)) for name in ("figures", "reviews"))
    unpacked = (zlib.decompressobj().decompress(pack).decode(errors="ignore") for pack in packs)
    return "\n".join([_element(path, "data"), *unpacked])
