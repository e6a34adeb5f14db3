"""Tables for a spreadsheet, in which no text may turn into a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dtlearn.data.grid import Grid
from dtlearn.engine.rules import Condition
from dtlearn.engine.tree import Tree
from dtlearn.explain.records import tree_dict
from dtlearn.explain.wording import premise_text
from dtlearn.i18n import _
from dtlearn.lesson.lesson import Lesson

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?!(?:[\d.]+(?:[eE][-+]?\d+)?)?$))")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads Chinese."""
    file = io.StringIO()
    csv.writer(file).writerows(
        ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Sequence[Sequence[str]], bold: Iterable[int], spare_rows: int) -> bytes:
    """Every cell is text, so that a typed 5/14 doesn't become a date."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, width, headings = book.add_worksheet(), max(map(len, rows)), set(bold)
        plain, strong = (
            book.add_format({"num_format": "@", "border": 1, "border_color": "#bbbbbb", **more})
            for more in ({}, {"bold": True, "bg_color": "#e8f0f8"})
        )
        sheet.set_column(0, 0, 40)
        sheet.set_column(1, width, 18, book.add_format({"num_format": "@"}))
        for i, row in enumerate([*rows, *[[""] * width] * spare_rows]):
            for j, cell in enumerate(row):
                (sheet.write_string if cell else sheet.write_blank)(i, j, cell, strong if i in headings else plain)
    return file.getvalue()


def with_predictions(grid: Grid, tree: Tree, output: np.ndarray) -> Iterator[list[str]]:
    yield [*("previous prediction" if name == "prediction" else name for name in grid.names), "prediction"]
    for row, value in zip(grid.rows(), tree.loss.decide(output).tolist(), strict=True):
        yield [*row, tree.schema.target.text(value)]


def candidate_rows(lesson: Lesson) -> Iterator[list[object]]:
    """Of the grown tree: a student's own program has no pruning to compare."""
    measures = ["attribute", "threshold", "gain", "split_info", "gain_ratio", "gini", "score"]
    yield ["node", "conditions", "rows", *measures, "chosen"]
    for node in tree_dict(lesson.fit.grown, lesson.fit.growth)["nodes"]:
        path = (
            premise_text([Condition(*condition) for condition in node["conditions"]])
            if node["conditions"]
            else _("Root")
        )
        for found in node["candidates"]:
            yield [
                node["id"],
                path,
                node["rows"],
                *(found[name] for name in measures),
                int(found["attribute"] == node["split"]),
            ]
