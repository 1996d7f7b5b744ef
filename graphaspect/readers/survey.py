"""What only a whole column can tell: the scale of its ratings, the order of its dates, the meaning of its ids."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graphaspect.readers import cleaning, dates, ratings
from graphaspect.readers.options import ReadOptions, Scale
from graphaspect.readers.table import Table, Workspace, shown
from graphaspect.readers.vocabulary import ranks

ROW_NUMBER_RANK = 2  # of the names for `id` that only count rows
ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


@dataclass
class Survey:
    table: Table
    mapping: Mapping[str, str]
    options: ReadOptions
    earlier: Mapping[str, Any]
    layout: Mapping[str, Any]
    space: Workspace

    @cached_property
    def facts(self) -> dict[str, Any]:
        """One scan for all fields. Of a rating, it gives the count of each spelling."""
        fields = [field for field in self.mapping if field in ("id", "date") or field.startswith("rating")]
        measures = {"id": _id_evidence, "date": dates.evidence}
        facts = [measures.get(field, "histogram({})".format)(f"c{place}") for place, field in enumerate(fields)]
        query = f"SELECT {', '.join(facts)} FROM ({self.table.select([self.mapping[field] for field in fields])})"
        return dict(zip(fields, self.space.scratch.execute(query).fetchall()[0], strict=True))

    def scale(self, setting: str) -> Scale | None:
        """The overall rating's "scale", or the "aspect_scale"."""
        option = "--" + setting.replace("_", "-")
        given = ratings.parse_scale(getattr(self.options, setting), option)
        cells = {
            column: {cell: count for cell, count in (self.facts[field] or {}).items() if cleaning.text(cell)}
            for field, column in self.mapping.items()
            if (field == "rating" if setting == "scale" else field.startswith("rating_"))
        }
        if not cells:
            return None
        earlier = (before[0], before[1]) if (before := self.earlier.get(setting)) else None
        return ratings.settle_scale(cells, option, given, earlier, float(self.layout.get(setting, 5)), self.space)

    def date_order(self) -> str | None:
        if "date" not in self.mapping:
            return None
        usual = self.earlier.get("date_order") or self.layout.get("date_order")
        where = f"In {self.space.name}, the column {shown(self.mapping['date'])}"
        return dates.settle_order(self.facts["date"], self.options.date_order, usual, where)

    def has_row_numbers(self) -> bool:
        had = self.earlier.get("row_numbers", False)
        if "id" not in self.mapping or not self.facts["id"][0]:
            return had
        ids, numbers, distinct, lowest, highest = self.facts["id"]
        # A few gaps are allowed, as where someone has deleted rows from a numbered sheet.
        from_one = lowest in (0, 1) and distinct >= 0.8 * (highest - lowest + 1)
        return numbers == ids and (from_one or had or ranks(self.mapping["id"]).get("id") == ROW_NUMBER_RANK)

    def has_sound_ids(self) -> bool:
        """Whether there are ids, and they would not make different reviews pass for one."""
        if "id" not in self.mapping or not self.facts["id"][0]:
            return False
        fields = [field for field in ("id", "item", "text", "pros", "cons") if field in self.mapping]
        reviews = {row for row in zip(*(self.table.sample[self.mapping[f]] for f in fields), strict=True) if row[0]}
        if any(ROUNDED.fullmatch(review[0]) for review in reviews):
            fault = "were rounded by a spreadsheet"
        elif len({review[: 1 + ("item" in fields)] for review in reviews}) * 2 < len(reviews):
            fault = "repeat on different reviews"
        else:
            return True
        self.space.notes.append(f"The ids in {self.mapping['id']} {fault}, so they are not used to tell reviews apart.")
        return False


def _id_evidence(cell: str) -> str:
    """SQL for how many ids there are, how many are whole numbers, and how many distinct ones span which range."""
    number = f"try_cast({cell} AS BIGINT)"
    return f"[count(nullif(trim({cell}), '')), count({number}), count(DISTINCT {number}), min({number}), max({number})]"
