"""What every step of a writing command works with."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from graphaspect.aspects.definitions import Aspects
from graphaspect.runtime.arrays import Columns
from graphaspect.runtime.workers import Workers
from graphaspect.store.connection import NeedsDraft
from graphaspect.store.database import Database
from graphaspect.store.reviews import Shards

if TYPE_CHECKING:
    from graphaspect.mentions.analyser import Analyser, Carried

Result = TypeVar("Result")
# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def aspects_of(database: Database) -> Aspects:
    return Aspects(**database.setting("aspects"))


def analyser_of(database: Database) -> "Analyser":
    from graphaspect.mentions.analyser import Analyser  # queries import this module, and are spared numba

    return Analyser(aspects_of(database), carried_of(database))


def carried_of(database: Database) -> dict[str, "Carried"]:
    from graphaspect.mentions.analyser import Carried
    from graphaspect.store import transfer_tables

    carried: dict[str, Carried] = defaultdict(Carried)
    for language, aspect, seed, source in transfer_tables.seeds(database).tuples:
        carried[language].seeds.setdefault(aspect, {})[seed] = source
    for language, phrase, valence in transfer_tables.valences(database).tuples:
        carried[language].valences[phrase] = valence
    return carried


@dataclass(frozen=True)
class Job:
    database: Database
    workers: Workers
    progress: Progress
    brief: bool = False  # it holds the store itself, and readers are waiting

    @property
    def aspects(self) -> Aspects:
        return aspects_of(self.database)

    def analyser(self) -> "Analyser":
        return analyser_of(self.database)

    def begin_long_work(self) -> None:
        """A brief job is given up here, to be run again on a draft."""
        if self.brief:
            raise NeedsDraft

    def counting(self, label: str, shards: Shards) -> Iterator[Columns]:
        """The shards, with progress shown as they are taken."""
        self.progress(label, 0, len(shards))
        for done, shard in enumerate(shards, 1):
            yield shard
            self.progress(label, done, len(shards))

    def over(self, label: str, function: Callable[..., Result], shards: Shards, *shared: Any) -> Iterator[Result]:
        """`function(shard, *shared)` for each shard, in order, on the workers."""
        self.progress(label, 0, len(shards))
        for done, result in enumerate(self.workers.map(function, shards, *shared), 1):
            yield result
            self.progress(label, done, len(shards))
