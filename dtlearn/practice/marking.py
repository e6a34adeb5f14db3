"""Judging an answer, and naming the slip when a wrong method reproduces it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dtlearn.criteria import CRITERIA
from dtlearn.i18n import N_, InputError, _
from dtlearn.notation.document import Block, Equation, Text
from dtlearn.practice.arithmetic import Typed, parse

TOLERANCE = 0.002  # what rounding each intermediate result to three decimals can add up to
SLIPS = {
    "sign": N_("A minus sign was lost."),
    "unweighted": N_("This comes from a plain mean of the branches. Weight each by its share of the rows."),
    "whole_table": N_("This uses the whole table's counts. Count only the rows at this node."),
    "other_measure": N_("This is the other measure: entropy and the Gini index are mixed up."),
    "precision_recall": N_(
        "Precision and recall are swapped: precision divides by the predicted column, recall by the actual row."
    ),
} | {slip.key: slip.message for criterion in CRITERIA.values() for slip in criterion.slips}


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    topic: str
    equation: Equation | None = None  # a number is asked for, and this is its working
    options: tuple[str, ...] = ()  # or else one of these
    right: tuple[str, ...] = ()
    advice: str = ""
    slips: list[tuple[str, float | str]] = field(default_factory=list)
    tolerance: float = TOLERANCE
    share: bool = False  # may be given in per cent without the sign

    def hints(self) -> list[Block]:
        """In stages: the formula, the counts, the answer."""
        if (equation := self.equation) is None:
            return [Text(self.advice), Text(" / ".join(self.right), "result")]
        return [
            Equation(equation.name, equation.general, None, None),
            Equation(equation.name, equation.general, equation.filled, None),
            equation,
        ]


class Mark(NamedTuple):
    right: bool
    slip: str | None = None
    problem: str = ""  # why it couldn't be judged

    @property
    def message(self) -> str:
        return self.problem or (
            _("Right.") if self.right else _(SLIPS[self.slip]) if self.slip else _("Not yet. Check your counts.")
        )


def _gives(typed: Typed, value: float, tolerance: float) -> bool:
    return abs(typed.value - value) <= max(tolerance, 0.005 * (typed.decimals == 2)) + 1e-9


def mark(question: Question, answer: str) -> Mark:
    if not answer.strip():
        return Mark(False, problem=_("No answer."))
    if question.equation is None:
        right = answer in question.right
        return Mark(right, None if right else next((slip for slip, choice in question.slips if choice == answer), None))
    try:
        typed = parse(answer)
    except InputError as error:
        return Mark(False, problem=str(error))
    exact = question.equation.value
    assert exact is not None
    if _gives(typed, exact, question.tolerance) or (
        question.share and abs(typed.value - 100 * exact) <= 0.5 < exact * 100
    ):
        return Mark(True)
    near = [
        (abs(typed.value - float(value)), slip)
        for slip, value in question.slips
        if _gives(typed, float(value), question.tolerance)
    ]
    if near:
        return Mark(False, min(near, key=lambda pair: round(pair[0], 9))[1])
    # Two decimals throughout can end a whole unit out. That is right if the rounded figures really give it.
    filled = question.equation.filled
    return Mark(typed.decimals == 2 and filled is not None and _gives(typed, filled.value(digits=2), 0))
