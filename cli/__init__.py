"""The command line: thin typer commands over the public API, and rich rendering."""

import gc
import os
import sys


def run() -> None:
    """The entry point: settings that are only right for a process of our own, then the program."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread by shard; idle BLAS threads only spin
    # NLTK and DuckDB import these if they can, for features that we don't use, and that takes over a second.
    sys.modules.update(dict.fromkeys(("pandas", "scipy.stats", "sklearn")))  # type: ignore[arg-type]
    gc.set_threshold(200_000)  # imports and vocabularies make many objects, and little garbage
    try:
        from graphaspect.cli.main import main

        main()
    except (KeyboardInterrupt, ImportError) as error:  # an extension module wraps the Ctrl-C that stops its import
        if isinstance(error, ImportError) and not isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            raise
        sys.exit(130)
    finally:
        gc.freeze()  # spares the interpreter a last collection
