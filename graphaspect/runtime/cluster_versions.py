"""Checks that a cluster runs the same software as this process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from graphaspect.errors import GraphAspectError


def check_versions(client: Any) -> None:
    # Python and Dask come first: Dask reports them without pickling, which is what fails when they differ.
    found = client.get_versions()
    others = {"The scheduler": found["scheduler"]} | {f"The worker {w}": v for w, v in found["workers"].items()}
    for who, report in others.items():
        if mismatch := _other_platform(who, report):
            raise mismatch
    for package in ("graphaspect", "nltk"):  # another stemmer could give other stems
        for worker, theirs in client.run(version, package, on_error="return").items():
            if isinstance(theirs, OSError):  # the worker has left since
                continue
            if theirs != version(package):
                raise _mismatch(f"The worker {worker}", package, theirs, version(package))


def explain_refusal(address: str, error: Exception, seconds: float) -> GraphAspectError:
    """Dask's client may fail to connect to a scheduler of another version, which still tells a plain call its own."""
    from distributed import rpc

    async def ask() -> Any:
        async with rpc(address) as scheduler:
            return await asyncio.wait_for(scheduler.versions(), seconds)

    with suppress(Exception), ThreadPoolExecutor(1) as thread:  # this one may run a notebook's event loop
        if mismatch := _other_platform("The scheduler", thread.submit(asyncio.run, ask()).result()):
            return mismatch
    return GraphAspectError(
        f"What answers at {address} doesn't work with Dask {version('dask')} ({type(error).__name__}: {error}). "
        "Check that it is a scheduler, with the same versions of Dask and Python as this process."
    )


def _other_platform(who: str, report: dict[str, Any]) -> GraphAspectError | None:
    from distributed.versions import get_versions

    ours = _platform(get_versions())
    for name, theirs in _platform(report).items():
        if theirs != ours[name]:
            return _mismatch(who, name, theirs, ours[name])
    return None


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
