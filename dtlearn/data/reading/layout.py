"""Find the table among a file's rows: past titles and blank margins, under its header, above its footer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from dtlearn.data import limits
from dtlearn.data.grid import Grid, Reading, from_rows
from dtlearn.data.reading import numbers
from dtlearn.data.reading.categories import normalise
from dtlearn.i18n import N_, InputError, Note, _

Row = list[str]
SAMPLE = 500  # rows that a guess looks at
TOTAL = re.compile(r"(grand )?totals?:?|sum|合计|总计|合計|總計", re.IGNORECASE)
RULE = re.compile(r"[-=:+|\s]*[-=]{3}[-=:+|\s]*|```\w*")  # the line under a plain-text header, or a Markdown fence
COMMENT_MARKS = ("#", "//", "|", "%")
CAPTION = re.compile(r"(table|tab\.|tabelle|tabla|tableau|figure|fig\.|exhibit|表) ?[A-Z]?\d", re.IGNORECASE)
WORKING = re.compile(
    r"(entropy|(info(rmation)? ?)?gain|gini|split ?info|info|mean|average|count|total)\b"
    r"|(H|IG)\(|.{0,4}(熵|增益|基尼|平均)",
    re.IGNORECASE,
)
UNNAMED = N_("The first row looks like data, so the columns are named X1, X2 and so on.")


def find_table(all_rows: list[Row], reading: Reading, expected: Sequence[str] = ()) -> Grid:
    """With the `expected` names of a known table, the header is the row that has them and no row is a footer."""
    notes = []
    if gap := _find_aside(all_rows, expected):
        line, text = next((n, cell) for n, row in enumerate(all_rows, 1) for cell in row[gap:] if cell.strip())
        notes.append(
            Note(
                "The cells to the right of the table are left out, from “{text}” in row {row}.",
                text=text[:60],
                row=line,
            )
        )
        all_rows = [row[:gap] for row in all_rows]
    lines = [n for n, row in enumerate(all_rows, 1) if "".join(row).strip() and n >= (reading.header or 0)]
    margins = {*lines[:4], *lines[-2:]}
    lines = [n for n in lines if n not in margins or not _is_rule(all_rows[n - 1])]
    rows = [all_rows[n - 1] for n in lines]
    if not rows:
        raise InputError(_("The file is empty."))
    limits.check_shape(len(rows) - 1, 0)
    limits.check_shape(0, _reach(rows[0]))
    if comments := _find_comments(rows) - ({0} if reading.header else set()):
        notes.append(
            Note(
                "Comment lines left out: {count}, the first in row {row}.",
                count=len(comments),
                row=lines[min(comments)],
            )
        )
        kept = [i for i in range(len(rows)) if i not in comments]
        rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
    usual = max(Counter(map(_filled, rows[:SAMPLE])).items(), key=lambda item: item[0] * item[1])[0]
    named = next((i for i, row in enumerate(rows[:30]) if has_names(row, expected)), None)
    if not reading.header and (
        start := _first_table_row(rows, usual, reading.separator == " ") if named is None else named
    ):
        notes.append(Note("The text above row {row} is taken as a title and left out.", row=lines[start]))
        rows, lines = rows[start:], lines[start:]
    while len(rows) > 2 and not expected and _is_footer(rows, usual):
        notes.append(Note("Row {row} is taken as a footer and left out.", row=lines.pop()))
        rows.pop()
    like_data = _like_data(rows) if reading.header is None and named is None else float(reading.header == 0)
    if has_header := like_data < 0.75:
        if like_data > 0.5:
            notes.append(Note("Row {row} is taken as the header, though part of it looks like data.", row=lines[0]))
        header, reading = rows[0], replace(reading, header=lines[0])
        # A paste from a PDF repeats the header on each page.
        kept = [i for i, row in enumerate(rows) if i and (row != header or like_data)]
        if len(kept) < len(rows) - 1:
            notes.append(Note("Rows that repeat the header are left out."))
        rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
        header = _fit_header(header, rows, reading, notes)
    else:
        header, reading = [""] * max(map(_reach, rows[:2])), replace(reading, header=0)
        notes.append(Note(UNNAMED))
    if expected and lines and (blank := lines[-1] - lines[0] + 1 - len(lines)):
        notes.append(Note("Empty rows left out: {count}.", count=blank))
    rows = _rectangle(header, rows, lines)
    width = len(rows[0]) if rows else _reach(header)
    header = (header + [""] * width)[:width]
    used = [j for j in range(width) if header[j].strip() or any(row[j].strip() for row in rows)]
    limits.check_shape(len(rows), len(used))
    if len(used) < width:
        header, rows = [header[j] for j in used], [[row[j] for j in used] for row in rows]
    if not has_header:
        header = [f"X{j + 1}" for j in range(len(used))]
    return from_rows(header, rows, lines=np.array(lines, dtype=int), reading=reading, notes=notes)


def has_names(row: Row, expected: Sequence[str]) -> bool:
    return 2 * len(set(map(normalise, row)) & set(map(normalise, expected))) > len(expected)


def _is_rule(row: Row) -> bool:
    return all(RULE.fullmatch(cell.strip()) for cell in row if cell.strip())


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _reach(row: Row) -> int:
    """The width without trailing separators."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def is_number(cell: str) -> bool:
    return any(numbers.parse(cell, mark) is not None for mark in numbers.STYLES)


def _is_unknown(cell: str) -> bool:
    return cell.lower() in numbers.UNKNOWN_NUMBER


def _column(rows: list[Row], j: int) -> list[str]:
    return [row[j].strip() for row in rows[:SAMPLE] if j < len(row)]


def _find_aside(rows: list[Row], expected: Sequence[str]) -> int | None:
    """The empty column that parts the table from a remark or a tally, which has far fewer rows."""
    sample = rows[:SAMPLE]
    width = min(max(map(len, sample), default=0), limits.MAX_COLUMNS)
    used = [any(row[j].strip() for row in sample if j < len(row)) for j in range(width)]
    for gap in range(2, width - 1):
        if used[gap] or not used[gap - 1] or sum(used[:gap]) < 2:
            continue
        left, right = (sum(any(map(str.strip, row[part])) for row in sample) for part in (slice(gap), slice(gap, None)))
        if right >= 0.7 * left:
            continue
        aside = [row[gap:] for row in rows if "".join(row[gap:]).strip()]
        is_apart = aside and not any(row[0].strip() for row in aside)
        return gap if is_apart and len(aside) < 0.7 * len(rows) and not {*aside[0]} & {*expected} else None
    return None


def _find_comments(rows: list[Row]) -> set[int]:
    """Values and names start with these marks too (#1, # of rooms), so a comment must also be unlike the table."""
    marked = {i for i, row in enumerate(rows) if row[0].startswith(COMMENT_MARKS)}
    plain = list(islice((i for i in range(len(rows)) if i not in marked), SAMPLE)) if marked else []
    widths = {len(rows[i]) for i in plain[1:] or plain}
    if max(widths, default=0) < 2:
        return set()
    comments = {i for i in marked if len(rows[i]) not in widths or _filled(rows[i]) == 1}
    for i in marked - comments:
        is_prose = (rows[i][0] in ("#", "//", "|") and rows[i][1].isalpha()) or rows[i][0].startswith(
            ("# ", "// ", "| ")
        )
        may_be_header = i == plain[0] - 1 and not _is_header([rows[j] for j in plain])
        if is_prose and not may_be_header and (i < plain[0] or len(marked) < len(plain)):
            comments.add(i)
    return comments


def _first_table_row(rows: list[Row], usual: int, spaced: bool) -> int:
    """Where spaces part the cells, any sentence above the table looks like a row."""
    for index, row in enumerate(rows[:30]):
        rest = rows[index + 1 : index + SAMPLE]
        is_wide = 2 * _filled(row) > usual or (usual == 2 and _reach(row) == 2 and not row[0].strip())
        is_caption = spaced and rest and CAPTION.match(" ".join(row)) and not CAPTION.match(" ".join(rest[-1]))
        if is_wide and not is_caption and not _is_above_header(row, rest, spaced):
            return index
    return 0


def _is_above_header(row: Row, rest: list[Row], spaced: bool) -> bool:
    """A title with separators in it, or the upper half of a two-row header: an odd row, and then a plain header."""
    if len(rest) < 4 or _are_counted(rest):
        return False
    is_odd = _filled(row) < _filled(rest[0]) or _reach(row) > len(rest[0]) or any(map(is_number, row))
    return (is_odd or (spaced and len(rest) > 8 and len(row) > 2)) and _is_header(rest)


def _is_header(rows: list[Row]) -> bool:
    """Whether the first row is plainly one: no number, and nothing that recurs beneath it."""
    for j, cell in enumerate(map(str.strip, rows[0])):
        below = [other for other in _column(rows[1:], j) if not _is_unknown(other)]
        if cell and (is_number(cell) or cell in below):
            return False
    last = _column(rows[1:], _reach(rows[0]) - 1)
    return len(set(last)) < len(last) or all(map(is_number, last))


def _are_row_names(rows: list[Row]) -> bool:
    """Counted rows, or words that mostly differ. Other numbers may be the front halves of decimals like 1,5."""
    names = _column(rows[:50], 0)
    are_words = not any(map(is_number, names)) and 2 * len(set(names)) > len(names)
    return are_words or _are_counted(rows)


def _are_counted(rows: list[Row]) -> bool:
    names = _column(rows[:50], 0)
    return any(names == [str(start + n) for n in range(len(names))] for start in (0, 1))


def _fit_header(header: Row, rows: list[Row], reading: Reading, notes: list[Note]) -> Row:
    """Mend a header that has one name fewer, or one word more, than every row has cells."""
    widths = {len(row) for row in rows[:SAMPLE]}
    if widths == {len(header) + 1} and len(rows) > 1 and any(_column(rows, len(header))) and _are_row_names(rows):
        notes.append(Note("The header is one name short, so the first column is taken as row names, as R writes them."))
        return ["", *header]
    if widths == {len(header) - 1} and reading.separator == " ":
        name = " ".join(header[-2:])
        notes.append(Note("The header has one word too many, so the last column is taken to be “{name}”.", name=name))
        return [*header[:-2], name]
    return header


def _is_footer(rows: list[Row], usual: int) -> bool:
    j, first = next((j, cell.strip()) for j, cell in enumerate(rows[-1]) if cell.strip())
    rest = [cell.strip() for cell in rows[-1][j + 1 :]]
    is_remark = not any(rest) and usual > 1 and (len(first) > 12 or bool(re.search("[ :：]", first)))
    is_total = TOTAL.fullmatch(first) and all(is_number(cell) or _is_unknown(cell) for cell in rest)
    above = rows[-SAMPLE:-1]
    is_labelled = first.endswith((":", "：")) and not any(cell.endswith((":", "：")) for cell in _column(above[:3], j))
    if is_remark or is_total or is_labelled:
        return first not in _column(above, j)
    return _is_working(rows[-1], j, above[1:])


def _is_working(row: Row, j: int, above: list[Row]) -> bool:
    """A sum typed under the table, like "Entropy 0.94". Any one sign of it could also be a row to predict."""
    while len(above) > 1 and WORKING.match(" ".join(above[-1]).strip()):
        above = above[:-1]
    width = Counter(map(_reach, above)).most_common(1)[0][0]
    full = [other for other in above if _reach(other) >= width]
    label = row[j].strip()
    figures = [k for k in range(j + 1, len(row)) if is_number(row[k].strip())]
    if not figures or is_number(label) or label in _column(full, j):
        return False
    under_words = any(any(column := _column(full, k)) and not any(map(is_number, column)) for k in figures)
    return bool(WORKING.match(label)) + under_words + (_reach(row) < width) >= 2


def _like_data(rows: list[Row]) -> float:
    """The share of the first row's cells that are like the cells beneath them, as a header's are not."""
    first = [cell.strip() for cell in rows[0]]
    body = [row for row in rows[1:SAMPLE] if row != rows[0]]
    if not body or first in ([str(j + start) for j in range(len(first))] for start in (0, 1) if len(first) > 2):
        return 0
    alike = []
    for j, cell in enumerate(first):
        below = _column(body, j)
        known = [other for other in below[:50] if not _is_unknown(other)]
        if cell in numbers.UNKNOWN or not known:
            continue
        if all(map(is_number, known)):
            if not (is_number(cell) or _is_unknown(cell)):
                return 0
            alike += [True, True]  # a number for a name is stronger evidence than a word that recurs
        elif len(set(below)) < len(below) or cell in below:
            alike.append(cell in below)
        elif j == len(first) - 1 and len(below) < 8:  # names or codes prove nothing, but a few classes look like them
            alike.append({re.sub(r"\d+", "0", other) for other in below} == {re.sub(r"\d+", "0", cell)})
    share = sum(alike) / max(len(alike), 1)
    # Wide tables have years or wavelengths as names, but then the last name is still unlike its column.
    return share if alike and alike[-1] else min(share, 0.6)


def _rectangle(header: Row, rows: list[Row], lines: list[int]) -> list[Row]:
    """A row with a cell too many or too few has slipped sideways, and we can't know where."""
    needed = _reach(header)
    # Cells past the last name are a column with a blank name only if the header has room and the rows agree.
    unnamed = Counter(_reach(row) for row in rows[:200]).most_common(1)[0][0] if rows else 0
    width = max(needed, min(unnamed, len(header)))
    for index, row in enumerate(rows):
        if len(row) == width:
            continue
        if len(row) < needed or _reach(row) > width:
            raise InputError(
                _(
                    "Row {row} has {found} cells, but the table has {width} columns. Check it near column “{name}”.",
                    row=lines[index],
                    found=_reach(row),
                    width=width,
                    name=header[min(len(row), width - 1)].strip() or width,
                )
            )
        rows[index] = (row + [""] * width)[:width]
    return rows
