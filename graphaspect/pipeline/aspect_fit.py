"""Notices when a store's aspects no longer suit its reviews. They are never changed unasked."""

from graphaspect.aspects import Aspects
from graphaspect.aspects.domains import BROAD_PRESETS, domains_of
from graphaspect.pipeline.aspect_notes import CHOOSE_ANEW, FEWEST_TO_TELL
from graphaspect.pipeline.samples import sample_of
from graphaspect.store import aspect_tables, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

# Shares of the coverage that the aspects began with. In 16 real collections, a batch of 30 of their own reviews had at
# least 0.79; other domains' reviews had a median of 0.46, and nine in ten had under 0.9.
BAD_COVERAGE, DOUBTFUL_COVERAGE = 0.65, 0.9
GROWTH = 5  # by judgement: so many times the reviews that a guess was made from


def remember_fit(database: Database, *, was_chosen: bool) -> None:
    """Call it once new aspects have been applied to all the reviews."""
    count = reviews.count(database, Selection(with_text=True))
    is_guess = was_chosen and count < FEWEST_TO_TELL
    database.save_settings(coverage=aspect_tables.coverage(database, ALL)[1], guessed_from=count if is_guess else None)


def misfit_notes(database: Database, aspects: Aspects, new: Selection, *, refitted: bool) -> list[str]:
    guessed_from = database.setting("guessed_from")
    if refitted and guessed_from is not None and reviews.count(database) >= max(GROWTH * guessed_from, FEWEST_TO_TELL):
        return [f"The aspects were guessed from few reviews ({guessed_from}). {CHOOSE_ANEW} chooses them from all."]
    count, coverage = aspect_tables.coverage(database, new)
    if count < FEWEST_TO_TELL:
        return []
    usual = (
        database.setting("coverage") or aspect_tables.coverage(database, Selection(arrived_until=new.arrived_after))[1]
    )
    if coverage >= DOUBTFUL_COVERAGE * usual:
        return []
    if other := _other_domain(database, aspects, new):
        why = f"they suit the preset {other}"
    elif coverage < BAD_COVERAGE * usual:
        why = f"{coverage:.0%} of their sentences are about one, against {usual:.0%} before"
    else:
        return []
    return [
        f"The new reviews fit this store's aspects badly: {why}. {CHOOSE_ANEW} chooses anew, or use another --store."
    ]


def _other_domain(database: Database, aspects: Aspects, new: Selection) -> str | None:
    """The preset that the new reviews show, if they show no sign of the store's own."""
    if aspects.language != "en" or aspects.preset_name in (None, "none", "general", *BROAD_PRESETS):
        return None
    domains = domains_of(sample_of(database, "en", new).text)
    if not domains or any(domain.preset.origin == aspects.origin for domain in domains):
        return None
    best = domains[0]
    return best.preset.preset_name if best.is_shown and best.preset.preset_name not in BROAD_PRESETS else None
