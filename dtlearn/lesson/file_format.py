"""The lesson file. docs/data.md describes its format."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from dtlearn.data import limits
from dtlearn.data.catalogue import bundled_grid, catalogue
from dtlearn.data.grid import Grid, Reading, from_rows
from dtlearn.engine.partition import Choice
from dtlearn.i18n import InputError, _
from dtlearn.learning.compare import differing_settings
from dtlearn.learning.presets import PRESETS
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.support.options import validate_options

FORMAT, VERSION = "dtlearn lesson", 1


@dataclass(frozen=True)
class _SavedGrid:
    columns: list[str]
    rows: list[list[str]]
    declared: dict[str, tuple[str, ...] | None] = field(default_factory=dict)
    separator: str | None = None

    def grid(self) -> Grid:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("rows")
        limits.check_shape(len(self.rows), len(self.columns))
        return from_rows(self.columns, self.rows, declared=self.declared, reading=Reading(separator=self.separator))


@dataclass(frozen=True)
class _Saved:
    format: str = FORMAT
    version: int = VERSION
    name: str = ""
    table: _SavedGrid | None = None
    typing: dict[str, Any] = field(default_factory=dict)
    algorithm: str = "id3"
    settings: dict[str, Any] = field(default_factory=dict)
    validation: _SavedGrid | None = None
    choices: list[tuple[tuple[int, ...], Choice]] = field(default_factory=list)
    step: int = 0


def _saved_grid(grid: Grid | None) -> _SavedGrid | None:
    return (
        None if grid is None else _SavedGrid(list(grid.names), grid.rows(), dict(grid.declared), grid.reading.separator)
    )


def save(lesson: Lesson) -> bytes:
    recipe, data = lesson.recipe, lesson.data
    settings = {
        name: getattr(recipe, name)
        for name in {*differing_settings(recipe, PRESETS[lesson.algorithm]), *lesson.settings}
    }
    saved = _Saved(
        FORMAT,
        VERSION,
        data.name,
        _saved_grid(data.grid),
        asdict(data.typing),
        lesson.algorithm,
        dict(sorted(settings.items())),
        _saved_grid(lesson.validation_grid),
        list(lesson.choices.items()),
        lesson.step,
    )
    content = json.dumps(saved, default=vars, ensure_ascii=False, separators=(",", ":")).encode()
    limits.check_bytes(len(content))  # a lesson that we couldn't open again is no use
    return content


def load(content: bytes) -> Lesson:
    limits.check_bytes(len(content))
    damaged = InputError(_("This is not a dtlearn lesson, or it is damaged."))
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        raise damaged from None
    if not isinstance(fields, Mapping) or fields.get("format") != FORMAT or not isinstance(fields.get("version"), int):
        raise damaged
    if fields["version"] > VERSION:
        raise InputError(
            _(
                "This lesson is of version {version}, from a newer dtlearn. Update dtlearn to open it.",
                version=fields["version"],
            )
        )
    try:
        saved = validate_options(_Saved(), fields)
        if saved.table is None or saved.step < 0:
            raise ValueError("table")
        data = Data(saved.name, saved.table.grid()).retyped(saved.typing)
        validation = saved.validation.grid() if saved.validation else None
    except ValueError as error:
        raise InputError(f"{damaged} ({error})") from None
    if saved.name in catalogue() and _saved_grid(bundled_grid(saved.name)) == saved.table:
        data = Data.bundled(saved.name).retyped(saved.typing)
    return Lesson(data, saved.algorithm, saved.settings, validation, dict(saved.choices), saved.step)
