"""The errors that users see: each message names the cause and the way out."""


class GraphAspectError(Exception):
    """A failure that the user can mend. The command line prints it and exits with 1."""


class UsageError(GraphAspectError, ValueError):
    """A wrong option or argument. The command line prints it and exits with 2."""
