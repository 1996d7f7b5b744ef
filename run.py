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
# Each is an export, and the questions asked of it.
EXAMPLES = {
    "An app's owner: what should we fix?": ("examples/app.csv", "show", "themes --top 3", "alerts"),
    "Two travellers: which hotel suits each of us?": (
        "examples/hotels.csv",
        "rank --prefer location=3,value=1 --top 3",
        "rank --prefer room=3,service=1 --top 3",
    ),
}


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


def run(program: str, *arguments: str, quiet: bool = False, store: str = "") -> None:
    environment = os.environ | ({"GRAPHASPECT_STORE": store} if store else {})
    output = subprocess.DEVNULL if quiet else None
    if code := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT, env=environment, stdout=output):
        sys.exit(code)


def example() -> None:
    for story, (export, *questions) in EXAMPLES.items():
        print(f"\n# {story}")
        with tempfile.TemporaryDirectory() as folder:
            for command in (f"ingest {export}", *questions):
                print(f"\n$ graphaspect {command}", flush=True)
                # An ingest's own tables would say the same as the questions after it.
                run(
                    "graphaspect",
                    *command.split(),
                    quiet=command not in questions,
                    store=str(Path(folder, "example.duckdb")),
                )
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
