"""Homework as files: the handouts and their keys."""

import zlib

import numpy as np

from dtlearn.data.grid import Grid
from dtlearn.explain.settings import algorithm_name
from dtlearn.explain.wording import data_table
from dtlearn.export.report import Contents, report
from dtlearn.export.spreadsheet import csv_bytes, xlsx_bytes
from dtlearn.export.web import page
from dtlearn.homework import sheets
from dtlearn.homework.exercises import Request, exercises
from dtlearn.homework.rules import state_rules
from dtlearn.i18n import _
from dtlearn.lesson.file_format import save
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.notation.document import Block, Heading, Text
from dtlearn.support import progress


def make_key(variant: str, grid: Grid, algorithm: str, pruning: bool) -> Lesson:
    """It is named by the code that ties a returned sheet to its own table, even among homeworks from one seed."""
    check = zlib.crc32(csv_bytes([grid.names, *grid.rows()]) + repr((algorithm, pruning)).encode()) % 16**4
    return Lesson(Data(f"{variant}-{check:04X}", grid), algorithm, {"prune": "pep" if pruning else "none"})


def homework_files(request: Request) -> dict[str, bytes]:
    files = {}
    for number, grid in enumerate(exercises(request), 1):
        progress.report(number / request.count)
        table = csv_bytes([grid.names, *grid.rows()])
        lesson = make_key(f"V{number:02}", grid, request.algorithm, request.pruning)
        code = lesson.data.name
        handout, key = f"handout/variant-{number:02}", f"keys/variant-{number:02}"
        for folder, name, filled in ((handout, "answers", False), (key, "key", True)):
            rows = sheets.sheet_rows(code, lesson.fit, filled)
            files[f"{folder}/{name}.xlsx"] = xlsx_bytes(rows, [sheets.HEADER_ROW], 0 if filled else 12)
        files |= {
            f"{handout}/data.csv": table,
            f"{handout}/questions.html": page(_("Homework {code}", code=code), _questions(lesson)),
            f"{key}/solution.html": page(
                _("Key to {code}", code=code), report(lesson, Contents(("data", "growing", "pruning", "rules")))
            ),
            f"{key}/lesson.json": save(lesson),
        }
    return files


def _questions(lesson: Lesson) -> list[Block]:
    table = lesson.data.table
    tasks = [
        _(
            "Grow a decision tree for “{target}” with {algorithm}, by hand, and fill in answers.xlsx.",
            target=table.target.name,
            algorithm=algorithm_name(lesson.algorithm),
        ),
        _(
            "Use one line for each node that you split. Give its {impurity}, each attribute's {score}, "
            "and the attribute "
            "that you choose. Leave out attributes that can't part the node's rows.",
            **sheets.measure_names(lesson.recipe),
        ),
        _(
            "Name a node by the branches that lead to it, in order, such as “colour = red, size <= 4”. "
            "For a group of values, list them in braces, or write ≠ and the one that is left. "
            "Give three decimals, a fraction or an expression."
        ),
        _("Then give the number of leaves, counting empty branches."),
    ]
    if lesson.recipe.prune != "none":
        tasks.append(_("Finally, prune the tree pessimistically and count its leaves again."))
    return [
        *map(Text, tasks),
        *data_table(table, np.arange(len(table)), most=len(table)),
        Heading(_("The rules to follow")),
        *map(Text, state_rules(lesson.recipe, table)),
    ]
