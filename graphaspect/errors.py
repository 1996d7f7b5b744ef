"""The errors that users see: each message names the cause and the way out."""

import re


class GraphAspectError(Exception):
    """A failure that the user can mend. The command line prints it and exits with 1."""


class UsageError(GraphAspectError, ValueError):
    """A wrong option or argument. The command line prints it and exits with 2."""


def is_full_disk(error: Exception) -> bool:
    """DuckDB gives only the system's words for it."""
    return bool(re.search("No space left|not enough space|File too large|quota exceeded", str(error)))
