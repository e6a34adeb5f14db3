"""Where two trees on one table part, and which setting is responsible."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from dtlearn.engine.grow import grow
from dtlearn.engine.recipe import PRUNING, SETTINGS, Recipe
from dtlearn.engine.rules import branch_conditions
from dtlearn.engine.tree import Tree
from dtlearn.i18n import InputError
from dtlearn.learning.presets import make_recipe
from dtlearn.pruning.pruner import Fit


class Difference(NamedTuple):
    one: int
    other: int


def _decision(tree: Tree, node: int) -> object:
    if tree.is_leaf(node):
        prediction = tree.prediction[node]
        return float(f"{prediction:.9g}")
    return [tuple(map(str, condition)) for condition in branch_conditions(tree.schema, tree.split(node))]


def _differences(one: Tree, other: Tree) -> Iterator[Difference]:
    queue = deque([Difference(one.root, other.root)])
    while queue:
        pair = queue.popleft()
        if _decision(one, pair.one) != _decision(other, pair.other):
            yield pair
        else:
            queue += map(Difference, one.children(pair.one), other.children(pair.other))


def first_difference(one: Tree, other: Tree) -> Difference | None:
    """The shallowest."""
    return next(_differences(one, other), None)


def differing_settings(one: Recipe, other: Recipe) -> list[str]:
    return [name for name in SETTINGS if getattr(one, name) != getattr(other, name)]


def responsible(one: Fit, other: Fit, at: Difference) -> list[str]:
    """The fewest settings that, taken from the other recipe, make this one decide the node as the other does."""
    names = [name for name in differing_settings(one.recipe, other.recipe) if SETTINGS[name].group is not PRUNING]
    if len(one.growth.source) != len(other.growth.source):
        return ["prune" if one.recipe.prune != other.recipe.prune else "validation_rows"]
    path = one.grown.path(at.one)
    for subset in (subset for size in (1, 2, 3) for subset in combinations(names, size)):
        recipe = replace(one.recipe, **{name: getattr(other.recipe, name) for name in subset})
        depth = min(len(path) + 1, len(path) + 1 if recipe.max_depth is None else recipe.max_depth)
        try:
            tree = grow(one.growth.source, make_recipe("id3", vars(replace(recipe, max_depth=depth)))).tree
        except InputError:
            continue
        differing = (other.grown.path(pair.other) for pair in _differences(tree, other.grown))
        if not any(found == path[: len(found)] for found in differing):
            return list(subset)
    return names
