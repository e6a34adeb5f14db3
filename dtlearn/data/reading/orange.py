"""Orange's headers: a row of types and a row of roles under the names, or both as a prefix (cD#name)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dtlearn.data.grid import Grid, Reading, unique_names
from dtlearn.data.reading.layout import find_table
from dtlearn.data.reading.rows import Row
from dtlearn.i18n import Note

TYPE = re.compile(r"[dcst]?|discrete|continuous|string|text|time")
ROLE = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*|-dc")
PREFIXED = re.compile(r"(?:([cmiw]?)([CDST]?)#(?=.))?(.*)", re.DOTALL)


def read_orange(rows: list[Row], reading: Reading, expected: Sequence[str]) -> Grid | None:
    """None if the rows have no such header."""
    if not rows or reading.header not in (None, 1):
        return None
    names, types, roles = ([cell.strip() for cell in row] for row in [*rows[:3], [], []][:3])
    prefixed = [match.groups("") for name in names if (match := PREFIXED.fullmatch(name))]
    if len(rows) > 3 and _are_types_and_roles(types, roles, reading):
        rows = [names, [], [], *rows[3:]]
    elif any(role and kind for role, kind, _name in prefixed):
        roles, types, names = map(list, zip(*prefixed, strict=True))
        types, rows = [kind.lower() for kind in types], [names, *rows[1:]]
    else:
        return None
    grid = find_table(rows, replace(reading, header=1), expected)
    declared: dict[str, tuple[str, ...] | None] = {}
    having: dict[str, list[str]] = {role: [] for role in "cmiw"}
    blanks = [""] * len(names)
    for name, kind, flags in zip(unique_names(names)[0], types + blanks, roles + blanks, strict=False):
        if name not in grid.names:
            continue
        if kind in ("c", "continuous"):
            declared[name] = None
        elif kind in ("d", "discrete") or not TYPE.fullmatch(kind):
            declared[name] = () if TYPE.fullmatch(kind) else tuple(dict.fromkeys(_split_words(kind)))
        own = [flag[0] for flag in _split_words(flags) if "=" not in flag and flag[0] in having]
        for role in own[:1] or ["m"] * (kind in ("s", "string", "text")):
            having[role].append(name)
    return replace(
        grid,
        declared=declared,
        target=next(iter(having["c"]), None),
        weight=next(iter(having["w"]), None),
        ignored=(*having["m"], *having["i"], *having["c"][1:]),
        notes=(Note("The columns' types and roles are taken from the file's Orange header."), *grid.notes),
    )


def _split_words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def _are_types_and_roles(types: Row, roles: Row, reading: Reading) -> bool:
    flags = [flag for cell in roles for flag in _split_words(cell)]
    keywords = [kind for kind in types if kind and TYPE.fullmatch(kind)]
    # A type may also be the list of a column's values.
    if not all(TYPE.fullmatch(kind) or " " in kind for kind in types) or not all(map(ROLE.fullmatch, flags)):
        return False
    if not all(roles) and "class" in flags:
        return True
    # The letters alone could be data, so they count only with tabs and a column that has no role.
    has_gap = reading.separator == "\t" and sum(map(bool, roles)) < len(types)
    return bool(keywords) and (has_gap or "class" in flags or bool({"discrete", "continuous"} & {*keywords}))
