"""Marking one answer sheet. The tree follows the student's own choices, so one wrong split costs one mark."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from dtlearn.engine.grow import Path, grow
from dtlearn.engine.growth import Growth
from dtlearn.engine.partition import Choice, check_choice
from dtlearn.engine.splits import Split
from dtlearn.engine.working import Inspector, NodeWorking
from dtlearn.explain.wording import place_text
from dtlearn.homework.node_names import exact_node, likely_node, mentioned, misspelt, read_choice, steps_of
from dtlearn.homework.sheets import Sheet, name_node, sheet_questions
from dtlearn.i18n import InputError, _
from dtlearn.learning.learn import prune
from dtlearn.practice.arithmetic import parse
from dtlearn.practice.marking import mark
from dtlearn.practice.slips import other_cut
from dtlearn.pruning.pruner import Fit

Line = list[str]  # the node's name, its impurity, each attribute's score, and the attribute chosen


@dataclass
class Marks:
    earned: int = 0
    possible: int = 0
    remarks: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)  # the names of lines that need a person

    def add(self, right: bool, remark: str) -> None:
        self.earned, self.possible = self.earned + right, self.possible + 1
        self.remarks += [remark] if remark and not right else []


class Placing:
    """Finds the node of each line, growing the tree again whenever a line makes another split than the key's."""

    def __init__(self, sheet: Sheet, fit: Fit, marks: Marks) -> None:
        self.growth, self.marks, width = fit.growth, marks, len(fit.growth.source.attributes) + 3
        self.choices: dict[Path, Choice] = {}
        self.answered: dict[Path, Line] = {}
        lines = ((line + [""] * width)[:width] for line in sheet.lines)
        self.waiting = sorted(lines, key=lambda line: len(steps_of(fit.grown, line[0])))
        while found := self._next_line():
            self._place(*found)

    def _next_line(self) -> tuple[Line, int] | None:
        """A name in full comes first, then one that can mean only one node, then a misspelt last one."""
        tree, answered = self.growth.tree, self.answered
        free = [node for node in tree.preorder if tree.path(node) not in answered]
        tests = [node for node in free if not tree.is_leaf(node)]
        exact = [(line, exact_node(tree, steps_of(tree, line[0]))) for line in self.waiting]
        unnamed = [line for line, node in exact if node is None]
        likely = [(line, likely_node(tree, line[0], tests)) for line in unnamed]
        # A line may have to wait for its parent's, whose choice decides what nodes there are.
        ready = {node for node in free if node == tree.root or tree.path(int(tree.parent[node])) in answered}
        named = [(line, node) for line, node in (*exact, *likely) if node is not None and node in free]
        if named:
            return min(named, key=lambda pair: pair[1] not in ready)
        if len(unnamed) == len(tests) == 1 and misspelt(tree, unnamed[0][0], name := name_node(tree, tests[0])):
            self.marks.remarks.append(_("“{place}” is taken to mean “{node}”.", place=unnamed[0][0], node=name))
            return unnamed[0], tests[0]
        return None

    def _place(self, line: Line, node: int) -> None:
        tree, table = self.growth.tree, self.growth.source
        self.waiting.remove(line)
        self.answered[tree.path(node)] = line
        at, names = Inspector(self.growth)[node], mentioned(table.names, line[-1])
        if len(names) != 1 or tree.is_leaf(node) or table.index(names[0]) not in at.candidates:
            return
        choice, line[-1] = self._read_split(at, names[0], line), names[0]
        if choice != Choice(table.names[tree.split(node).attribute]):
            self.choices[tree.path(node)] = choice
            self.growth = grow(table, self.growth.recipe, self.choices)

    def _read_split(self, at: NodeWorking, name: str, line: Line) -> Choice:
        """With the student's own cut or grouping, if the line or the names of the nodes beneath it give one."""
        tree, j, depth = at.tree, at.table.index(name), len(at.tree.path(at.node))
        beneath = [steps_of(tree, other[0]) for other in self.waiting]
        branches = [steps[depth] for steps in beneath if steps[depth:] and exact_node(tree, steps[:depth]) == at.node]
        choice, working = (
            read_choice(tree, name, [*steps_of(tree, f"{line[-1]};{line[2 + j]}"), *branches]),
            at.working(j),
        )
        if choice == Choice(name) and (other := other_cut(at, working)):
            slipped = mark(sheet_questions(at)[2 + j], line[2 + j]).slip == other[0]
            choice = replace(choice, threshold=other[1].split.threshold) if slipped else choice
        with suppress(InputError):  # a cut that parts nothing is no cut
            if choice.threshold is not None or at.recipe.nominal != "multiway":
                values, left = check_choice(choice, at.table, at.rows)
                if left is not None and not _parts_alike(working.split, values, left):
                    return choice
        return Choice(name)


def _parts_alike(split: Split, values: np.ndarray, left: np.ndarray) -> bool:
    best = np.isin(values, split.groups[0]) if split.threshold is None else values <= split.threshold
    return bool((best == left).all() or (best != left).all())


def mark_sheet(sheet: Sheet, fit: Fit) -> Marks:
    marks = Marks()
    placing = Placing(sheet, fit, marks)
    marks.unplaced = [line[0] for line in placing.waiting]
    marks.remarks += [
        _("Check by hand: “{place}” is repeated, or is no node of this tree.", place=name) for name in marks.unplaced
    ]
    growth: Growth = placing.growth
    tree, table, width, inspector = growth.tree, growth.source, len(growth.source.attributes) + 3, Inspector(growth)
    for node in [node for node in tree.preorder if not tree.is_leaf(node)]:
        line, place = placing.answered.get(tree.path(node), [""] * width), place_text(tree, node)
        marks.remarks += [] if any(line) else [_remark(place, _("No answer."))]
        for column, question in sheet_questions(inspector[node]).items():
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
