"""C4.5's pair of files: x.names declares the classes and attributes, and x.data holds the bare rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from dtlearn.data.grid import Grid, Reading, unique_names
from dtlearn.data.reading.header import has_names
from dtlearn.data.reading.layout import UNNAMED, find_table
from dtlearn.data.reading.separators import split_rows
from dtlearn.i18n import Note

NAMES_SUFFIXES = (".c45-names", ".names")
DATA_SUFFIXES = (".data", ".test")


class Names(NamedTuple):
    columns: tuple[str, ...]
    declared: dict[str, tuple[str, ...] | None]
    target: str
    ignored: tuple[str, ...]


def list_names_files(data: PurePath) -> list[PurePath]:
    return [data.with_suffix(suffix) for suffix in NAMES_SUFFIXES if data.suffix.lower() in DATA_SUFFIXES]


def parse_names(text: str) -> Names | None:
    """None for prose, which is what most of UCI's .names files hold."""
    text = re.sub(r"(?<!\\)\|.*", "", text.replace("\r", "\n"))
    # An entry ends at a full stop, or at the end of a line that no comma continues.
    text = re.sub(r"([,:])\s+", r"\1 ", text)
    entries = [_split(entry, ":") for entry in re.split(r"(?<!\\)\.(?:[ \t]*$|\s(?=[^,:\n]*:))|\n", text, flags=re.M)]
    entries = [entry for entry in entries if entry]
    if len(entries) < 2 or len(entries[0]) != 1 or any(len(entry) != 2 for entry in entries[1:]):
        return None
    (classes,), *attributes = entries
    attributes = [entry for entry in attributes if not entry[1].startswith("=")]  # C5.0 computes these
    given = [name for name, _kind in attributes]
    if classes not in given:  # C5.0 names the target among the attributes instead
        attributes.append(["class", classes])
    columns = unique_names(_unescape(name) for name, _kind in attributes)[0]
    declared: dict[str, tuple[str, ...] | None] = {}
    ignored = []
    for column, (_name, kind) in zip(columns, attributes, strict=True):
        if kind in ("ignore", "label"):
            ignored.append(column)
        elif kind == "continuous":
            declared[column] = None
        elif kind not in ("date", "time", "timestamp"):
            values = [] if re.fullmatch(r"discrete( +\d+)?", kind) else _split(kind.removeprefix("[ordered]"), ",")
            declared[column] = tuple(dict.fromkeys(map(_unescape, values)))
    return Names(columns, declared, columns[given.index(classes) if classes in given else -1], tuple(ignored))


def _split(text: str, mark: str) -> list[str]:
    return [part.strip() for part in re.split(rf"(?<!\\){mark}", text) if part.strip()]


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def read_data(text: str, names: Names, reading: Reading, expected: Sequence[str]) -> Grid:
    bare = re.sub(r"(?m)\.[ \t]*$", "", re.sub(r"\|.*", "", text))  # a row may end in a full stop, or a comment
    rows, separator = split_rows(bare, reading.separator)
    first = next((number for number, row in enumerate(rows, 1) if any(row)), 1)
    header = first if has_names(rows[first - 1], names.columns) else 0
    grid = find_table(rows, replace(reading, separator=separator, header=header), expected)
    if len(grid.names) != len(names.columns):
        note = Note(
            "The .names file is not used: it declares {declared} columns, and the data has {found}.",
            declared=len(names.columns),
            found=len(grid.names),
        )
        rows, separator = split_rows(text, reading.separator, expected)
        grid = find_table(rows, replace(reading, separator=separator), expected)
        return replace(grid, notes=(note, *grid.notes))
    notes = [note for note in grid.notes if note.message != UNNAMED]
    return replace(
        grid,
        names=names.columns,
        declared=names.declared,
        target=names.target,
        ignored=names.ignored,
        notes=(Note("The columns' names and types are taken from the .names file."), *notes),
    )
