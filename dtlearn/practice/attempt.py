"""A student's attempt at one activity on one tree: what they typed, and how they did."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dtlearn.engine.grow import Path
from dtlearn.engine.partition import Choice
from dtlearn.practice.marking import Mark, Question, mark_form

Form = Mapping[str, Question]  # the questions on show, each under a key that is its own in the attempt


@dataclass(frozen=True)
class Answer:
    typed: str = ""
    checked: str = ""  # as it was when last checked
    hints: int = 0
    first_try: bool | None = None  # None until there has been one
    slips: tuple[str, ...] = ()
    topic: str = ""


@dataclass(frozen=True)
class Attempt:
    choices: tuple[tuple[Path, Choice], ...] = ()  # in the order that they were made
    part: int = 0  # of the present node's questions
    finished: bool = False  # the algorithm has taken over
    answers: dict[str, Answer] = field(default_factory=dict)

    def answer(self, key: str) -> Answer:
        return self.answers.get(key, Answer())

    def marks(self, form: Form) -> dict[str, Mark]:
        return dict(zip(form, mark_form(list(form.values()), [self.answer(key).checked for key in form]), strict=True))


def type_answer(attempt: Attempt, key: str, text: str | None) -> Attempt:
    return replace(attempt, answers=attempt.answers | {key: replace(attempt.answer(key), typed=text or "")})


def check(attempt: Attempt, form: Form, hint: bool = False) -> Attempt:
    """Marks what is typed. A hint goes to the first question that is not right."""
    answers = {
        key: replace(attempt.answer(key), checked=attempt.answer(key).typed, topic=question.topic)
        for key, question in form.items()
    }
    for key, judged in Attempt(answers=answers).marks(form).items():
        answer = answers[key]
        if hint and not judged.right:
            answer, hint = replace(answer, hints=answer.hints + 1), False
        shown = answer.hints >= len(form[key].hints())  # the last hint is the answer
        if answer.first_try is None and (shown or not judged.problem):
            answer = replace(answer, first_try=judged.right and not shown)
        new_slip = judged.slip and judged.slip not in answer.slips
        answers[key] = replace(answer, slips=(*answer.slips, str(judged.slip))) if new_slip else answer
    return replace(attempt, answers=attempt.answers | answers)


def go_on(attempt: Attempt, form: Form, decision: tuple[Path, Choice] | None) -> Attempt:
    """To the node's next part, or with a decision to the next node. A question that is skipped is one to revise."""
    answers = {
        key: replace(attempt.answer(key), first_try=bool(attempt.answer(key).first_try), topic=question.topic)
        for key, question in form.items()
    }
    attempt = replace(attempt, answers=attempt.answers | answers, part=attempt.part + 1)
    return decide(attempt, *decision) if decision else attempt


def decide(attempt: Attempt, path: Path, choice: Choice) -> Attempt:
    return replace(attempt, choices=tuple((dict(attempt.choices) | {path: choice}).items()), part=0)


def go_back(attempt: Attempt) -> Attempt:
    if attempt.finished:
        return replace(attempt, finished=False)
    return replace(attempt, part=attempt.part - 1) if attempt.part else replace(attempt, choices=attempt.choices[:-1])


def let_algorithm_finish(attempt: Attempt) -> Attempt:
    return replace(attempt, finished=True)


def start_again(attempt: Attempt) -> Attempt:
    return Attempt()
