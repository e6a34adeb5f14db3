"""A lesson of version 1 left some things to the reader's guesses. Writing those guesses in keeps its tree as it was.

The rules and patterns here are those of release 0.1.0, and must not follow the reader's.
"""

import re
from dataclasses import replace

import numpy as np

from dtlearn.data.grid import Grid, as_cells
from dtlearn.data.reading.categories import GAPS
from dtlearn.data.reading.columns import ColumnReader, Typing
from dtlearn.data.reading.interpret import make_table
from dtlearn.i18n import InputError

_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?id|rid|tid|no\.?|nr|index|row|row ?number|#\d*|unnamed: 0|.*[编編序学][号號])|.*[a-z]I[dD]"
)
_COUNTER = re.compile(
    r".*(id|no|nr|num|number|name|号|號)|s/?n|sr|sl|serial|obs.*|day|example|sample|case|instance|record"
    r"|patient|student|customer|user|subject|person|item|样本|样例|姓名"
)
_NUMBERED = re.compile(r"([^\W\d]+[ _-]?)\d+")
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?([ T].*)?")


def pin_guesses(grid: Grid, typing: Typing, validation: Grid | None) -> Typing:
    """Unchanged if today's guesses come to the same."""
    types, include, exclude = dict(typing.types), list[str](), list(typing.exclude)
    pinned = replace(typing, types=types, keep_na=True)
    reader = ColumnReader(grid, pinned)
    attributes = [name for name in grid.names if name not in (typing.target, *exclude)]
    try:
        for name, cells in zip(grid.names, grid.columns, strict=True):
            if name not in (*types, *grid.declared, *exclude):
                texts = [text for text in as_cells(cells).texts if text not in reader.unknown]
                if _were_words(texts):
                    types[name] = "nominal"
                elif name != typing.target and (all(map(str.isdigit, texts)) or reader.read(name)[0].numeric):
                    types[name] = "codes"
        for name in list(attributes):
            column, data = reader.read(name)
            is_chosen = name in (*typing.include, *typing.types) or grid.declared.get(name) is not None
            if is_chosen or len(attributes) == 1 or not _was_left_out(name, data, column.values):
                include.append(name)
            else:
                exclude.append(name)
                attributes.remove(name)
    except InputError:  # it shows when the table is used
        return typing
    pinned = replace(pinned, include=tuple(include), exclude=tuple(exclude))
    has_gaps = validation and any(cell.lower() in GAPS for row in validation.rows() for cell in row)
    return pinned if has_gaps or _read(grid, pinned) != _read(grid, typing) else typing


def _read(grid: Grid, typing: Typing) -> tuple[object, ...] | None:
    try:
        table = make_table(grid, typing)
    except InputError:
        return None
    return table.attributes, table.target, table.weighed_by


def _were_words(texts: list[str]) -> bool:
    """Such as 007 and 125K."""
    pattern = r"0\d+" if all(map(str.isdigit, texts)) else r".*\d ?[kK千万萬]"
    return any(re.fullmatch(pattern, text) for text in texts)


def _was_left_out(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> bool:
    named, counted = _IDENTIFIER.fullmatch(name), _COUNTER.fullmatch(re.sub(r"[\s._-]", "", name.lower()))
    if len(data) < 3:
        return False
    if values is not None:
        prefixes = {match and match[1] for match in map(_NUMBERED.fullmatch, values[:50])}
        numbered = len(data) > 4 and len(prefixes) == 1 and None not in prefixes
        are_dates = len(values) > 30 and all(map(_DATE.fullmatch, values[:50]))
        return are_dates or bool(len(values) >= 0.9 * len(data) and (named or counted or numbered or len(data) >= 8))
    if named and np.isfinite(data).all():
        return not (data % 1).any() and len(np.unique(data)) >= 0.9 * len(data)
    return bool(counted and (np.diff(np.sort(data)) == 1).all())
