"""Small inputs of the kinds that break other tree tools, and large ones within the limits."""

import json

import numpy as np
import pandas as pd
import pytest

import dtlearn
from dtlearn.explain.diagram import draw
from dtlearn.explain.prediction import walk
from dtlearn.learning.presets import PRESETS
from dtlearn.render.player import numbered_window
from tests.helpers import frame, leaves, random_frame, rule_set


def test_no_branch_for_a_value():
    model = dtlearn.fit(frame("size,colour,y; S,red,A; S,red,A; S,blue,B; L,red,B; L,red,B; L,blue,B; L,green,B"))
    assert list(model.predict(frame("colour,size; green,S; violet,S"))) == ["A", "A"]
    for colour, reason in ((2, "parent's majority"), (-1, "stops at this node's majority")):
        assert any(reason in getattr(block, "text", "") for block in walk(model.tree, np.array([[0.0], [colour]]))[1])


def test_ties_are_shown():
    model = dtlearn.fit(frame("p,q,y; a,x,Y; a,x,Y; b,z,N"))
    assert model.to_dict()["nodes"][0]["split"] == "p"
    assert "A tie between p, q" in model.explain()
    contradiction = dtlearn.fit(frame("x,y; a,Y; a,N"))
    assert rule_set(contradiction) == [" => Y"]
    assert "tie between Y, N" in contradiction.explain()


def test_a_value_on_the_threshold_goes_left():
    model = dtlearn.fit(frame("t,y; 2,cold; 4,cold; 8,hot; 10,hot"), algorithm="cart")
    assert (model.rules()[0], model.predict(frame("t; 6"))[0]) == ("IF t <= 6 THEN y = cold", "cold")


@pytest.mark.parametrize(
    "values",
    [
        [0.12341, 0.12342, 0.12344, 0.12345],
        [1, 1 + 2e-16, 1 + 4e-16, 2],
        [-np.inf, -np.inf, 0.5, 1],
        [0.5, 1, np.inf, np.inf],
        [-np.inf, -np.inf, np.inf, np.inf],
        [1e308, 1.5e308, 1.6e308, 1.7e308],
        [0, 1e-300, 2e-300, 1],
    ],
)
def test_printed_thresholds_part_the_rows_as_the_tree_does(values):
    table = pd.DataFrame({"v": np.array(values, dtype=float), "y": list("AABB")})
    model = dtlearn.fit(table, algorithm="cart")
    for printed in (model.rules()[0].split()[3], draw(model.tree).boxes[1].edge[2:]):
        assert values[1] <= float(printed) < values[2]
    assert list(model.predict(table)) == list("AABB")
    assert json.dumps(model.to_dict(), allow_nan=False) and model.explain()


@pytest.mark.parametrize("algorithm", PRESETS)
def test_every_gain_is_zero(algorithm):
    model = dtlearn.fit(frame("k,a,b,y; c,0,0,N; c,0,1,Y; c,1,0,Y; c,1,1,N"), algorithm=algorithm)
    assert "k" not in {node["split"] for node in model.to_dict()["nodes"]}
    assert len(model.rules()) == (1 if algorithm in ("j48", "c45-mdl", "sliq", "cart-small") else 4)
    assert "undefined" not in model.explain()


def test_gini_of_a_grouping():
    model = dtlearn.fit(frame("x,y; a,Y; a,Y; b,N; b,N; c,Y; c,N; c,N"), algorithm="cart")
    assert model.rules()[0] == "IF x = a THEN y = Y"
    assert all(figure in model.explain(depth=0) for figure in ("0.229", "0.343", "0.476", "{b, c}"))


def test_gain_ratio_with_an_identifier():
    table = pd.DataFrame({"id": [f"r{i}" for i in range(1, 9)], "g": list("uuuvvvvv"), "y": list("YYYYNNNN")})
    root = dtlearn.fit(table, algorithm="c45-ratio", include=["id"]).to_dict()["nodes"][0]
    assert (root["split"], [round(own["gain_ratio"], 3) for own in root["candidates"]]) == ("g", [0.333, 0.575])
    filtered = dtlearn.fit(table, algorithm="c45", include=["id"])
    assert filtered.to_dict()["nodes"][0]["split"] == "id"
    assert "out whatever their ratio: g." in filtered.explain()


@pytest.mark.parametrize("order", [1, -1])
def test_class_names_never_swap(order):
    table = frame("x,y; 1.5,zebra; 2.5,zebra; 8.5,ant; 9.5,ant")[::order]
    model = dtlearn.fit(table)
    assert model.predict_proba(frame("x; 1"))["zebra"].item() == 1
    result = model.evaluate(test=frame("x,y; 1,zebra"))
    assert result["confusion"][result["classes"].index("zebra")][result["classes"].index("zebra")] == 1


def test_none_is_a_value():
    root, *branches = dtlearn.fit(frame("sauce,y; None,N; None,N; mild,Y; hot,Y")).to_dict()["nodes"]
    assert (len(branches), root["candidates"][0]["gain"]) == (3, 1)


def test_letter_case():
    slip = dtlearn.fit(frame("x,y; a,Yes; a,yes; b,No"))
    assert (list(slip.classes), "Yes / yes" in slip.notes[0]) == (["Yes", "No"], True)
    genotypes = dtlearn.fit(frame("g,y; AA,1; Aa,2; aa,3; AA,1"))
    assert (len(genotypes.rules()), "stay apart" in genotypes.notes[0]) == (3, True)


def test_few_whole_numbers_are_codes_for_id3_only():
    table = pd.DataFrame({"a": [1, 2, 3, 1, 2, 3], "y": [0, 1, 0, 0, 1, 0]})
    assert rule_set(dtlearn.fit(table)) == ["a = 1 => 0", "a = 2 => 1", "a = 3 => 0"]
    assert dtlearn.fit(table).predict(table.astype(float)).tolist() == table["y"].tolist()
    assert dtlearn.fit(table, algorithm="cart").rules()[0] == "IF a <= 1.5 THEN y = 0"


@pytest.mark.parametrize("algorithm", PRESETS)
@pytest.mark.parametrize(
    "text", ["a,y; p,Y", "a,y; p,Y; q,Y", "a,b,y; c,?,Y; c,?,N; c,?,N", "a,b,y; 1.5,?,Y; ?,?,N; 2.5,x,N; 2.5,x,Y"]
)
def test_degenerate_tables(text, algorithm):
    model = dtlearn.fit(frame(text), algorithm=algorithm)
    assert len(model.predict(frame(text))) == text.count(";")
    assert numbered_window(model.lesson.growing(), 0)["steps"]


def test_a_tree_2000_levels_deep(tmp_path):
    table = pd.DataFrame({"x": np.arange(2001.0), "y": np.arange(2001) % 2})
    model = dtlearn.fit(table, algorithm="cart")
    assert model.tree.depth == 2000
    assert (model.predict(table) == table["y"]).all()
    assert len(model.rules()) == 2001
    story = model.lesson.growing()
    assert len(story.diagram(story.sheet(len(story) - 3)).boxes) < 300
    assert story.step(len(story) - 3).blocks
    model.export(tmp_path / "deep.py")
    scope = {}
    exec((tmp_path / "deep.py").read_text(), scope)
    assert scope["predict"]({"x": 1999}) == "1"


@pytest.mark.parametrize("algorithm", ["id3", "cart", "j48"])
def test_columns_with_thousands_of_values(algorithm):
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.integers(3000, size=12_000).astype(str) for name in "ab"}).add("v")
    # The first column gives the class of nine rows in ten, so guessing scores a third and any sound tree about 0.9.
    table["y"] = (table["a"].str[:-1].astype(int) + (random.random(12_000) < 0.1)) % 3
    model = dtlearn.fit(table, algorithm=algorithm)
    assert len(model.lesson.fit.grown.nodes) < 300_000
    assert (model.predict(table) == table["y"]).mean() > 0.85
    assert len(str(numbered_window(model.lesson.growing(), 0))) < 2_000_000


def test_forty_percent_unknown():
    model = dtlearn.fit(random_frame(0, 3000, nominal=3, numeric=5, unknown=0.4), algorithm="c45")
    assert sum(leaf["rows"] for leaf in leaves(model)) == pytest.approx(3000)


def test_targets_that_are_not_classes():
    with pytest.raises(dtlearn.InputError, match="500 different values"):
        dtlearn.fit(pd.DataFrame({"a": ["p", "q"] * 250, "y": [f"note {i}" for i in range(500)]}))
    with pytest.raises(dtlearn.InputError, match=r"cart.*bin"):
        dtlearn.fit("lihang_regression")
    assert len(dtlearn.fit("lihang_regression", task="classification").classes) == 10
    assert len(dtlearn.fit("lihang_regression", target_bins={"column": "y", "count": 2}).rules()) == 2


def test_many_rows_and_few_take_the_same_branches():
    model = dtlearn.fit(table := random_frame(0, 30, nominal=3, numeric=0, values=6), algorithm="cart")
    rows = table.iloc[::-1].assign(n1=["v0", "new", "v1"] * 10)
    assert list(model.predict(pd.concat([rows] * 200))) == [model.predict(rows[i : i + 1])[0] for i in range(30)] * 200
