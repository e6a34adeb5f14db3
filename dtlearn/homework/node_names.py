"""Which node a student means by what they have written."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from dtlearn.data.reading.categories import normalise
from dtlearn.engine.tree import Tree

SIGNS = str.maketrans(dict.fromkeys("≤≦⩽", "<=") | dict.fromkeys("≥≧⩾", ">="))


ROOT = re.compile(r"(the )?root( node)?|[sd]|all|根(结点|节点)?|全部")


def steps_of(place: str) -> list[str]:
    text = unicodedata.normalize("NFKC", place).translate(SIGNS).replace("->", ",")
    text = re.sub(r"\{[^}]*\}", lambda group: re.sub("[,、/]", " ", group[0]), text)
    steps = [
        normalise(step) for step in re.split(r"[,;&›→且、∧/\n]|\band\b", text, flags=re.IGNORECASE) if step.strip()
    ]
    return [step for step in steps if not ROOT.fullmatch(step)]


def mentioned(names: Iterable[str], text: str) -> list[str]:
    """The names in a text. Chinese has no spaces, so a name counts unless it is only part of a longer one."""
    found, text = [], normalise(text)
    for name in sorted(names, key=len, reverse=True):
        text, count = re.subn(rf"(?<![a-z]){re.escape(normalise(name))}(?![a-z])", " ", text)
        found += [name] * bool(count)
    return found


def _words(tree: Tree, text: str) -> set[str]:
    """The attributes and values that a text mentions."""
    table = tree.schema
    return set(mentioned([*table.names, *(label for column in table.attributes for label in column.labels)], text))


def _branch_of_cut(tree: Tree, node: int, text: str) -> list[int]:
    (lower, upper), cut = tree.gaps[:, node], re.search(r"\d+(\.\d+)?", text)
    # Any name for the cut will do that parts the rows in the same way.
    same = not cut or lower <= float(cut[0]) <= upper
    return [branch for branch, sign in enumerate("<>") if sign in text and same]


def exact_node(tree: Tree, steps: list[str]) -> int | None:
    node = tree.root
    for step in steps:
        if tree.is_leaf(node):
            return None
        split = tree.split(node)
        column = tree.schema.attributes[split.attribute]
        words = _words(tree, step)
        if words - {column.name, *column.labels}:
            return None
        if column.numeric:
            branches = _branch_of_cut(tree, node, step)
        else:
            branches = [b for b, group in enumerate(split.groups) if {column.labels[code] for code in group} & words]
        if len(branches) != 1:
            return None
        node = tree.children(node)[branches[0]]
    return node


def _fits(tree: Tree, node: int, text: str) -> bool:
    """Whether the text has the branch into this node, and nothing that isn't on the way to it."""
    table = tree.schema
    words = _words(tree, text)
    cuts = set(re.findall(r"[<>]=?\s*[\d.]*", text))
    matched: set[str] = set()
    for step in tree.lineage(node)[1:]:
        parent, branch = int(tree.parent[step]), tree.branch_to(step)
        split = tree.split(parent)
        column = table.attributes[split.attribute]
        if column.numeric:
            matched = {cut for cut in cuts if _branch_of_cut(tree, parent, cut) == [branch]}
        else:
            matched = words & {column.labels[code] for code in split.groups[branch]}
        words, cuts = words - matched - {column.name}, cuts - matched
    return bool(matched) and not (words or cuts)


def likely_node(tree: Tree, place: str, among: Iterable[int]) -> int | None:
    """The one node that a name can mean, with its branches in any order, run together or partly left out."""
    fitting = [node for node in among if _fits(tree, node, " ".join(steps_of(place)))]
    return fitting[0] if len(fitting) == 1 else None


def misspelt(tree: Tree, place: str, name: str) -> bool:
    """Another value or number is no slip of the pen, but another node."""
    if _words(tree, place) - _words(tree, name):
        return False
    one, other = ("".join("".join(steps_of(text)).split()) for text in (place, name))
    return (
        re.findall(r"[\d<>]", one) == re.findall(r"[\d<>]", other) and SequenceMatcher(None, one, other).ratio() >= 0.8
    )
