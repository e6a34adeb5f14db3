"""A tree's paths as conditions."""

from collections.abc import Iterator
from typing import NamedTuple

from dtlearn.data.table import Schema
from dtlearn.engine.splits import Split
from dtlearn.engine.tree import Tree


class Condition(NamedTuple):
    attribute: str
    operator: str  # =, in, <= or >
    value: str | list[str] | float


def branch_conditions(schema: Schema, split: Split) -> list[Condition]:
    column = schema.attributes[split.attribute]
    if split.threshold is not None:
        tests = [("<=", split.threshold), (">", split.threshold), ("=", "?")]
        return [Condition(column.name, operator, value) for operator, value in tests[: split.width]]  # type: ignore[arg-type]
    groups = [[column.labels[code] for code in group] for group in split.groups]
    return [Condition(column.name, *(("=", group[0]) if len(group) == 1 else ("in", group))) for group in groups]


def conditions(tree: Tree, node: int) -> list[Condition]:
    return [
        branch_conditions(tree.schema, tree.split(tree.parent[step]))[tree.branch_to(step)]
        for step in tree.lineage(node)[1:]
    ]


def merged(path: list[Condition]) -> list[Condition]:
    """One condition for each attribute and direction: the tightest."""
    kept: dict[tuple[str, str], Condition] = {}
    for condition in path:
        key = (condition.attribute, condition.operator.replace("in", "="))
        old = kept.get(key)
        if old is not None and condition.operator in ("<=", ">"):
            condition = (min if condition.operator == "<=" else max)(old, condition)
        elif old is not None:  # a raised subtree can list values that were ruled out above it
            both = [value for value in _values(condition) if value in _values(old)] or _values(condition)
            condition = Condition(condition.attribute, *(("=", both[0]) if len(both) == 1 else ("in", both)))
        kept[key] = condition
    return list(kept.values())


def _values(condition: Condition) -> list[str]:
    return condition.value if isinstance(condition.value, list) else [str(condition.value)]


def paths(tree: Tree, merge: bool = False) -> Iterator[tuple[int, list[Condition]]]:
    """Every node with its conditions, depth-first."""
    stack: list[tuple[int, list[Condition]]] = [(tree.root, [])]
    while stack:
        node, path = stack.pop()
        yield node, path
        if not tree.is_leaf(node):
            branches = zip(tree.children(node), branch_conditions(tree.schema, tree.split(node)), strict=True)
            stack += [(child, merged([*path, last]) if merge else [*path, last]) for child, last in branches][::-1]


def rules(tree: Tree) -> Iterator[tuple[int, list[Condition]]]:
    return ((node, path) for node, path in paths(tree, merge=True) if tree.is_leaf(node))
