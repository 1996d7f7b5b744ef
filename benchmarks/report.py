"""How fast a report opens and answers, in headless Chromium: python benchmarks/report.py REPORT.html...

It needs the `test` extra, and chromium on PATH. A time runs until the next frame has been painted. Beside it stands the
processor time of the page's own thread, which a busy machine disturbs less. Charts are drawn afterwards, one at a time.
"""

import argparse
import os
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

OPENINGS, ANSWERS = 5, 10
_PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_OPENED = f"""window.opened = new Promise((done) => new MutationObserver(async (_, observer) => {{
    if (!document.querySelector("nav a")) return;
    observer.disconnect();
    {_PAINTED};
    done(performance.now());
}}).observe(document, {{ childList: true, subtree: true }}))"""
# Moves a slider or a list on by one step. A list passes over its first entry, which is no filter.
_ANSWER = f"""async (control) => {{
    const start = performance.now();
    if (control.type === "range") control.value = (control.valueAsNumber + 1) % 6;
    else control.selectedIndex = 1 + (control.selectedIndex % Math.min(control.length - 2, 4));
    control.dispatchEvent(new Event(control.type === "range" ? "input" : "change"));
    {_PAINTED};
    return performance.now() - start;
}}"""
_SETTLED = "() => window.Plotly && !document.querySelector('main > section:not([hidden]) .plot:empty')"


def timed(session: CDPSession, step: Callable[[], float]) -> tuple[float, float]:
    """The milliseconds that the step reports, and those that the page's thread worked meanwhile."""

    def worked() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    before = worked()
    return step(), worked() - before


def tell(name: str, times: list[tuple[float, float]]) -> None:
    waits, work = zip(*times, strict=True)
    print(f"  {name:<36}{statistics.median(waits):8.0f}{max(waits):8.0f}{statistics.median(work):8.0f}", flush=True)


def opened(browser: Browser, report: Path) -> tuple[Page, CDPSession, tuple[float, float]]:
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
    page.add_init_script(_OPENED)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    return page, session, timed(session, lambda: page.goto(report.as_uri()) and page.evaluate("window.opened"))


def measure(browser: Browser, report: Path) -> None:
    openings = []
    for _ in range(OPENINGS):
        for context in browser.contexts:
            context.close()
        page, session, times = opened(browser, report)
        openings.append(times)
    print(f"{report.name}, {report.stat().st_size / 1e6:.1f} MB: {page.locator('#summary').inner_text()}")
    print(f"  {'milliseconds':<36}{'median':>8}{'worst':>8}{'thread':>8}")
    tell("opening", openings)
    first = page.evaluate("JSON.parse(document.getElementById('data').textContent).items[0].id")
    views = {
        "ranking": {"view": "ranking"},
        "all items": {"view": "item"},
        "one item": {"view": "item", "item": first},
        "comparison": {"view": "compare"},
    }
    controls = {"slider": ".slider input", "stars": "[aria-label=Stars]", "period": "[aria-label=Period]"}
    for view, address in views.items():
        for name, selector in controls.items():
            page.evaluate("(address) => { location.hash = address }", urlencode(address))
            if (control := page.locator(selector).first).is_visible():
                times = []
                for _ in range(ANSWERS):
                    page.wait_for_function(_SETTLED)
                    times.append(timed(session, lambda control=control: control.evaluate(_ANSWER)))
                tell(f"{view}: {name}", times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    print(f"{os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f}")
    with sync_playwright() as playwright:
        for path in parser.parse_args().reports:
            measure(playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]), path.resolve())
