"""The page: the data, the assets and Plotly in one file."""

import base64
import hashlib
import html
import json
from functools import cache
from string import Template
from typing import Any, NamedTuple

from graphaspect.report.packing import pack
from graphaspect.report.script import asset, bundled


class Contents(NamedTuple):
    outline: dict[str, Any]
    figures: str  # these two are packs
    reviews: str


class _Library(NamedTuple):
    packed: str
    digest: str
    licence: str


def render(contents: Contents) -> bytes:
    library, script = _plotly(), bundled()
    # Only these two scripts may run, and nothing may be fetched. Plotly styles its charts inline.
    policy = (
        f"default-src 'none'; script-src {library.digest} {_digest(script)}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = Template(asset("page.html")).substitute(
        policy=policy,
        title=html.escape(contents.outline["title"]),
        style=asset("page.css") + asset("media.css"),
        data=_embedded(contents.outline),
        figures=contents.figures,
        reviews=contents.reviews,
        library=library.packed,
        licence=html.escape(library.licence, quote=False),
        script=script,
    )
    return page.encode(errors="replace")


def _embedded(data: Any) -> str:
    """JSON with no `<`, which is the only way out of a script element."""
    return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")


@cache
def _plotly() -> _Library:
    from plotly.offline import get_plotlyjs

    source = str(get_plotlyjs())
    notice = source[: source.index("*/")].strip("/*\n").replace("\n* ", "\n").strip()
    return _Library(pack({"source": source}), _digest(source), f"{notice}\n\n{asset('plotly-licence.txt')}")


def _digest(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
