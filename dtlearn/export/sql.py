"""The tree as a query."""

from dtlearn.export.decisions import Decisions


def query(decisions: Decisions) -> bytes:
    """One flat CASE, as databases limit nesting. A node's own cases come after those of its branches."""
    tree, cases = decisions.tree, []

    def literal(value: str | float) -> str:
        return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)

    def case(path: dict[object, str], answer: str) -> str:
        return f"    WHEN {' AND '.join(path.values()) or '1 = 1'} THEN {answer}"

    raised = bool((tree.split_of[tree.internal] != tree.internal).any())
    # An entry is a node, or with ~ a node's own answer to an unknown value, or None to refuse one.
    stack: list[tuple[int | None, dict[object, str]]] = [(tree.root, {})]
    while stack:
        node, path = stack.pop()
        cases.append(case(path, "NULL" if node is None else literal(decisions.answer(max(node, ~node)))))
        if node is None or node < 0 or tree.is_leaf(node):
            continue
        column, branches, unknown = decisions.branching(node)
        cell = '"' + decisions.names[column].replace('"', '""') + '"'
        blank = f"({cell} IS NULL OR {cell} IN ('', '?'))"
        if decisions.columns[column].numeric:  # an imported CSV may well hold its numbers as text
            blank = f"({cell} IS NULL OR CAST({cell} AS CHAR(9)) IN ('', '?', 'NA', 'N/A', 'NaN', '-'))"
            cell = f"CAST({cell} AS DOUBLE PRECISION)"
        tests, below = {child: test for test, child in branches}, []
        for child in tree.children(node):
            parts = [
                " AND ".join(f"{cell} {operator.replace('==', '=')} {literal(value)}" for operator, value in part)
                or "1 = 1"
                for part in tests.get(child, [])
            ]
            # A later cut in the same direction is tighter, so it replaces the earlier one and the path stays short.
            plain_cut = tree.split(node).threshold is not None and not raised and unknown in (None, node)
            key = (column, child - tree.firsts[node]) if plain_cut else node
            test = parts[0] if len(parts) == 1 else f"({' OR '.join(parts) or '1 = 0'})"
            if unknown not in (None, node):
                test = f"({blank} OR {test})" if child == unknown else f"NOT {blank} AND {test}"
            below.append((child, path | {key: test}))
        if unknown in (None, node):
            stack.append((None if unknown is None else ~node, path | {"unknown": blank}))
        stack += below
    return (
        "-- A decision tree written by dtlearn, in standard SQL, for a table called data.\n"
        "-- The prediction is NULL for a row with an unknown value that a query can't follow.\n"
        "SELECT *,\n  CASE\n" + "\n".join(cases[::-1]) + "\n  END AS prediction\nFROM data;\n"
    ).encode()
