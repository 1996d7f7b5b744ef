"""Draws the pictures in docs/images from examples/hotels.csv: python docs/pictures.py

It needs the `test` extra, and chromium on PATH.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.text import Text

import graphaspect

DOCS = Path(__file__).resolve().parent
PREFER = {"location": 3, "value": 1}
OWNER = "Regent Parade Hotel"
COLUMNS, WIDTH = 80, 1200


def draw_terminal(store: graphaspect.Store, picture: Path) -> None:
    arguments = ["rank", "--prefer", ",".join(f"{aspect}={priority}" for aspect, priority in PREFER.items())]
    settings = {"GRAPHASPECT_STORE": str(store.path), "COLUMNS": str(COLUMNS), "FORCE_COLOR": "1", "TERM": "xterm"}
    program = Path(sys.executable).with_name("graphaspect")
    printed = subprocess.check_output([program, *arguments], env=os.environ | settings | {"NO_COLOR": ""})
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text(f"$ graphaspect {' '.join(arguments)}", "bold"))
    console.print(Text.from_ansi(printed.decode().rstrip()))
    svg = console.export_svg(title="", unique_id="terminal")
    # Rich would fetch its font from the web.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.S)
    picture.write_text(svg.replace("Fira Code,", 'Menlo, "DejaVu Sans Mono", Consolas,'), "utf-8")


def draw_report(store: graphaspect.Store, ranking: Path, reviews: Path) -> None:
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    report = store.report(store.path.with_name("report.html"), prefer=PREFER)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": WIDTH, "height": 760})
        page.goto(report.as_uri())
        page.wait_for_selector("#opening", state="detached")
        bottom = page.evaluate("document.querySelector('#ranking').getBoundingClientRect().bottom")
        page.screenshot(path=ranking, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 20})
        page.get_by_role("link", name=OWNER).click()
        page.locator("#fix .name a").first.click()
        page.wait_for_function("() => [...document.querySelectorAll('.plot')].every(c => c.querySelector('svg'))")
        page.screenshot(path=reviews)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        example = graphaspect.open(Path(folder, "reviews.duckdb"))
        example.ingest(DOCS.parent / "examples" / "hotels.csv")
        draw_terminal(example, DOCS / "images" / "terminal.svg")
        draw_report(example, DOCS / "images" / "report.png", DOCS / "images" / "report-reviews.png")
