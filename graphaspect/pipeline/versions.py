"""Which version of a review is kept, where Google gives a translation and the original."""

from collections import Counter
from collections.abc import Sequence

from graphaspect.readers.translations import Versions, versions_of
from graphaspect.store import languages
from graphaspect.store.database import Database


class VersionChoice:
    """The version in the store's language, or else the original. Imports wait for the first such review."""

    def __init__(self, database: Database, given: str | None) -> None:
        self._language = given or (languages.main_language(database) if database.setting("aspects") else None)

    def __call__(self, versions: Versions, sample: Sequence[str]) -> str:
        """`sample` has the first cells of the file's text, which give a new store its language."""
        from graphaspect.text.detection import clues_of
        from graphaspect.text.neighbours import Prior

        language = self._language = self._language or _commonest(sample)
        translation, original = map(clues_of, versions)
        is_ours = Prior({}, language).likeliest(translation) == language
        return versions[0] if is_ours and translation.lead(language) >= original.lead(language) else versions[1]


def _commonest(cells: Sequence[str]) -> str:
    """The language in which the most reviews can be had. English wins a tie, since it needs no extra."""
    from graphaspect.pipeline.languages import languages_of

    counts = Counter(
        language for cell in cells if cell for language in {*languages_of(versions_of(cell) or [cell], {})}
    )
    english = languages.DEFAULT_LANGUAGE
    return max(sorted(counts), key=lambda language: (counts[language], language == english), default=english)
