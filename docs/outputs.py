"""Runs the commands in the manual's `console` blocks, and writes what they print under them: python docs/outputs.py

Each page's commands run in order, in a folder that has only the examples. An output that ends in a line "…" keeps as
many first lines as it has, and one that begins with such a line keeps as many last ones.
"""

import io
import os
import re
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from graphaspect.cli.main import main

DOCS = Path(__file__).resolve().parent
# A command, and the lines up to the next command or the end of its block.
EXCHANGE = re.compile(r"^\$ graphaspect (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
CUT = "…"
TERMINAL = {"COLUMNS": "80", "TTY_COMPATIBLE": "0", "GRAPHASPECT_STORE": "reviews.duckdb"}


def pages() -> list[Path]:
    return [page for page in sorted(DOCS.glob("*.md")) if EXCHANGE.search(page.read_text("utf-8"))]


def printed(command: str) -> list[str]:
    """The lines of its messages and results together, as a terminal has them."""
    output = io.StringIO()
    with patch.object(sys, "argv", ["graphaspect", *shlex.split(command)]), patch.dict(os.environ, TERMINAL):
        try:
            with redirect_stdout(output), redirect_stderr(output):
                main()
        except SystemExit as exit:
            if exit.code:
                raise RuntimeError(f"graphaspect {command} failed:\n{output.getvalue()}") from None
    return [line.rstrip() for line in output.getvalue().splitlines()]


def rerun(exchange: re.Match[str]) -> str:
    lines, shown = printed(exchange[1]), exchange[2].splitlines()
    if shown[-1:] == [CUT]:
        lines = [*lines[: len(shown) - 1], CUT]
    elif shown[:1] == [CUT]:
        lines = [CUT, *lines[1 - len(shown) :]]
    return "\n".join([f"$ graphaspect {exchange[1]}", *lines, ""])


def with_real_output(page: Path) -> str:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(DOCS.parent / "examples", "examples")
        return EXCHANGE.sub(rerun, page.read_text("utf-8"))


if __name__ == "__main__":
    for page in pages():
        page.write_text(with_real_output(page), "utf-8")
