"""Draws the pictures in docs/images from the examples: python docs/pictures.py

It needs the `test` extra, and chromium on PATH.
"""

import io
import os
import re
import shlex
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
COLUMNS, WIDTH, HEIGHT = 80, 1200, 760


def printed(store: graphaspect.Store, command: str) -> Text:
    settings = {"GRAPHASPECT_STORE": str(store.path), "COLUMNS": str(COLUMNS), "FORCE_COLOR": "1", "TERM": "xterm"}
    program = Path(sys.executable).with_name("graphaspect")
    output = subprocess.check_output([program, *shlex.split(command)], env=os.environ | settings | {"NO_COLOR": ""})
    return Text.assemble((f"$ graphaspect {command}\n", "bold"), Text.from_ansi(output.decode().rstrip()))


def draw_terminal(app: graphaspect.Store, hotels: graphaspect.Store, picture: Path) -> None:
    prefer = ",".join(f"{aspect}={priority}" for aspect, priority in PREFER.items())
    blocks = [
        Text("# An app's owner: what should we fix?", "cyan"),
        printed(app, "show").split("\n\n")[0] + Text("\n…", "dim"),
        printed(app, "themes --top 3"),
        printed(app, "alerts"),
        Text("# A traveller: which hotel suits me?", "cyan"),
        printed(hotels, f"rank --prefer {prefer} --top 3"),
    ]
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text("\n\n").join(blocks))
    svg = console.export_svg(title="", unique_id="terminal")
    # Rich would fetch its font from the web.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.S)
    picture.write_text(svg.replace("Fira Code,", 'Menlo, "DejaVu Sans Mono", Consolas,'), "utf-8")


def draw_reports(app: graphaspect.Store, hotels: graphaspect.Store, reviews: Path, ranking: Path) -> None:
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(app.report(app.path.with_suffix(".html")).as_uri())
        page.wait_for_selector("#opening", state="detached")
        page.locator("#fix .name a").first.click()
        page.wait_for_function("() => [...document.querySelectorAll('.plot')].every(c => c.querySelector('svg'))")
        page.screenshot(path=reviews)

        page.goto(hotels.report(hotels.path.with_suffix(".html"), prefer=PREFER).as_uri())
        page.wait_for_selector("#opening", state="detached")
        bottom = page.evaluate("document.querySelector('#ranking').getBoundingClientRect().bottom")
        page.screenshot(path=ranking, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 20})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        app, hotels = (graphaspect.open(Path(folder, f"{name}.duckdb")) for name in ("app", "hotels"))
        for store in (app, hotels):
            store.ingest(DOCS.parent / "examples" / f"{store.path.stem}.csv")
        draw_terminal(app, hotels, DOCS / "images" / "terminal.svg")
        draw_reports(app, hotels, DOCS / "images" / "report-reviews.png", DOCS / "images" / "report.png")
