"""Answer sheets. A blank one gives nothing away: the student names the nodes, one on each line."""

import re
from dataclasses import dataclass
from functools import cache

from dtlearn.criteria import CRITERIA
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.rules import conditions
from dtlearn.engine.tree import Tree
from dtlearn.engine.working import Inspector, NodeWorking
from dtlearn.explain.wording import condition_text
from dtlearn.i18n import LANGUAGES, N_, InputError, _, speaking
from dtlearn.notation.figures import figure
from dtlearn.practice.marking import Question
from dtlearn.practice.questions import attribute_questions, choice_question, impurity_question
from dtlearn.pruning.pruner import Fit

HEADER_ROW = 5
NAME, LEAVES, PRUNED = N_("Name and student number"), N_("Leaves"), N_("Leaves after pruning")
NODE, CHOSEN = N_("Node"), N_("Attribute chosen")
CODE = re.compile(r"V\d+-[0-9A-F]{4}")


def measure_names(recipe: Recipe) -> dict[str, str]:
    criterion = CRITERIA[recipe.criterion]
    return {"impurity": _((criterion.impurity or criterion).name), "score": _(criterion.name)}


def sheet_questions(at: NodeWorking) -> dict[int, Question]:
    """By the sheet's column."""
    scores = {2 + j: attribute_questions(at, j)[-1] for j in at.candidates}
    return {1: impurity_question(at), **scores, 2 + len(at.table.attributes): choice_question(at)}


def sheet_rows(code: str, fit: Fit, filled: bool) -> list[list[str]]:
    tree, names = fit.grown, measure_names(fit.recipe)
    rows = [
        [_("Variant (leave as it is)"), code],
        [_(NAME), ""],
        [_(LEAVES), str(len(tree.leaves)) * filled],
        [_(PRUNED), str(len(fit.tree.leaves)) * filled] if fit.recipe.prune != "none" else [],
        [],
        [
            _(NODE),
            names["impurity"],
            *(f"{names['score']}: {name}" for name in tree.schema.names),
            _(CHOSEN),
        ],
    ]
    inspector, width = Inspector(fit.growth), len(rows[-1])
    for node in [node for node in tree.preorder if not tree.is_leaf(node)] if filled else [tree.root]:
        line = [name_node(tree, node), *[""] * (width - 1)]
        for column, question in sheet_questions(inspector[node]).items() if filled else ():
            line[column] = question.right[0] if question.equation is None else figure(question.equation.value or 0)
        rows.append(line)
    return rows


@dataclass(frozen=True)
class Sheet:
    code: str
    name: str
    leaves: tuple[str, str]
    lines: list[list[str]]


def name_node(tree: Tree, node: int) -> str:
    return ", ".join(map(condition_text, conditions(tree, node))) or _("Root")


def read_sheet(rows: list[list[str]]) -> Sheet:
    """By the labels, in any language, so that rows and columns can be added around them."""
    rows = [[cell.strip() for cell in row] for row in rows[:300]]
    code = next((found[0] for row in rows for cell in row if (found := CODE.search(cell.upper()))), None)
    header = next((i for i, row in enumerate(rows) if sum(map(_is_score, row)) > 2), None)
    if code is None or header is None:
        raise InputError(_("This is not an answer sheet: its variant code or its header is missing."))
    scores = [j for j, cell in enumerate(rows[header]) if _is_score(cell)]
    titled = [j for j, cell in enumerate(rows[header]) if cell]
    before, after = [j for j in titled if j < scores[0]], [j for j in titled if j > scores[-1]]
    wanted = [*_columns(rows[header], before, NODE), *before[-1:], *scores, *_columns(rows[header], after, CHOSEN)]
    lines = [[(row + [""] * len(rows[header]))[j] for j in wanted] for row in rows[header + 1 :]]
    leaves = (_after_label(rows, LEAVES) or [""])[0], (_after_label(rows, PRUNED) or [""])[0]
    return Sheet(code, " ".join(_after_label(rows, NAME)), leaves, [line for line in lines if any(line[1:])])


@cache
def _translations(label: str) -> list[str]:
    found = []
    for code in LANGUAGES:
        with speaking(code):
            found.append(_(label))
    return found


def _is_score(cell: str) -> bool:
    return (
        cell.partition(":")[0] in {title for criterion in CRITERIA.values() for title in _translations(criterion.name)}
        and ":" in cell
    )


def _columns(header: list[str], among: list[int], label: str) -> list[int]:
    """The one with this title, or else the first."""
    return ([j for j in among if header[j] in _translations(label)] or among)[:1]


def _after_label(rows: list[list[str]], label: str) -> list[str]:
    """What is written in the row of a label: after it in its own cell, and in the cells to its right."""
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, _translations(label)))})(?:\\s*[:：]\\s*(.*))?")
    for row in rows:
        for j, cell in enumerate(row):
            if found := pattern.fullmatch(cell):
                return list(filter(None, [found[1], *row[j + 1 :]]))
    return []
