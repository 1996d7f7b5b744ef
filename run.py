"""Sets up a virtual environment in .venv, then runs the example or the tests.

python run.py example
python run.py test [PYTEST OPTIONS]
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Again only when pyproject.toml has changed."""
    stamp, wanted = PROGRAMS.parent / f"installed{extras}.toml", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv, which takes a minute the first time...", flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(PROGRAMS.parent, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
    stamp.write_bytes(wanted)


def run(program: str, *arguments: str, **environment: str) -> None:
    if code := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT, env=os.environ | environment):
        sys.exit(code)


def example() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            "ingest examples/hotels.csv",
            "rank --prefer location=3,value=1 --top 3",
            "rank --prefer room=3,service=1 --top 3",
        ):
            print(f"\n$ graphaspect {command}", flush=True)
            run("graphaspect", *command.split(), GRAPHASPECT_STORE=str(Path(folder, "reviews.duckdb")))
    print(f"\nNow try your own reviews: {PROGRAMS / 'graphaspect'} ingest FILE")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit("graphaspect needs Python 3.11 or later.")
    if sys.argv[1:] == ["example"]:
        install("")
        example()
    elif sys.argv[1:2] == ["test"]:
        install("[test]")
        run("python", "-m", "pytest", *sys.argv[2:])
    else:
        sys.exit(__doc__)
