"""The page's script: the modules in assets/ joined into one, since a single file has nothing to import from."""

import re
from graphlib import TopologicalSorter
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)


def asset(name: str) -> str:
    return files("graphaspect.report").joinpath("assets", name).read_text("utf-8")


def bundled(main: str = "main") -> str:
    """Each module runs in a function of its own, after those that it imports, and returns its exports."""
    sources, waiting = {}, [main]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = asset(f"{name}.js")
            waiting += _imports(sources[name])
    order = TopologicalSorter({name: _imports(source) for name, source in sources.items()}).static_order()
    return "\n".join(["const modules = {};", *(_enclosed(name, sources[name]) for name in order)])


def _imports(source: str) -> list[str]:
    return [name for _, name in _IMPORT.findall(source)]


def _enclosed(name: str, source: str) -> str:
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
    return f"modules.{name} = await (async () => {{\n{body}return {{ {exports} }};\n}})();"
