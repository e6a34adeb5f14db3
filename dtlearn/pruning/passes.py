"""The two ways to pass over a tree once: from the leaves up, and from the root down."""

from collections.abc import Callable

import numpy as np

from dtlearn.engine.tree import LEAF, Tree
from dtlearn.pruning.pruner import Facts, Fit, Verdict

EQUAL = 1e-9


def postorder(tree: Tree) -> list[int]:
    """The tests, children first, left to right."""
    order, stack = [], [tree.root]
    while stack:
        if not tree.is_leaf(node := stack.pop()):
            order.append(node)
            stack.extend(tree.children(node))
    return order[::-1]


def deepest_first(tree: Tree) -> list[int]:
    return [node for level in tree.levels[::-1] for node in level.tolist() if not tree.is_leaf(node)]


def from_leaves(
    fit: Fit,
    as_leaf: np.ndarray,
    subtree: Callable[[int, list[float]], tuple[float, Facts]],
    cut_ties: bool = True,
    order: Callable[[Tree], list[int]] = postorder,
) -> Fit:
    """`subtree` gives a node's cost from those of its children, as they stand after their own verdicts."""
    tree, cost, verdicts = fit.tree, as_leaf.tolist(), []
    for node in order(tree):
        parts = [cost[child] for child in tree.children(node)]
        as_subtree, facts = subtree(node, parts)
        cut = cost[node] <= as_subtree * (1 + EQUAL) if cut_ties else cost[node] < as_subtree * (1 - EQUAL)
        verdicts.append(Verdict(node, cost[node], as_subtree, "cut" if cut else "keep", facts, tuple(parts)))
        cost[node] = cost[node] if cut else as_subtree
    return fit.after(verdicts)


def from_root(fit: Fit, judge: Callable[[int], Verdict]) -> Fit:
    tree, verdicts, stack = fit.tree, [], [fit.tree.root]
    while stack:
        if not tree.is_leaf(node := stack.pop()):
            verdicts.append(judge(node))
            stack.extend(reversed(tree.children(node)) if verdicts[-1].outcome == "keep" else ())
    return fit.after(verdicts)


def removal_times(tree: Tree, verdicts: list[Verdict]) -> np.ndarray:
    """For each node of the grown tree, the index of the verdict that removes it, or their number if none does."""
    never = len(verdicts)
    gone, below = np.full(len(tree.split_of), never), np.full(len(tree.split_of), never)
    spared = np.full(len(tree.split_of), LEAF)
    for index, verdict in enumerate(verdicts):
        if verdict.outcome != "keep":
            below[verdict.node] = min(below[verdict.node], index)
        if verdict.raised is not None:
            spared[verdict.node] = verdict.raised
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        gone[level] = np.minimum(gone[parents], np.where(spared[parents] == level, never, below[parents]))
    return np.where(spared != LEAF, np.minimum(gone, below), gone)
