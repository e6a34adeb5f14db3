"""A tree that is typed in is a tree like any other. The figures are Tan, Steinbach and Kumar's exercise."""

import sqlite3

import numpy as np
import pytest

import dtlearn
from dtlearn.engine.given import Node, assemble
from dtlearn.engine.predict import mean_loss, predict
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.splits import Split
from dtlearn.explain.diagram import draw
from dtlearn.explain.pruning.story import Pruning
from dtlearn.explain.records import tree_dict
from dtlearn.export import programs, sql
from dtlearn.export.decisions import Decisions
from dtlearn.learning.learn import prune
from dtlearn.pruning import PRUNERS
from dtlearn.render.file_tree import to_dot
from tests.helpers import frame
from tests.test_documents import check_story

TRAINING = "A,B,C,y; 0,0,0,+; 0,0,1,+; 0,1,0,+; 0,1,1,-; 1,0,0,+; 1,0,0,+; 1,1,0,-; 1,0,1,+; 1,1,0,-; 1,1,0,-"
VALIDATION = "A,B,C,y; 0,0,0,+; 0,1,1,+; 1,1,0,+; 1,0,1,-; 1,0,0,+"
PLUS, MINUS = Node(label=0), Node(label=1)


def asking(attribute, *children):
    return Node(Split(attribute, groups=((0,), (1,))), children)


TANS = asking(0, asking(1, PLUS, MINUS), asking(2, PLUS, MINUS))


@pytest.fixture(scope="module")
def tables():
    data = dtlearn.fit(frame(TRAINING), types=dict.fromkeys("ABC", "nominal")).lesson.data
    return data.table, data.labelled(dtlearn.fit(frame(VALIDATION)).lesson.data.grid)


def test_labels_stay_as_given_though_they_are_not_the_majorities(tables):
    training, validation = tables
    tree = assemble(TANS, training, Recipe()).tree
    assert (mean_loss(tree, training), mean_loss(tree, validation)) == (0.5, 0.2)
    assert tree.summary.loss[tree.leaves].tolist() == [0, 1, 3, 1]
    assert [(box.title, box.caption) for box in draw(tree).boxes if box.leaf] == [
        ("+", "2 : 0"),
        ("-", "1 : 1"),
        ("+", "2 : 3"),
        ("-", "1 : 0"),
    ]


@pytest.mark.parametrize("method", list(PRUNERS)[1:])
def test_every_method_prunes_it(tables, method):
    fit = prune(assemble(TANS, tables[0], Recipe(prune=method, ccp_alpha=0.01)), tables[1])
    assert check_story(Pruning(fit)) and len(fit.tree.leaves) < 4
    assert fit.tree.summary.loss[fit.tree.leaves].sum() == pytest.approx(10 * mean_loss(fit.tree, tables[0]))


def test_with_no_rows_it_is_drawn_scored_and_exported(tables):
    growth = assemble(TANS, tables[0].take(np.arange(0)), Recipe())
    tree = growth.tree
    assert mean_loss(tree, tables[1]) == 0.2 and to_dot(draw(tree)).count("->") == 6
    assert [node["prediction"] for node in tree_dict(tree, growth)["nodes"] if not node["split"]] == list("+-+-")
    exec(programs.program(Decisions(tree), programs.PYTHON), scope := {})
    rows = frame(VALIDATION)
    assert [scope["predict"](row) for row in rows.to_dict("records")] == list("+-+-+")
    rows.to_sql("data", database := sqlite3.connect(":memory:"), index=False)
    assert [row[-1] for row in database.execute(sql.query(Decisions(tree)).decode())] == list("+-+-+")


def test_any_branch_can_take_the_unknown_values():
    table = dtlearn.fit(frame("x,y; 1.5,a; 2.5,b")).lesson.data.table
    for branch in (0, 1):
        tree = assemble(Node(Split(0, 2.0, unknown_branch=branch), (PLUS, MINUS)), table, Recipe()).tree
        assert predict(tree, np.array([[1, 3, np.nan]])).tolist() == [0, 1, branch]
