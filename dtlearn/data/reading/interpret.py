"""Grid -> Table. Types, unknowns and the order of values are decided here, once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from dtlearn.data import limits
from dtlearn.data.bins import Binning, bin_codes, binned_column
from dtlearn.data.grid import Cells, Grid, as_cells
from dtlearn.data.reading import categories, numbers
from dtlearn.data.table import UNSEEN, Column, Table, no_such_column
from dtlearn.i18n import InputError, Note, _

MOST_CODES = 5
MOST_NUMBERED_CLASSES = 20


class NotANumber(InputError):
    def __init__(self, text: str, message: str) -> None:
        super().__init__(message)
        self.text = text

    def __reduce__(self) -> tuple[object, ...]:
        return NotANumber, (self.text, str(self))


@dataclass(frozen=True)
class Typing:
    """The user's corrections to our guesses."""

    target: str | None = None
    types: dict[str, Literal["nominal", "numeric"]] = field(default_factory=dict)
    task: Literal["classification", "regression"] | None = None
    unknown_markers: tuple[str, ...] = ()  # besides blank and ?
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None
    keep_case: bool = False
    target_bins: Binning | None = None
    class_list: tuple[str, ...] = ()  # classes to list first, so that each keeps its colour; ties don't go by it


def make_table(grid: Grid, typing: Typing) -> Table:
    if len(grid.names) < 2:
        raise InputError(_("Only one column was found. A table needs an attribute and a target: check the separator."))
    if not len(grid):
        raise InputError(_("The table has a header but no rows."))
    target_name = grid.names[-1] if typing.target is None else typing.target
    for name in (target_name, *typing.types, *typing.include, *typing.exclude):
        if name not in grid.names:
            raise no_such_column(name, grid.names)
    reader = ColumnReader(grid, typing)
    target, y = _read_target(reader, target_name)
    columns = {name: reader.read(name) for name in grid.names if name != target_name and name not in typing.exclude}
    notes: list[Note] = []
    for name, (column, data) in list(columns.items()):
        if name not in typing.include and name not in typing.types and grid.declared.get(name) is None:
            reason = categories.reason_to_leave_out(name, data, column.values) if len(columns) > 1 else None
            doubt = categories.doubt_about(name, data, column.values) if column.values or len(columns) > 1 else None
            notes += filter(None, [reason or doubt])
            if reason:
                del columns[name]
    if gaps := categories.likely_gaps([*(column for column, _data in columns.values()), target]):
        notes.insert(
            0,
            Note(
                "“{text}” is read as a value in: {names}. If it means unknown, mark it so.",
                text=next(iter(gaps.values())),
                names=", ".join(list(gaps)[:8]),
            ),
        )
    notes += [*grid.notes, *reader.notes]
    if not columns:
        raise InputError(_("Every attribute is left out. Keep at least one."))
    if len(target.labels) == 1 and typing.target is None:
        notes.append(Note("The last column, “{name}”, has one value only. Is it really the target?", name=target_name))
    known = ~np.isnan(y)
    if not known.all():
        notes.append(
            Note("Rows left out because “{name}” is unknown: {count}.", name=target_name, count=(~known).sum())
        )
    table = Table(
        tuple(column for column, _data in columns.values()),
        target,
        np.stack([data for _column, data in columns.values()]),
        y if target.numeric else np.nan_to_num(y).astype(np.intp),
        np.arange(len(grid)) + 1,
        left_out=tuple(name for name in grid.names if name != target_name and name not in columns),
        notes=tuple(notes),
    )
    return table if known.all() else replace(table.take(np.flatnonzero(known)), unlabelled=table.matrix[:, ~known])


def _read_target(reader: "ColumnReader", name: str) -> tuple[Column, np.ndarray]:
    typing = reader.typing
    kinds = {"classification": "nominal", "regression": "numeric", None: typing.types.get(name)}
    asked = "numeric" if typing.target_bins else kinds[typing.task]
    column, y = reader.read(name, asked)
    known = y[~np.isnan(y)]
    if not len(known):
        raise InputError(_("The target “{name}” is unknown in every row.", name=name))
    if typing.target_bins:
        cuts = typing.target_bins.learn(y)
        return binned_column(name, cuts), bin_codes(y, cuts)
    if column.numeric and not asked and name not in reader.grid.declared and _are_class_numbers(known):
        column, y = reader.read(name, "nominal", y)
    if column.numeric and (huge := np.abs(y) > 1e150).any():
        raise InputError(
            _(
                "Row {row}: the target “{name}” is infinite or too large to square.",
                row=reader.grid.lines[huge.argmax()],
                name=name,
            )
        )
    if len(column.labels) > limits.MAX_CLASSES:
        raise InputError(
            _(
                "The target “{name}” has {count:,} different values, and the limit is {limit} classes. "
                "Choose another target.",
                name=name,
                count=len(column.labels),
                limit=limits.MAX_CLASSES,
            )
        )
    if typing.class_list and column.values and not column.declared:
        listed = sorted(column.values, key=lambda label: (*typing.class_list, label).index(label))
        codes = np.array([*map(listed.index, column.values), np.nan])
        column, y = replace(column, values=tuple(listed)), codes[np.nan_to_num(y, nan=-1).astype(int)]
    return column, y


def _are_class_numbers(known: np.ndarray) -> bool:
    if (known != np.round(known)).any():
        return False
    distinct = len(np.unique(known))
    return distinct <= MOST_CODES or distinct <= min(MOST_NUMBERED_CLASSES, len(known) / 2)


def _few_whole_numbers(data: np.ndarray) -> tuple[float, ...]:
    for sample in (data[:100], data):  # the first hundred rows settle it for most columns
        distinct = np.unique(sample[~np.isnan(sample)])
        if len(distinct) > MOST_CODES or (distinct != np.round(distinct)).any() or np.isinf(distinct).any():
            return ()
    return tuple(distinct.tolist())


class ColumnReader:
    """Reads one column at a time, with what the others reveal about how this file writes numbers."""

    def __init__(self, grid: Grid, typing: Typing) -> None:
        self.grid, self.typing = grid, typing
        self.unknown: Collection[str] = numbers.UNKNOWN | set(typing.unknown_markers)
        self.notes: list[Note] = []
        self.evidence = {
            name: numbers.decimal_evidence(column.texts[:100])
            for name, column in zip(grid.names, grid.columns, strict=True)
            if isinstance(column, Cells)
        }

    def read(self, name: str, kind: str | None = None, instead: np.ndarray | None = None) -> tuple[Column, np.ndarray]:
        cells = self.grid.columns[self.grid.names.index(name)] if instead is None else instead
        declared = self.grid.declared.get(name)
        kind = kind or self.typing.types.get(name)
        if kind is None and name in self.grid.declared:
            kind = "numeric" if declared is None else "nominal"
        if kind != "nominal" and (found := self.numbers(name, insist=kind == "numeric")) is not None:
            data, decimal = found
            return Column(name, codes=() if kind else _few_whole_numbers(data), decimal=decimal), data
        cells = as_cells(cells)
        if declared is not None:
            values = tuple(value for value in declared if value not in self.unknown)
            values += tuple(dict.fromkeys(t for t in cells.texts if t not in values and t not in self.unknown))
            index = {value: code for code, value in enumerate(values)}
            return Column(name, values, True), np.array([index.get(t, np.nan) for t in cells.texts], float)[cells.codes]
        values, data, notes = categories.encode(name, cells, self.unknown, self.typing.keep_case)
        self.notes += notes
        return Column(name, values), data

    def numbers(self, name: str, insist: bool, usual_decimal: str | None = None) -> tuple[np.ndarray, str] | None:
        """The column as numbers, with its decimal mark, or None if it is a column of words."""
        cells = self.grid.columns[self.grid.names.index(name)]
        if not isinstance(cells, Cells):
            if self.typing.unknown_markers:
                markers = numbers.parse_all(self.typing.unknown_markers, ".")[0]
                cells = np.where(np.isin(cells, markers), np.nan, cells)
            return cells, "."
        texts = cells.texts
        if self.typing.unknown_markers:
            texts = ["" if text in self.unknown else text for text in texts]
        if not insist and (numbers.are_codes(texts) or not any(char.isdigit() for char in "".join(texts[:100]))):
            return None
        decimal = self._decimal(name, texts, usual_decimal)
        parsed, is_word = numbers.parse_all(texts, decimal)
        data = parsed[cells.codes]
        if not is_word.any():
            return data, decimal
        strays, count = is_word[cells.codes], (~np.isnan(data)).sum()
        mostly_numbers = count >= 2 * strays.sum() and (is_word.sum() <= 3 or strays.sum() <= 0.05 * count)
        # 2, 3, 4, "5more" is a scale of categories; a word that occurs once among numbers is a slip.
        if insist or (mostly_numbers and (strays.sum() == 1 or not _few_whole_numbers(data))):
            first = strays.argmax()
            raise NotANumber(
                texts[cells.codes[first]],
                _(
                    "Row {row}, column “{name}”: “{text}” is not a number. "
                    "Correct it, mark it as unknown, or make the column nominal.",
                    row=self.grid.lines[first],
                    name=name,
                    text=texts[cells.codes[first]][:60],
                ),
            )
        return None

    def _decimal(self, name: str, texts: Sequence[str], usual: str | None) -> str:
        if self.typing.decimal:
            return self.typing.decimal
        with_comma = [text for text in texts if "," in text]
        proven = self.evidence[name] or numbers.decimal_evidence(with_comma[:1000])
        for marks in (proven, set().union(*self.evidence.values())):
            if len(marks) == 1:
                return next(iter(marks))
        if usual or proven or self.grid.reading.separator == ",":
            return usual or "."
        # Where semicolons part the cells, a dot is as likely to mark thousands as a comma is to mark decimals.
        doubtful = with_comma or [text for text in texts if "." in text and self.grid.reading.separator == ";"]
        if doubtful and not any(numbers.parse_all(texts, mark)[1].any() for mark in numbers.STYLES):
            cells = as_cells(self.grid.columns[self.grid.names.index(name)]).tolist()
            raise InputError(
                _(
                    "Row {row}, column “{name}”: the mark in “{text}” could be for decimals or thousands. "
                    "Choose the decimal mark.",
                    row=self.grid.lines[cells.index(doubtful[0])],
                    name=name,
                    text=doubtful[0],
                )
            )
        return "."


def as_categories(column: Column, data: np.ndarray) -> tuple[Column, np.ndarray]:
    """A column of a few whole numbers, read as categories."""
    codes = np.array(column.codes)
    found = np.searchsorted(codes, data).clip(max=len(codes) - 1)
    nominal = replace(column, values=tuple(column.text(code) for code in column.codes), declared=True)
    return nominal, np.where(np.isnan(data), np.nan, np.where(codes[found] == data, found, UNSEEN))
