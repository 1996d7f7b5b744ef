"""Checks that a cluster runs the same software as this process."""

from importlib.metadata import version
from typing import Any

from graphaspect.errors import GraphAspectError


def check_versions(client: Any) -> None:
    # Python and Dask come first: Dask reports them without pickling, which is what fails when they differ.
    found = client.get_versions()
    ours = _platform(found["client"])
    others = {"The scheduler": found["scheduler"]} | {f"The worker {w}": v for w, v in found["workers"].items()}
    for who, report in others.items():
        for name, theirs in _platform(report).items():
            if theirs != ours[name]:
                raise _mismatch(who, name, theirs, ours[name])
    for package in ("graphaspect", "nltk"):  # another stemmer could give other stems
        for worker, theirs in client.run(version, package, on_error="return").items():
            if isinstance(theirs, OSError):  # the worker has left since
                continue
            if theirs != version(package):
                raise _mismatch(f"The worker {worker}", package, theirs, version(package))


def _platform(report: dict[str, Any]) -> dict[str, str]:
    """Releases of Python that differ only in their third number work together."""
    packages = report["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {"Python": python, "Dask": packages["dask"], "Dask's distributed": packages["distributed"]}


def _mismatch(who: str, name: str, theirs: object, ours: str) -> GraphAspectError:
    has = f"{name} {theirs}" if isinstance(theirs, str) else f"no {name}"
    return GraphAspectError(
        f"Version mismatch. {who} has {has}, and this process has {name} {ours}. "
        "Install the same version on every machine of the cluster."
    )
