"""Text to rows of cells. Every way of parting the cells is tried on a sample, and the best table wins."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dtlearn.data import limits
from dtlearn.data.reading.header import has_names
from dtlearn.data.reading.rows import Row, is_number
from dtlearn.i18n import InputError, _, not_a_choice

SEPARATORS = (",", ";", "\t", "|", "，", "；", "&", " ")
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 200_000
COMMENT = re.compile(r"\s*(?:#[^\d,;\t|]|//|%\s|\|[^|]*$)")
LEFT_OVER = re.compile(r"""[,;\t|，；]|  |^(["']).*\1$""")  # in a cell, the sign of a wrong separator or quote
SPACES = ("[\t\u3000\xa0]", "  "), (r"(?m)^ +|(?<! ) ++$", "")


class Dialect(NamedTuple):
    separator: str  # as the user chooses it
    delimiter: str  # what parts the cells after the rewrites
    rewrites: tuple[tuple[str, str], ...] = ()
    sign: str = ""  # a pattern without which there is no point in trying it; by default the delimiter
    trust: float = 1
    quote: str = '"'

    def rewrite(self, text: str) -> str:
        for pattern, replacement in self.rewrites:
            text = re.sub(pattern, replacement, text)
        return text

    def parse(self, text: str, strict: bool = False) -> Iterator[Row]:
        # Read leniently, an apostrophe that opens a cell ('90s) would swallow what follows.
        strict = strict or self.quote == "'"
        lines = io.StringIO(text)
        return csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True, strict=strict)


# The earlier wins a tie: values hold commas more often than tabs, and spaces most often.
DIALECTS = (
    *(Dialect(mark, mark) for mark in "\t;,|，；"),
    # A Chinese keyboard leaves both kinds of comma. A program that writes quotes does not.
    *(Dialect(mark, ",", (("，", ","),), r'\A(?=[^"]*\Z)[^，]*，') for mark in ",，"),
    Dialect("\t", "\t", (("\t\t+", "\t"),), "\t\t", 0.99),  # tabs that line the columns up
    Dialect("&", "&", trust=0.95),  # LaTeX without the ends of its rows
    Dialect(" ", " ", SPACES, r"[^\S\n]", 0.9),
    Dialect(" ", "\t", (*SPACES, ("  +", "\t")), r"[^\S\n]", 0.9),  # only wide gaps count: "very good   yes"
)


def split_rows(text: str, separator: str | None = None, expected: Sequence[str] = ()) -> tuple[list[Row], str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the separator
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    if separator and separator not in SEPARATORS:
        raise not_a_choice(separator, "separator", map(repr, SEPARATORS))
    dialect = _choose_dialect(text, separator, expected)
    text = dialect.rewrite(text)
    rows: list[Row] = []
    try:
        rows.extend(islice(dialect.parse(text), limits.MAX_ROWS + 100))
    except csv.Error:
        torn: int | None = len(rows)
    else:
        limits.check_shape(len(rows) - 99, 0)
        torn = _find_torn_row(text, rows, dialect)
    if torn is not None:
        raise InputError(
            _("Row {row} can't be read: a quotation mark is never closed, or a cell is far too long.", row=torn + 1)
        )
    return rows, dialect.separator


def _choose_dialect(text: str, separator: str | None, expected: Sequence[str]) -> Dialect:
    lines = [line for line in text.lstrip("\n")[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    if not lines:
        raise InputError(_("The file is empty."))
    plain = (line for line in lines if not COMMENT.match(line))
    sample = "\n".join(list(islice(plain, SAMPLE_LINES)) or lines[:SAMPLE_LINES])
    dialects = [dialect for dialect in DIALECTS if not separator or dialect.separator == separator]
    # The first stays in any case: with its mark absent, it reads a single column.
    dialects[1:] = [
        dialect for dialect in dialects[1:] if re.search(dialect.sign or re.escape(dialect.delimiter), sample)
    ]
    if "'" in sample:
        dialects += [dialect._replace(quote="'", trust=0.98 * dialect.trust) for dialect in dialects]
    return max(dialects, key=lambda dialect: _score(dialect, sample, expected))


def _score(dialect: Dialect, sample: str, expected: Sequence[str]) -> tuple[bool, float]:
    """Whether the `expected` names appear, and then how much the rows look like a table."""
    rows: list[Row] = []
    try:
        rows.extend([cell.strip() for cell in row] for row in dialect.parse(dialect.rewrite(sample)) if any(row))
    except csv.Error:
        if dialect.quote == "'":
            return False, 0
    named = next((row for row in rows[:30] if expected and has_names(row, expected)), None)
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    if not named and not widths:
        return False, 0
    width = len(named) if named else max(widths, key=lambda width: (widths[width], width))
    table = [row for row in rows if len(row) == width]
    above = rows.index(table[0])
    agreement = len(table) / (len(rows) - 0.75 * above)  # titles are common, so they count for little
    untidy = sum(any(_is_untidy(cell, dialect) for cell in row[:30]) for row in table) / len(table)
    # Data straight under a "title": that line was the header, and this dialect fails to part it.
    beheaded = above and any(
        cell and (is_number(cell) or cell in below) for cell, *below in islice(zip(*table, strict=True), 30)
    )
    return bool(named), dialect.trust * agreement * (1 - 0.2 * untidy) * (0.7 if beheaded else 1)


def _is_untidy(cell: str, dialect: Dialect) -> bool:
    return bool(LEFT_OVER.search(cell)) and dialect.delimiter not in cell and not is_number(cell)


def _find_torn_row(text: str, rows: list[Row], dialect: Dialect) -> int | None:
    """A cell may span lines, unless those lines are rows that a stray quotation mark swallowed."""
    if dialect.quote not in text or text.count("\n") < len(rows):
        return None
    lines, start, is_sound = text.split("\n"), 0, _is_well_quoted(text, dialect)
    for index, row in enumerate(rows):
        own = lines[start : start + 1 + "".join(row).count("\n")]
        start += len(own)
        if len(own) > 1 and (
            _are_rows(own, row, dialect) or not (is_sound or _is_well_quoted("\n".join(own), dialect))
        ):
            return index
    return None


def _is_well_quoted(text: str, dialect: Dialect) -> bool:
    try:
        deque(dialect.parse(text if dialect.delimiter == " " else re.sub('" +', '"', text), strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _are_rows(lines: list[str], row: Row, dialect: Dialect) -> bool:
    """Two ditto marks, or two stray quotes some rows apart, make a cell that is well quoted."""
    edges = (dialect.delimiter, "\n")
    if any(
        cell.startswith(edges) and cell.endswith(edges) and dialect.delimiter in cell for cell in row if "\n" in cell
    ):
        return True
    return len(lines) > 2 and len(row) > 2 and all(line.count(dialect.delimiter) == len(row) - 1 for line in lines)
