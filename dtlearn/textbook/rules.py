"""The rules of a tree from any of the three."""

from collections.abc import Iterator
from typing import Any

Path = tuple[tuple[str, Any], ...]  # (attribute, branch), from the root down


def read_rules(tree: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    # 6. Read a rule off each path.
    if not isinstance(tree, dict):
        yield path, tree
        return
    for attribute, branches in tree.items():
        for branch, subtree in branches.items():
            yield from read_rules(subtree, (*path, (attribute, branch)))
