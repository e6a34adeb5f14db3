"""CART's stand-ins for a split whose value is unknown.

A surrogate is the split that best predicts which way the primary split sends a row. So the ordinary search finds
it, with that direction as the class and misclassification error as the criterion.
"""

import numpy as np

from dtlearn.criteria import CRITERIA, TINY
from dtlearn.engine.partition import make_splits
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.search.candidates import Sides
from dtlearn.engine.search.frontier import Frontier
from dtlearn.engine.search.groupings import contingencies
from dtlearn.engine.search.segments import blocks
from dtlearn.engine.search.targets import Classes
from dtlearn.engine.search.thresholds import place_thresholds, scan
from dtlearn.engine.splits import Splits, Surrogates

KEPT = 5
SEARCH = Recipe(criterion="error", min_cases=2, unknown="surrogate")


def find_surrogates(frontier: Frontier, primary: Splits) -> tuple[Surrogates, ...]:
    columns, count = frontier.columns, len(frontier.ids)
    direction = primary.branch(frontier.owners, frontier.table.matrix, frontier.rows)
    counted = (direction >= 0) & (primary.width[frontier.owners] > 0)
    weights = counted * (1.0 if frontier.weights is None else frontier.weights)
    targets = Classes((direction == 1).astype(np.uint8), weights, 2)
    agreeing, lower, upper = np.zeros((3, len(frontier.table.attributes), count))
    flipped, sides = np.zeros(agreeing.shape, dtype=bool), []
    for block in blocks(len(columns.numeric), len(frontier.rows)):
        cuts, scanned = scan(frontier, block, targets, CRITERIA["error"], SEARCH), columns.numeric[block]
        tables = cuts.best_tables
        same, opposite = tables[0, 0] + tables[1, 1], tables[0, 1] + tables[1, 0]
        agreeing[scanned] = (np.maximum(same, opposite) * (cuts.merit[cuts.best] > -np.inf)).reshape(-1, count)
        flipped[scanned] = (opposite > same).reshape(-1, count)
        lower[scanned], upper[scanned] = (values.reshape(-1, count) for values in cuts.neighbours(cuts.best))
    totals = targets.tally(frontier.owners, count)
    for block in blocks(len(columns.nominal), len(frontier.rows)):
        for found in contingencies(frontier, block, targets):
            agreeing[found.attributes, found.nodes] = found.tables.max(axis=0).sum(axis=0)
            left, right = found.tables
            larger_side = totals[1, found.nodes] > totals[0, found.nodes]
            sides.append(
                Sides(found.attributes, found.nodes, found.values, np.where(left == right, larger_side, right > left))
            )
    nodes, known, larger = np.arange(count), totals.sum(axis=0), totals.max(axis=0)
    agreeing[primary.attribute, nodes] = 0
    ranked = []
    for attribute in np.argsort(-agreeing.round(6), axis=0, kind="stable")[:KEPT]:
        agree = agreeing[attribute, nodes]
        useful = agree > larger + 1e-6  # better than sending every row to the larger side
        threshold = np.full(count, np.nan)
        numeric = np.flatnonzero(useful & np.isin(attribute, columns.numeric))
        threshold[numeric] = place_thresholds(
            columns, attribute[numeric], lower[attribute[numeric], numeric], upper[attribute[numeric], numeric], SEARCH
        )
        splits = make_splits(frontier, attribute, useful, threshold, sides, SEARCH)
        ranked.append(
            Surrogates(
                splits, flipped[attribute, nodes], agree / (known + TINY), (agree - larger) / (known - larger + TINY)
            )
        )
    return tuple(ranked)
