"""What surrounds a table and is no part of it: titles, comments, rules, footers, remarks at the side."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from dtlearn.data import limits
from dtlearn.data.reading.header import are_counted, is_header
from dtlearn.data.reading.rows import SAMPLE, Row, count_filled, is_number, is_unknown, measure_reach, sample_column

TOTAL = re.compile(r"(grand )?totals?:?|sum|合计|总计|合計|總計", re.IGNORECASE)
RULE = re.compile(r"[-=:+|\s]*[-=]{3}[-=:+|\s]*|```\w*")  # the line under a plain-text header, or a Markdown fence
COMMENT_MARKS = ("#", "//", "|", "%")
CAPTION = re.compile(r"(table|tab\.|tabelle|tabla|tableau|figure|fig\.|exhibit|表) ?[A-Z]?\d", re.IGNORECASE)
WORKING = re.compile(
    r"(entropy|(info(rmation)? ?)?gain|gini|split ?info|mean|average|count|total)\b"
    r"|(H|IG|info\w*)\(|.{0,4}(熵|增益|基尼|平均)",
    re.IGNORECASE,
)


def is_rule(row: Row) -> bool:
    return all(RULE.fullmatch(cell.strip()) for cell in row if cell.strip())


def find_aside(rows: list[Row], expected: Sequence[str]) -> int | None:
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


def find_comments(rows: list[Row]) -> set[int]:
    """Values and names start with these marks too (#1, # of rooms), so a comment must also be unlike the table."""
    marked = {i for i, row in enumerate(rows) if row[0].startswith(COMMENT_MARKS)}
    plain = list(islice((i for i in range(len(rows)) if i not in marked), SAMPLE)) if marked else []
    widths = {len(rows[i]) for i in plain[1:] or plain}
    if max(widths, default=0) < 2:
        return set()
    comments = {i for i in marked if len(rows[i]) not in widths or count_filled(rows[i]) == 1}
    below = rows[plain[0] : plain[0] + SAMPLE]
    has_header = len(below) > 2 and is_header(below)
    for i in marked - comments:
        first, second = rows[i][:2]
        is_prose = first.startswith(("# ", "// ", "| ")) or (first in COMMENT_MARKS and second.isalpha())
        if i < plain[0]:
            is_comment = (has_header and (is_prose or max(marked) < plain[0])) or (is_prose and i < plain[0] - 1)
        else:
            is_comment = is_prose and len(marked) < len(plain)
        if is_comment:
            comments.add(i)
    return comments


def find_first_row(rows: list[Row], usual: int, spaced: bool) -> int:
    """Where spaces part the cells, any sentence above the table looks like a row."""
    for index, row in enumerate(rows[:30]):
        rest = rows[index + 1 : index + SAMPLE]
        is_wide = 2 * count_filled(row) > usual or (usual == 2 and measure_reach(row) == 2 and not row[0].strip())
        is_caption = spaced and rest and CAPTION.match(" ".join(row)) and not CAPTION.match(" ".join(rest[-1]))
        if is_wide and not is_caption and not _is_above_header(row, rest, spaced):
            return index
    return 0


def _is_above_header(row: Row, rest: list[Row], spaced: bool) -> bool:
    """A title with separators in it, or the upper half of a two-row header: an odd row, and then a plain header."""
    if len(rest) < 4 or are_counted(rest):
        return False
    is_odd = count_filled(row) < count_filled(rest[0]) or measure_reach(row) > len(rest[0]) or any(map(is_number, row))
    return (is_odd or (spaced and len(rest) > 8 and len(row) > 2)) and is_header(rest)


def is_footer(rows: list[Row], usual: int) -> bool:
    j, first = next((j, cell.strip()) for j, cell in enumerate(rows[-1]) if cell.strip())
    rest = [cell.strip() for cell in rows[-1][j + 1 :]]
    is_remark = not any(rest) and usual > 1 and (len(first) > 12 or bool(re.search("[ :：]", first)))
    is_total = TOTAL.fullmatch(first) and all(is_number(cell) or is_unknown(cell) for cell in rest)
    above = rows[-SAMPLE:-1]
    is_labelled = first.endswith((":", "：")) and not any(
        cell.endswith((":", "：")) for cell in sample_column(above[:3], j)
    )
    if is_remark or is_total or is_labelled:
        return first not in sample_column(above, j)
    return _is_working(rows[-1], j, above[1:])


def _is_working(row: Row, j: int, above: list[Row]) -> bool:
    """A sum typed under the table, like "Entropy 0.94". Any one sign of it could also be a row to predict."""
    while len(above) > 1 and WORKING.match(" ".join(above[-1]).strip()):
        above = above[:-1]
    width = Counter(map(measure_reach, above)).most_common(1)[0][0]
    full = [other for other in above if measure_reach(other) >= width]
    label = row[j].strip()
    figures = [k for k in range(j + 1, len(row)) if is_number(row[k].strip())]
    if not figures or is_number(label) or label in sample_column(full, j):
        return False
    under_words = any(any(column := sample_column(full, k)) and not any(map(is_number, column)) for k in figures)
    return bool(WORKING.match(label)) + under_words + (measure_reach(row) < width) >= 2
