"""Homework as files: the handouts and their keys."""

import zlib

import numpy as np

from dtlearn.explain.settings import algorithm_name, settings_blocks
from dtlearn.explain.wording import data_table
from dtlearn.export.report import Contents, report
from dtlearn.export.spreadsheet import csv_bytes, xlsx_bytes
from dtlearn.export.web import page
from dtlearn.homework import sheets
from dtlearn.homework.exercises import Request, exercises
from dtlearn.i18n import _
from dtlearn.lesson.file_format import save
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.notation.document import Block, Text
from dtlearn.support import progress


def homework_files(request: Request) -> dict[str, bytes]:
    files = {}
    for number, grid in enumerate(exercises(request), 1):
        progress.report(number / request.count)
        table = csv_bytes([grid.names, *grid.rows()])
        # The code ties a returned sheet to its own table, even among homeworks made from the same seed.
        code = f"V{number:02}-{zlib.crc32(table + repr((request.algorithm, request.pruning)).encode()) % 16**4:04X}"
        lesson = Lesson(Data(code, grid), request.algorithm, {"prune": "pep" if request.pruning else "none"})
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
            "For a group of values, one of them is enough. Give three decimals, a fraction or an expression."
        ),
        _("Then give the number of leaves, counting empty branches."),
    ]
    if any(column.numeric for column in table.attributes) or lesson.recipe.nominal != "multiway":
        tasks.append(_("Score each attribute by its best cut or grouping."))
    if lesson.recipe.prune != "none":
        tasks.append(_("Finally, prune the tree pessimistically and count its leaves again."))
    return [
        *map(Text, tasks),
        *data_table(table, np.arange(len(table)), most=len(table)),
        *settings_blocks(lesson.algorithm, lesson.recipe),
    ]
