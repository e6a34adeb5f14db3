"""Answer sheets. A blank one gives nothing away: the student names the nodes, one on each line."""

import re
from dataclasses import dataclass, field

from dtlearn.criteria import CRITERIA
from dtlearn.engine.grow import Path, grow
from dtlearn.engine.growth import Growth
from dtlearn.engine.partition import Choice
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.rules import conditions
from dtlearn.engine.tree import Tree
from dtlearn.engine.working import Inspector, NodeWorking
from dtlearn.explain.wording import condition_text, place_text
from dtlearn.homework.node_names import exact_node, likely_node, mentioned, misspelt, steps_of
from dtlearn.i18n import InputError, _
from dtlearn.learning.learn import prune
from dtlearn.notation.figures import figure
from dtlearn.practice.arithmetic import parse
from dtlearn.practice.marking import Question, mark
from dtlearn.practice.questions import attribute_questions, choice_question, impurity_question
from dtlearn.pruning.pruner import Fit

HEADER_ROW = 5
CODE = re.compile(r"V\d+-[0-9A-F]{4}")


def measure_names(recipe: Recipe) -> dict[str, str]:
    criterion = CRITERIA[recipe.criterion]
    return {"impurity": _((criterion.impurity or criterion).name), "score": _(criterion.name)}


def _questions(at: NodeWorking) -> dict[int, Question]:
    """By the sheet's column."""
    scores = {2 + j: attribute_questions(at, j)[-1] for j in at.candidates}
    return {1: impurity_question(at), **scores, 2 + len(at.table.attributes): choice_question(at)}


def sheet_rows(code: str, fit: Fit, filled: bool) -> list[list[str]]:
    tree, names = fit.grown, measure_names(fit.recipe)
    rows = [
        [_("Variant (leave as it is)"), code],
        [_("Name and student number"), ""],
        [_("Leaves"), str(len(tree.leaves)) * filled],
        [_("Leaves after pruning"), str(len(fit.tree.leaves)) * filled] if fit.recipe.prune != "none" else [],
        [],
        [
            _("Node"),
            names["impurity"],
            *(f"{names['score']}: {name}" for name in tree.schema.names),
            _("Attribute chosen"),
        ],
    ]
    inspector, width = Inspector(fit.growth), len(rows[-1])
    for node in [node for node in tree.preorder if not tree.is_leaf(node)] if filled else [tree.root]:
        line = [_place(tree, node), *[""] * (width - 1)]
        for column, question in _questions(inspector[node]).items() if filled else ():
            line[column] = question.right[0] if question.equation is None else figure(question.equation.value or 0)
        rows.append(line)
    return rows


@dataclass(frozen=True)
class Sheet:
    code: str
    name: str
    leaves: tuple[str, str]
    lines: list[list[str]]


def read_sheet(rows: list[list[str]]) -> Sheet:
    """By position from the variant's code, so that it doesn't matter which language the labels are in."""
    rows = [[cell.strip() for cell in row] + ["", ""] for row in rows[:300]]
    start = next((i for i, row in enumerate(rows) if CODE.fullmatch(row[1].upper())), None)
    header = next(
        (i for i, row in enumerate(rows) if start is not None and i > start and sum(":" in cell for cell in row) > 2),
        None,
    )
    if start is None or header is None:
        raise InputError(_("This is not an answer sheet: its variant code or its header is missing."))
    name, leaves, pruned = [*(row[1] for row in rows[start + 1 : header]), "", "", ""][:3]
    return Sheet(rows[start][1].upper(), name, (leaves, pruned), [row for row in rows[header + 1 :] if any(row[1:])])


@dataclass
class Marks:
    earned: int = 0
    possible: int = 0
    remarks: list[str] = field(default_factory=list)

    def add(self, right: bool, remark: str) -> None:
        self.earned, self.possible = self.earned + right, self.possible + 1
        self.remarks += [remark] if remark and not right else []


def _placed(sheet: Sheet, fit: Fit, marks: Marks) -> tuple[Growth, dict[Path, list[str]]]:
    """The tree that the student's choices make, and their line for each of its nodes."""
    growth, tree, table = fit.growth, fit.grown, fit.growth.source
    width = len(table.attributes) + 3
    choices: dict[Path, Choice] = {}
    answered: dict[Path, list[str]] = {}
    waiting = sorted(((line + [""] * width)[:width] for line in sheet.lines), key=lambda line: len(steps_of(line[0])))

    def next_line() -> tuple[list[str], int] | None:
        """A name in full comes first, then one that can mean only one node, then a misspelt last one."""
        free = [node for node in tree.preorder if tree.path(node) not in answered]
        tests = [node for node in free if not tree.is_leaf(node)]
        exact = [(line, exact_node(tree, steps_of(line[0]))) for line in waiting]
        unnamed = [line for line, node in exact if node is None]
        likely = [(line, likely_node(tree, line[0], tests)) for line in unnamed]
        # A line may have to wait for its parent's, whose choice decides what nodes there are.
        ready = {node for node in free if node == tree.root or tree.path(int(tree.parent[node])) in answered}
        named = [(line, node) for line, node in (*exact, *likely) if node is not None and node in free]
        if named:
            return min(named, key=lambda pair: pair[1] not in ready)
        if len(unnamed) == len(tests) == 1 and misspelt(tree, unnamed[0][0], _place(tree, tests[0])):
            marks.remarks.append(
                _("“{place}” is taken to mean “{node}”.", place=unnamed[0][0], node=_place(tree, tests[0]))
            )
            return unnamed[0], tests[0]
        return None

    while found := next_line():
        line, node = found
        waiting.remove(line)
        answered[tree.path(node)] = line
        chosen = mentioned(table.names, line[-1])
        if len(chosen) == 1 and not tree.is_leaf(node) and table.index(chosen[0]) in Inspector(growth)[node].candidates:
            line[-1] = chosen[0]
            if chosen[0] != table.names[tree.split(node).attribute]:
                choices[tree.path(node)] = Choice(chosen[0])
                growth = grow(table, fit.recipe, choices)
                tree = growth.tree
    marks.remarks += [
        _("Check by hand: “{place}” is repeated, or is no node of this tree.", place=line[0]) for line in waiting
    ]
    return growth, answered


def _place(tree: Tree, node: int) -> str:
    return ", ".join(map(condition_text, conditions(tree, node))) or _("Root")


def mark_sheet(sheet: Sheet, fit: Fit) -> Marks:
    """The tree follows the student's own choices, so a wrong split costs one mark and the rest is marked from there."""
    marks = Marks()
    growth, answered = _placed(sheet, fit, marks)
    tree, table, width = growth.tree, growth.source, len(growth.source.attributes) + 3
    inspector = Inspector(growth)
    for node in [node for node in tree.preorder if not tree.is_leaf(node)]:
        line, place = answered.get(tree.path(node), [""] * width), place_text(tree, node)
        marks.remarks += [] if any(line) else [_remark(place, _("No answer."))]
        for column, question in _questions(inspector[node]).items():
            judged = mark(question, line[column])
            what = table.names[column - 2] if 2 <= column < width - 1 else question.topic
            why = judged.message if judged.slip or judged.problem else _("Wrong.")
            marks.add(judged.right, _remark(f"{place} · {what}", why) if any(line) else "")
    counts = {_("Leaves"): tree} | (
        {_("Leaves after pruning"): prune(growth, None).tree} if fit.recipe.prune != "none" else {}
    )
    for (title, counted), text in zip(counts.items(), sheet.leaves, strict=False):
        marks.add(_is_number(text, len(counted.leaves)), _remark(title, _("Wrong.") if text else _("No answer.")))
    return marks


def _remark(where: str, what: str) -> str:
    return _("{where}: {what}", where=where, what=what)


def _is_number(text: str, number: int) -> bool:
    try:
        return parse(text).value == number
    except InputError:
        return False
