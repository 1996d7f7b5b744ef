"""The language that the user gives a store."""

from graphaspect.aspects.definitions import Aspects
from graphaspect.errors import UsageError
from graphaspect.runtime.language_codes import code_of
from graphaspect.store import languages


def checked_language(written: str | None) -> str | None:
    """The code for what `--language` says."""
    if not written:
        return None
    if code := code_of(written):
        return code
    raise UsageError(f"There is no language '{written}'. Give a code such as en or de, or a name such as French.")


def language_given(option: str | None, aspects: Aspects | None) -> str | None:
    """The language that a command names, in its option or its aspects. English is what aspects have by default."""
    return option or (aspects.language if aspects and aspects.language != languages.DEFAULT_LANGUAGE else None)
