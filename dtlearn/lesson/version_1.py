"""A lesson of version 1 left some things to the reader's guesses. Writing those guesses in keeps its tree as it was."""

import re
from dataclasses import replace

import numpy as np

from dtlearn.data.grid import Cells, Grid, number_text
from dtlearn.data.reading.columns import MOST_CODES, ColumnReader, Typing
from dtlearn.data.reading.identifiers import COUNTER_NAME, IDENTIFIER_NAME, MANY_VALUES, are_dates, are_numbered
from dtlearn.data.reading.interpret import make_table
from dtlearn.data.table import Table
from dtlearn.i18n import InputError


def pin_guesses(grid: Grid, typing: Typing, reads_codes: bool) -> tuple[Grid, Typing]:
    """`reads_codes` is the lesson's setting. A table that is read as it was comes back unchanged."""
    types, declared, include, exclude = dict(typing.types), dict(grid.declared), list[str](), list[str]()
    pinned = replace(typing, types=types, keep_na=True)
    reader, guessed = ColumnReader(grid, pinned), [name for name in grid.names if name not in (*types, *declared)]
    try:
        for name in guessed:
            types |= _guess_type(name, grid.columns[grid.names.index(name)])
        attributes = [name for name in grid.names if name not in (typing.target, *typing.exclude)]
        for name in (name for name in attributes if declared.get(name) is None and name not in typing.types):
            column, data = reader.read(name)
            is_kept = name in typing.include or len(attributes) == len(exclude) + 1
            (include if is_kept or not _is_left_out(name, data, column.values) else exclude).append(name)
            few = np.unique(data[~np.isnan(data)])
            are_codes = column.numeric and 0 < len(few) <= MOST_CODES and not (few % 1).any()
            if reads_codes and are_codes and not column.codes and name in guessed:
                declared[name] = tuple(map(number_text, few))
        pinned = replace(pinned, include=tuple(include), exclude=(*typing.exclude, *exclude))
        older = replace(grid, declared=declared)
        return (grid, typing) if _read(older, pinned) == _read(grid, typing) else (older, pinned)
    except InputError:  # it shows when the table is used
        return grid, typing


def _read(grid: Grid, typing: Typing) -> tuple[object, ...] | None:
    try:
        table: Table = make_table(grid, typing)
    except InputError:
        return None
    return table.attributes, table.target, table.weighed_by


def _guess_type(name: str, cells: Cells | np.ndarray) -> dict:
    """007 and 125K were text, and digits of any length a number."""
    texts = [text for text in cells.texts if text not in ("", "?", "？")] if isinstance(cells, Cells) else []
    are_digits = all(map(str.isdigit, texts))
    if any(re.fullmatch(r"0\d+" if are_digits else r".*\d ?[kK千万萬]", text) for text in texts):
        return {name: "nominal"}
    return {name: "numeric"} if are_digits and any(len(text) > 15 for text in texts) else {}


def _is_left_out(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> bool:
    named, counted = IDENTIFIER_NAME.fullmatch(name), COUNTER_NAME.fullmatch(re.sub(r"[\s._-]", "", name.lower()))
    if len(data) < 3:
        return False
    if values is not None:
        is_naming = named or counted or len(data) >= 8 or (len(data) > 4 and are_numbered(values))
        return (len(values) > MANY_VALUES and are_dates(values)) or bool(is_naming and len(values) >= 0.9 * len(data))
    if named and np.isfinite(data).all():
        return not (data % 1).any() and len(np.unique(data)) >= 0.9 * len(data)
    return bool(counted and (np.diff(np.sort(data)) == 1).all())
