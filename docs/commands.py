"""Writes docs/commands.md from the program's own help."""

from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

import typer

from graphaspect.cli.main import app

PAGE = Path(__file__).with_suffix(".md")
HEAD = """# Commands

Generated from the program by `python docs/commands.py`. `GRAPHASPECT_STORE` sets the default of `--store`.

Results go to standard output, and messages and progress bars to standard error. The exit code is 0 on success, 1 on a
failure and 2 on wrong usage; `alerts --fail-on` also uses 3.

`--format csv` and `--format json` print a command's rows for other programs. In CSV, text that begins with `=`, `+`,
`-` or `@` gets a leading apostrophe, so that no spreadsheet runs it. JSON has the text as it is, and gives `review_id`
as a string.
"""


def sections(command: Any, names: list[str]) -> Iterator[str]:
    for name, inner in getattr(command, "commands", {}).items():
        yield from sections(inner, [*names, name])
    if not hasattr(command, "commands"):
        rows = [f"| `{_written(each)}` | {_meaning(each)} |".replace("\n", " ") for each in command.params]
        yield "\n".join([f"## {' '.join(names)}", "", command.help, "", "| Takes | Meaning |", "|---|---|", *rows, ""])


def _written(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper())
    choices = (
        "|".join(member.value for member in type(parameter.default)) if isinstance(parameter.default, Enum) else ""
    )
    value = "" if parameter.is_flag else parameter.metavar or choices or parameter.name.upper()
    return f"{parameter.opts[0]} {value}".strip().replace("|", "\\|")


def _meaning(parameter: Any) -> str:
    has_default = parameter.default is not None and parameter.default is not False
    return (parameter.help or "") + f" Default: `{parameter.default}`." * has_default


def page() -> str:
    return "\n".join([HEAD, *sections(typer.main.get_command(app), [])])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
