"""The best cut of each numeric attribute at each node of a frontier."""

from dataclasses import dataclass

import numpy as np

from dtlearn.criteria import Criterion, gain_ratio
from dtlearn.engine.recipe import Recipe
from dtlearn.engine.search import incremental
from dtlearn.engine.search.columns import Columns
from dtlearn.engine.search.frontier import Frontier
from dtlearn.engine.search.segments import first_best
from dtlearn.engine.search.targets import Classes, Targets


@dataclass(frozen=True, eq=False)
class Scan:
    """Cuts of several attributes at several nodes. A *segment* is one attribute at one node."""

    tables: np.ndarray  # (classes, 2, marks), of the known rows; complete only when every cut was asked for
    best_tables: np.ndarray  # (classes, 2, segments)
    merit: np.ndarray  # (marks,): higher is better; -inf for the marks that only close a segment
    marks: np.ndarray  # (marks,): positions in the sorted entries, ascending; each segment's last entry is one
    best: np.ndarray  # (segments,): an index into `marks`; its merit is -inf if the segment has no cut
    count: np.ndarray  # (segments,): the number of cuts, as the correction counts them
    frontier: Frontier
    block: slice

    def neighbours(self, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values just below and just above these cuts."""
        frontier, marks = self.frontier, self.marks[cuts]
        order = frontier.order[self.block].ravel()
        starts = frontier.columns.numeric[self.block] * len(frontier.table)
        offsets = starts.repeat(np.diff(marks.searchsorted(np.arange(len(starts) + 1) * len(frontier.rows))))
        lower, upper = (frontier.rows.take(order.take(marks + step, mode="clip")) + offsets for step in (0, 1))
        return frontier.table.matrix.take(lower), frontier.table.matrix.take(upper)


def cuts_by_ratio(criterion: Criterion, recipe: Recipe) -> bool:
    return criterion.normaliser is not None and recipe.threshold_by == "ratio"


def scan(
    frontier: Frontier,
    block: slice,
    targets: Targets,
    criterion: Criterion,
    recipe: Recipe,
    every_cut: bool = False,
) -> Scan:
    """Score the cuts of a `block` of the numeric attributes, at every node.

    The sorted entries of all segments are laid end to end. A cut is known by its *mark*: the position of the last
    entry on its left. Without `every_cut`, those that can't be a segment's best are skipped.
    """
    lines = frontier.order[block].astype(np.intp)  # stored narrow, but look-ups want it wide
    order = lines.ravel()
    sizes = np.tile(frontier.sizes, len(lines))
    ends = sizes.cumsum() - 1
    admissible, known_ends = _between_values(frontier, block, lines, ends, sizes, recipe)
    count = np.add.reduceat(admissible, ends - sizes + 1, dtype=np.intp) if recipe.correction == "values" else sizes
    _keep_large_sides(admissible, frontier, order, targets, ends, known_ends, sizes, recipe)
    if recipe.correction == "cuts":
        count = np.add.reduceat(admissible, ends - sizes + 1, dtype=np.intp)

    by_ratio = cuts_by_ratio(criterion, recipe)
    wanted = admissible.copy()
    shortcut = criterion.terms is not None and not (every_cut or by_ratio or recipe.weka)
    if shortcut and isinstance(targets, Classes):
        # Inside a run of one class the score is convex, so only the ends of a run of admissible cuts can win.
        labels = targets.labels.take(order)
        wanted[1:-1] &= (labels[1:-1] != labels[2:]) | ~(admissible[:-2] & admissible[2:])
    wanted[ends] = wanted[known_ends] = True
    marks = np.flatnonzero(wanted)

    last = marks.searchsorted(ends)
    last_known = last if known_ends is ends else marks.searchsorted(known_ends)
    first = np.concatenate([[0], last[:-1] + 1])
    spans = last + 1 - first
    if shortcut and known_ends is ends and incremental.applies(targets, criterion):
        assert isinstance(targets, Classes)
        merit = incremental.merit(frontier, labels, marks, spans, criterion)
        merit[last] = -np.inf
        best = first_best(merit, spans, recipe.tolerances)
        tables = incremental.tables(frontier, labels, marks[best])
        return Scan(tables, tables, merit, marks, best, count, frontier, block)

    # One running total goes through all segments; a cut's two sides are differences of it.
    running = targets.running(order, marks)
    before, known = running.take(first - 1, axis=1), running.take(last_known, axis=1)
    before[:, 0] = 0
    tables = np.empty((len(running), 2, len(marks)))
    np.subtract(running, before.repeat(spans, axis=1), out=tables[:, 0])
    np.subtract(known.repeat(spans, axis=1), running, out=tables[:, 1])
    if by_ratio and criterion.normaliser:
        unknown = (running[:, last] - known).sum(axis=0).repeat(spans) * recipe.unknown_split_info
        merit = gain_ratio(criterion.improvement(tables), criterion.normaliser.measure(tables, unknown))
    else:
        merit = criterion.merit(tables)
    if recipe.weka and known_ends is not ends:  # its tolerance applies to the gain times the known share
        merit *= (targets.sizes(known - before) / np.tile(frontier.summary.weight, len(lines))).repeat(spans)
    merit[last] = merit[last_known] = -np.inf
    best = first_best(merit, spans, recipe.tolerances)
    return Scan(tables, tables.take(best, axis=2), merit, marks, best, count, frontier, block)


def _between_values(
    frontier: Frontier, block: slice, lines: np.ndarray, ends: np.ndarray, sizes: np.ndarray, recipe: Recipe
) -> tuple[np.ndarray, np.ndarray]:
    """Whether a cut may follow each sorted entry, and each segment's last entry with a known value."""
    columns = frontier.columns
    admissible, known_ends = np.ones(lines.size, dtype=bool), ends
    if not frontier.ranks.distinct[block].all():
        ranks = _in_order(frontier.ranks.ranks[block], frontier.rows, lines)
        np.less(ranks[:-1], ranks[1:], out=admissible[:-1])
        if frontier.ranks.unknowns[block].any():
            known_ends = ends - np.add.reduceat(ranks == 0, ends - sizes + 1, dtype=np.intp)
            known_ends = np.where(known_ends > ends - sizes, known_ends, ends)
    if gap := recipe.tolerances.gap:
        values = _in_order(frontier.table.matrix[columns.numeric[block]], frontier.rows, lines)
        admissible[:-1] &= values[:-1] + gap < values[1:]
    admissible[ends] = False
    return admissible, known_ends


def _in_order(cells: np.ndarray, rows: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """(attributes, table rows) cells, as one run in the order of the sorted entries."""
    offsets = np.arange(len(lines))[:, None] * len(rows)
    return cells.take(rows, axis=1).take(lines + offsets if len(lines) > 1 else lines).ravel()


def _keep_large_sides(
    admissible: np.ndarray,
    frontier: Frontier,
    order: np.ndarray,
    targets: Targets,
    ends: np.ndarray,
    known_ends: np.ndarray,
    sizes: np.ndarray,
    recipe: Recipe,
) -> None:
    """Strikes from `admissible` the cuts that leave too little weight on a side."""
    least: float | np.ndarray = max(recipe.min_cases, recipe.min_leaf, sliver(frontier.columns, recipe))
    if not (least or recipe.weka):
        return
    weights = targets.weights
    running = np.arange(1.0, len(order) + 1) if weights is None else targets.running_weight.along(order)
    before = np.concatenate([[0], running[ends[:-1]]])
    if recipe.weka:
        tenth = 0.1 * (running[known_ends] - before) / targets.width
        least = np.where(tenth - least < recipe.tolerances.equal, least, np.minimum(tenth, 25))
    least = least - max(recipe.tolerances.equal, 1e-9)
    # The running weight never falls, so the cuts with enough on both sides are one stretch of each segment.
    begin = running.searchsorted(before + least).clip(ends - sizes + 1, ends + 1)
    end = running.searchsorted(running[known_ends] - least, side="right").clip(begin, ends + 1)
    stretches = np.stack([begin - (ends - sizes + 1), end - begin, ends + 1 - end], axis=1)
    admissible &= np.tile([False, True, False], len(ends)).repeat(stretches.ravel())


def sliver(columns: Columns, recipe: Recipe) -> float:
    """The lightest piece worth cutting off: a thousandth of the table, or one row if that is less.

    Pieces of divided rows keep a node impure for ever. Without this floor a large table would never finish.
    """
    table = columns.table
    if recipe.unknown != "fractional" or not table.has_unknowns:
        return 0.0
    return min(1.0, len(table) / 1000) * (1.0 if table.weights is None else float(table.weights.mean()))


def place_thresholds(
    columns: Columns, attributes: np.ndarray, lower: np.ndarray, upper: np.ndarray, recipe: Recipe
) -> np.ndarray:
    """A name for each cut. Any number from `lower` up to, but not including, `upper` parts the rows alike."""
    with np.errstate(invalid="ignore", over="ignore"):
        middle, usable = lower / 2 + upper / 2, np.isfinite(lower)
        if not usable.all():
            middle = np.where(usable, middle, np.nan_to_num(upper - np.maximum(1, np.abs(upper))))
        middle = np.where(usable & np.isinf(upper), lower, middle)
    # 0.3815 rather than 0.38149999999999995, so that the threshold that is printed is the one that is used.
    scale = 10 ** (14 - np.floor(np.log10(np.abs(middle).clip(1e-8, 1e14))))
    tidy = np.round(middle.clip(-1e15, 1e15) * scale) / scale
    middle = np.where((lower < tidy) & (tidy < upper) & (np.abs(tidy - middle) <= 1e-14 * np.abs(middle)), tidy, middle)
    middle = np.where(usable & (middle >= upper), lower, middle)
    if recipe.threshold == "lower":
        return np.where(usable, lower, middle)
    if recipe.threshold == "table":
        for place, j in enumerate(columns.numeric):
            chosen, values = np.flatnonzero((attributes == j) & usable), columns.sorted_values[place]
            snapped = values[values.searchsorted(middle[chosen] + recipe.tolerances.snap, side="right") - 1]
            middle[chosen] = np.where(snapped < upper[chosen], snapped, lower[chosen])
    return middle
