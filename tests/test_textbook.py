"""The books' recursions and the engine grow the same trees. They share no code."""

import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dtlearn
from dtlearn.textbook.c45 import c45
from dtlearn.textbook.cart import cart
from dtlearn.textbook.id3 import id3
from dtlearn.textbook.rules import read_rules
from tests.helpers import ROOT, bundled_path, leaves, random_frame

SEEDS = st.integers(0, 10**6)


def rounded(value):
    return round(value, 9) if isinstance(value, float) else value


def as_the_engine_writes(attribute, branch):
    operator, value = ("=", branch) if isinstance(branch, str) else branch
    if operator == "in":
        operator, value = ("=", value[0]) if len(value) == 1 else ("in", list(value))
    return [attribute, operator, rounded(value)]


def compare(recursion, table):
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    theirs = [
        ([as_the_engine_writes(*step) for step in path], rounded(answer))
        for path, answer in read_rules(recursion(rows, table.columns[-1]))
    ]
    model = dtlearn.fit(table, algorithm=recursion.__name__, include=list(table.columns))
    ours = [([list(map(rounded, step)) for step in leaf["conditions"]], leaf["prediction"]) for leaf in leaves(model)]
    assert [(path, rounded(answer)) for path, answer in ours] == theirs


@pytest.mark.parametrize(
    ("recursion", "names"),
    [
        (id3, "insurance buys_computer watermelon_2 restaurant contact_lenses lihang_loan xor"),
        (c45, "buys_computer weather_numeric weather_missing watermelon_3 watermelon_2_alpha tan_loan"),
        (cart, "buys_computer weather_numeric watermelon_3 tan_loan restaurant lihang_regression"),
    ],
)
def test_the_books_tables(recursion, names):
    for name in names.split():
        table = pd.read_csv(bundled_path(name), na_values="?", keep_default_na=False)
        words = table.columns if recursion is id3 else table.select_dtypes(bool).columns
        compare(recursion, table.astype(dict.fromkeys(words, str)))


@settings(max_examples=60)
@given(SEEDS, st.integers(4, 60), st.integers(2, 4))
def test_id3(seed, rows, classes):
    compare(id3, random_frame(seed, rows, nominal=4, numeric=0, classes=classes))


@settings(max_examples=60)
@given(SEEDS, st.integers(4, 40), st.integers(2, 3))
def test_c45(seed, rows, classes):
    compare(c45, random_frame(seed, rows, classes=classes))


@settings(max_examples=60)
@given(SEEDS, st.sets(st.integers(1, 17), max_size=4))
def test_c45_with_unknown_values(seed, gaps):
    """One gap a row, in few rows: no piece then gets as small as the engine's floor of a thousandth of the table."""
    table = random_frame(seed, 18)
    for row in gaps:
        table.iloc[row, row % 4] = None
    compare(c45, table)


@settings(max_examples=60)
@given(SEEDS, st.integers(4, 40), st.sampled_from([0, 2, 3]))
def test_cart(seed, rows, classes):
    compare(cart, random_frame(seed, rows, classes=classes, values=5))


@pytest.mark.parametrize("name", ["id3", "c45", "cart"])
def test_each_line_of_the_pseudocode_is_marked_in_the_source_that_the_player_opens(name):
    step = dtlearn.fit("buys_computer", algorithm=name).lesson.growing().step(0)
    source = "".join((ROOT / "dtlearn" / "textbook" / f"{file}.py").read_text() for file in (step.source, "rules"))
    assert step.source == name
    assert sorted(map(int, re.findall(r"# (\d)\. ", source))) == list(range(1, len(step.code) + 1))
