"""A visitor's changes to a table's cells, kept apart from the file so that they are small and can be undone.

A row's *id* is its number in the file, from 1, and added rows follow on. Deleting a row changes numbers but not ids.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated

from annotated_types import Interval

from dtlearn.data import limits
from dtlearn.data.grid import Grid, Reading, from_rows


@dataclass(frozen=True)
class Edits:
    cells: dict[int, dict[int, str]] = field(default_factory=dict)  # by the row's id, then the column's place
    added: Annotated[int, Interval(ge=0, le=limits.MAX_ROWS)] = 0
    deleted: tuple[int, ...] = ()  # ids, ascending

    def __bool__(self) -> bool:
        return bool(self.cells or self.added or self.deleted)

    def id_of(self, number: int) -> int:
        for gone in self.deleted:
            number += gone <= number
        return number

    def renumber(self, numbers: Iterable[int], before: "Edits") -> tuple[int, ...]:
        """The rows that had these numbers `before`, by their numbers now. Deleted ones drop out."""
        ids = [row for row in map(before.id_of, numbers) if row not in self.deleted]
        return tuple(row - bisect_left(self.deleted, row) for row in ids)

    def apply(self, grid: Grid) -> Grid:
        if not self:
            return grid
        rows, deleted = [*grid.rows(), *[[""] * len(grid.names)] * self.added], set(self.deleted)
        kept = [
            [self.cells[row].get(j, cell) for j, cell in enumerate(cells)] if row in self.cells else cells
            for row, cells in enumerate(rows, 1)
            if row not in deleted
        ]
        edited = from_rows(grid.names, kept)
        reading = Reading(separator=grid.reading.separator)
        return replace(grid, columns=edited.columns, lines=edited.lines, reading=reading, sheets=(), notes=())
