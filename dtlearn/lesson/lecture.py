"""The ready-made lecture. Each topic is a title slide and excerpts from the stories that the pages tell."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dtlearn.data.catalogue import bundled_grid, catalogue, glossary
from dtlearn.data.grid import from_rows
from dtlearn.explain.chapters import Chain, Chapter, Excerpt, Slide, whole
from dtlearn.explain.evaluation.story import CrossValidation
from dtlearn.explain.growing.story import Growing, Kind
from dtlearn.explain.pruning.story import Pruning
from dtlearn.explain.settings import ALGORITHMS
from dtlearn.explain.wording import data_table
from dtlearn.i18n import N_, _, language
from dtlearn.learning.evaluate import Plan
from dtlearn.learning.experiments import with_row_numbers
from dtlearn.learning.learn import learn
from dtlearn.lesson.excerpts import bounded_growing, lesson_chapters
from dtlearn.lesson.lesson import Data, Lesson
from dtlearn.notation.document import Step, Text

OWN = "own"  # the topic that is whatever table and settings the other pages have


class Topic(NamedTuple):
    title: str
    tell: Callable[[str], list[Excerpt]]  # given the title


def _slide(title: str, lesson: Lesson, *points: str, rows: bool = True) -> Excerpt:
    def make() -> Step:
        table = lesson.data.table
        shown = data_table(table, np.arange(len(table)), most=17) if rows else []
        return Step(_(title), lesson.data.title, [Text(_(point)) for point in points], rows=shown)

    return whole(Slide(make))


def _lesson(name: str, algorithm: str, **settings: Any) -> Lesson:
    """In the audience's language, as the back row can't read a glossary."""
    words, book, grid = glossary(language.get()), catalogue()[name], bundled_grid(name)

    def translated(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: translated(item) for key, item in value.items()}
        return [translated(item) for item in value] if isinstance(value, list | tuple) else words.get(value, value)

    if grid.names[-1] in words:
        grid = from_rows(translated(grid.names), translated(grid.rows()))
        book = replace(book, **translated({part: getattr(book, part) for part in ("holdout", "misprints")}))
    return Lesson(Data(name, grid, dataset=book), algorithm, settings)


def _at_root(story: Growing, *stages: tuple[Kind, int | None]) -> list[int]:
    return [story.find(story.tree.root, *stage) for stage in stages]


def _gain(title: str) -> list[Excerpt]:
    lesson = _lesson("insurance", "id3")
    points = (
        N_("A decision tree predicts a row's class by asking about one attribute after another."),
        N_("Which question comes first? ID3 takes the one that leaves the least uncertainty about the class."),
    )
    return [_slide(title, lesson, *points), whole(lesson.growing())]


def _trap(title: str) -> list[Excerpt]:
    lesson = _lesson("lihang_loan", "id3")
    numbered = with_row_numbers(lesson.data.table, "ID")
    by_gain, by_ratio = (
        Growing(learn(numbered, lesson.with_algorithm(name).recipe), depth=depth)
        for name, depth in (("id3", None), ("c45-ratio", 0))
    )
    try_id, choose, split = (Kind.SCORE, 0), (Kind.CHOOSE, None), (Kind.PARTITION, None)
    points = (
        N_("Add a column, ID, that only numbers the rows. It can predict nothing about a new row."),
        N_("What will information gain make of it?"),
    )
    remedy = (
        N_("ID wins because each of its branches has one row, and so is pure. Gain favours attributes of many values."),
        N_("C4.5 divides the gain by the split information, which grows with the number of branches."),
    )
    return [
        _slide(title, lesson, *points),
        Excerpt(by_gain, [*_at_root(by_gain, try_id, choose), len(by_gain) - 1]),
        _slide(N_("Gain ratio"), lesson, *remedy, rows=False),
        Excerpt(by_ratio, _at_root(by_ratio, try_id, choose, split)),
    ]


def _thresholds(title: str) -> list[Excerpt]:
    lesson = _lesson("continuous_a", "c45")
    points = (
        N_("A numeric attribute has too many values for a branch each."),
        N_("So we cut it in two at a threshold, and try every cut to find the best."),
        N_("C4.5 takes the cut with the largest gain. Some slides go by the ratio: that is “C4.5, plain ratio”."),
    )
    story = Growing(lesson.fit, depth=0)  # with one attribute there is nothing to choose
    steps = _at_root(story, (Kind.MEASURE, None), (Kind.CUT, 0), (Kind.SCORE, 0), (Kind.PARTITION, None))
    return [_slide(title, lesson, *points), Excerpt(story, steps)]


def _unknown(title: str) -> list[Excerpt]:
    lesson = _lesson("insurance_missing", "id3")
    points = (
        N_("One cell of this table is unknown, shown as ?. That raises two questions."),
        N_("How do we score its attribute? And which branch does the row go down?"),
    )
    story = lesson.growing(1)
    root = story.tree.root
    entropy, weighted_rows = story.find(root, Kind.MEASURE), story.find(story.tree.children(root)[0], Kind.CHECK)
    return [_slide(title, lesson, *points), Excerpt(story, range(entropy, weighted_rows + 1))]


def _pruning(title: str) -> list[Excerpt]:
    before, after = (_lesson("watermelon_2", "id3", prune=method) for method in ("pre", "rep"))
    points = (
        N_("A fully grown tree learns the accidents of its training rows too. That is overfitting."),
        N_("Keep rows 4, 5, 8, 9, 11, 12 and 13 aside for validation, to check which splits really help."),
        N_("Pre-pruning goes from the root down, and makes a split only if the validation rows then do better."),
    )
    later = (
        N_("Stopping early can miss a split that only pays further down."),
        N_("Post-pruning grows the whole tree first, and then judges it from the leaves up."),
    )
    return [
        _slide(title, before, *points),
        whole(Pruning(before.fit)),
        _slide(N_("Post-pruning"), after, *later, rows=False),
        whole(Pruning(after.fit)),
    ]


def _validation(title: str) -> list[Excerpt]:
    lesson = _lesson("iris", "cart", max_depth=3)
    points = (
        N_("How well will the tree do on new rows? One hold-out can be lucky or unlucky."),
        N_("Cross-validation tests every row once, each on a tree that was grown without it."),
        N_("The trees here are CART's, stopped at depth 3 to keep them small."),
    )
    return [_slide(title, lesson, *points), whole(CrossValidation(lesson.evaluate(Plan("kfold", 5)), lesson.fit))]


def _gini(title: str) -> list[Excerpt]:
    lesson = _lesson("tan_loan", "cart")
    point = N_("CART always splits in two, and measures how mixed the rows are by the Gini index.")
    return [_slide(title, lesson, point), whole(lesson.growing())]


def _regression(title: str) -> list[Excerpt]:
    lesson = _lesson("lihang_regression", "cart", max_depth=2)
    point = N_("When the target is a number, a leaf predicts its rows' mean, and a split must cut the squared error.")
    return [_slide(title, lesson, point), whole(lesson.growing())]


TOPICS = {
    "gain": Topic(N_("ID3 and information gain"), _gain),
    "trap": Topic(N_("The row-number trap"), _trap),
    "thresholds": Topic(N_("Thresholds"), _thresholds),
    "unknown": Topic(N_("Unknown values"), _unknown),
    "pruning": Topic(N_("Pruning"), _pruning),
    "validation": Topic(N_("Cross-validation"), _validation),
    "gini": Topic(N_("CART and the Gini index"), _gini),
    "regression": Topic(N_("Regression trees"), _regression),
}
USUAL = tuple(TOPICS)[:6]


@cache
def _chapter(name: str, lang: str) -> Chapter:
    title, tell = TOPICS[name]
    return Chapter(title, tell(title))


def lecture(topics: Iterable[str], lesson: Lesson | None = None) -> Chain:
    """`lesson` is for the topic OWN."""
    chapters: list[Chapter] = []
    for name in topics:
        chapters += _worked_example(lesson) if lesson and name == OWN else [_chapter(name, language.get())]
    return Chain(chapters)


def _worked_example(lesson: Lesson) -> Sequence[Chapter]:
    growing, *rest = lesson_chapters(bounded_growing(lesson, None))
    title, (_name, how) = N_("A worked example"), ALGORITHMS[lesson.algorithm]
    return [Chapter(title, [_slide(title, lesson, how), *growing.excerpts]), *rest]
