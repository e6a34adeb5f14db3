"""Whether a table's first row is its header, and whether that header fits the rows."""

import re
from collections.abc import Sequence

from dtlearn.data.grid import Reading
from dtlearn.data.reading import numbers
from dtlearn.data.reading.categories import normalise
from dtlearn.data.reading.rows import SAMPLE, Row, is_number, is_unknown, measure_reach, sample_column
from dtlearn.i18n import InputError, Note, _


def has_names(row: Row, expected: Sequence[str]) -> bool:
    return 2 * len(set(map(normalise, row)) & set(map(normalise, expected))) > len(expected)


def is_header(rows: list[Row]) -> bool:
    """Whether the first row is plainly one: no number, and nothing that recurs beneath it."""
    for j, cell in enumerate(map(str.strip, rows[0])):
        below = [other for other in sample_column(rows[1:], j) if not is_unknown(other)]
        if cell and (is_number(cell) or cell in below):
            return False
    last = sample_column(rows[1:], measure_reach(rows[0]) - 1)
    return len(set(last)) < len(last) or all(map(is_number, last))


def rate_like_data(rows: list[Row]) -> float:
    """The share of the first row's cells that are like the cells beneath them, as a header's are not."""
    first = [cell.strip() for cell in rows[0]]
    body = [row for row in rows[1:SAMPLE] if row != rows[0]]
    if not body or first in ([str(j + start) for j in range(len(first))] for start in (0, 1) if len(first) > 2):
        return 0
    alike = []
    for j, cell in enumerate(first):
        below = sample_column(body, j)
        known = [other for other in below[:50] if not is_unknown(other)]
        if cell in numbers.UNKNOWN or not known:
            continue
        if all(map(is_number, known)):
            if not (is_number(cell) or is_unknown(cell)):
                return 0
            alike += [True, True]  # a number for a name is stronger evidence than a word that recurs
        elif cell not in below and len(below) >= 8 and 2 * len(set(below)) > len(below):
            continue  # names or codes prove nothing
        elif len(set(below)) < len(below) or cell in below:
            alike.append(cell in below)
        elif j == len(first) - 1:  # a few classes that all differ, unless they are codes like row_1
            alike.append({re.sub(r"\d+", "0", other) for other in below} == {re.sub(r"\d+", "0", cell)})
    share = sum(alike) / max(len(alike), 1)
    # Wide tables have years or wavelengths as names, but then the last name is still unlike its column.
    return share if alike and alike[-1] else min(share, 0.6)


def fit_header(header: Row, rows: list[Row], reading: Reading, notes: list[Note]) -> Row:
    """Mend a header that has one name fewer, or one word more, than every row has cells."""
    widths = {len(row) for row in rows[:SAMPLE]}
    if widths == {len(header) + 1} and len(rows) > 1 and any(sample_column(rows, len(header))) and _are_row_names(rows):
        notes.append(Note("The header is one name short, so the first column is taken as row names, as R writes them."))
        return ["", *header]
    if widths == {len(header) - 1} and reading.separator == " ":
        name = " ".join(header[-2:])
        notes.append(Note("The header has one word too many, so the last column is taken to be “{name}”.", name=name))
        return [*header[:-2], name]
    if len(rows) > 1 and len(widths) == 1 and min(widths) < len(header) and reading.separator == " ":
        raise InputError(
            _(
                "The header has {words} words, but the rows have {width} cells. "
                "Put quotes around the names that have spaces, or part the columns with commas.",
                words=len(header),
                width=min(widths),
            )
        )
    return header


def _are_row_names(rows: list[Row]) -> bool:
    """Counted rows, or words that mostly differ. Other numbers may be the front halves of decimals like 1,5."""
    names = sample_column(rows[:50], 0)
    are_words = not any(map(is_number, names)) and 2 * len(set(names)) > len(names)
    return are_words or are_counted(rows)


def are_counted(rows: list[Row]) -> bool:
    names = sample_column(rows[:50], 0)
    return any(names == [str(start + n) for n in range(len(names))] for start in (0, 1))
