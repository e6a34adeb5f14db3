"""A lesson as one document, made of the same blocks as the screen."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from dtlearn.data.grid import Grid
from dtlearn.explain.diagram import draw, top
from dtlearn.explain.evaluation.results import evaluation_blocks
from dtlearn.explain.settings import settings_blocks, which_tree
from dtlearn.explain.wording import data_table, more_note, rules_table, shape_text, size_text, source_text
from dtlearn.i18n import N_, InputError, _, not_a_choice, sentences
from dtlearn.learning.evaluate import Plan
from dtlearn.lesson.excerpts import bounded_growing, pruning_steps
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import Block, Heading, Story, Text

PARTS = {
    "data": N_("Data"),
    "growing": N_("Growing"),
    "pruning": N_("Pruning"),
    "evaluation": N_("Evaluation"),
    "rules": N_("Rules"),
}


@dataclass(frozen=True)
class Contents:
    parts: Collection[str] = tuple(PARTS)
    depth: int | None = None
    plan: Plan = field(default_factory=Plan)
    test: Grid | None = None
    positive: str | None = None

    def __post_init__(self) -> None:
        for part in set(self.parts) - set(PARTS):
            raise not_a_choice(part, "parts", PARTS)


def _steps(story: Story, indexes: Collection[int], level: int = 3) -> Iterator[Block]:
    place = None
    for index in indexes:
        step = story.step(index)
        if step.place != place:
            yield Heading(place := step.place, level)
        yield Heading(step.title, level + 1)
        yield from step.blocks


def full_working(lesson: Lesson, depth: int | None) -> Iterator[Block]:
    """For the terminal, where there's no limit on length."""
    growing = lesson.growing(depth)
    yield from _steps(growing, range(len(growing) - 1), 2)
    pruning, indexes = pruning_steps(growing)
    if indexes:
        yield Heading(_("Pruning"), 2)
        yield from _steps(pruning, indexes, 2)
    yield Heading(_("The tree and its rules"), 2)
    yield Text(size_text(lesson.fit.tree))
    yield from rules_table(lesson.fit.tree, None)


def title(lesson: Lesson) -> str:
    return _("Decision tree: {name}", name=lesson.data.title)


def report(lesson: Lesson, contents: Contents) -> Iterator[Block]:
    for section in (opening, working, closing):
        yield from section(lesson, contents)


def opening(lesson: Lesson, contents: Contents) -> Iterator[Block]:
    data = lesson.data
    if "data" in contents.parts:
        yield Heading(_("Data"))
        yield Text(shape_text(data.table))
        yield from (Text(str(note), "note") for note in lesson.notes)
        if data.dataset:
            yield Text(source_text(data.dataset), "note")
        yield from data_table(data.table, np.arange(len(data.table)), most=60)
    yield Heading(_("Settings"))
    yield from settings_blocks(lesson.algorithm, lesson.recipe)


def working(lesson: Lesson, contents: Contents) -> Iterator[Block]:
    fit, parts = lesson.fit, contents.parts
    growing = bounded_growing(lesson, contents.depth) if {"growing", "pruning"} & set(parts) else None
    if growing and "growing" in parts:
        yield Heading(_("Growing"))
        yield from _steps(growing, range(len(growing) - 1))
        if hidden := len(fit.grown.nodes) - len(growing.order):
            yield Text(_("The working for {count:,} deeper nodes is left out.", count=hidden), "note")
    if growing and "pruning" in parts and (pruning := pruning_steps(growing))[1]:
        yield Heading(_("Pruning"))
        yield from _steps(*pruning)


def closing(lesson: Lesson, contents: Contents) -> Iterator[Block]:
    fit, parts = lesson.fit, contents.parts
    yield Heading(_("Decision tree"))
    yield (diagram := draw(fit.tree, top(fit.tree, contents.depth, 40)))
    yield Text(sentences(which_tree(fit), size_text(fit.tree)))
    yield from more_note(len(fit.tree.nodes) - len(diagram.boxes))
    if "rules" in parts:
        yield Heading(_("Rules"))
        yield from rules_table(fit.tree)
    if "evaluation" in parts:
        yield Heading(_("Evaluation"))
        try:
            result = lesson.evaluate(contents.plan, contents.test)
        except InputError as error:
            yield Text(str(error), "note")
        else:
            yield from (Text(str(note), "note") for note in (contents.test.notes if contents.test else ()))
            yield from evaluation_blocks(result, contents.positive)
