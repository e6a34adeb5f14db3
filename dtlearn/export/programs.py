"""The tree as a program in Python, C or Java."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from dtlearn.export.decisions import Decisions

FUNCTION_DEPTH, FUNCTION_NODES = 12, 150  # compilers limit nesting and the size of a method


def _c_text(text: str) -> str:
    return (
        '"'
        + "".join(
            chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in text.encode()
        )
        + '"'
    )


@dataclass(frozen=True)
class Language:
    text: Callable[[str], str]
    cell: Callable[[int, str], str]  # from the column's place and its name as a literal
    number: str
    equals: str
    either: str
    both: str
    begin: str
    end: str
    give: str
    refuse: str
    function: str
    frame: str
    kinds: tuple[str, str] = ("", "")  # the type of a class, and of a number


PYTHON = Language(
    repr,
    lambda j, name: f"row[{name}]",
    "number({})",
    "str({}) == {}",
    " or ",
    " and ",
    "if {}:",
    "",
    "return {}",
    'raise ValueError("unknown value: " + {name})',
    "def {name}(row):",
    '''\
"""A decision tree written by dtlearn. predict() takes a dict from column name to cell."""

import sys

COLUMNS = [{columns}]


def unknown(cell):
    return cell is None or str(cell) in ("", "?", "<NA>") or cell != cell


def number(cell):
    if float(cell) != float(cell):
        raise ValueError("not a number")
    return float(cell)


{functions}

if __name__ == "__main__":
    print(predict(dict(zip(COLUMNS, sys.argv[1:]))))
''',
)
C = Language(
    _c_text,
    lambda j, name: f"row[{j}]",
    "number({})",
    "strcmp({}, {}) == 0",
    " || ",
    " && ",
    "if ({}) {{",
    "}",
    "return {};",
    "return REFUSED;",
    "{kind} {name}(const char *const row[]) {{",
    """\
/* A decision tree written by dtlearn. predict() takes the cells as text, in the order of COLUMNS. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFUSED {refused} /* for a row with an unknown value that if-statements can't follow */
const char *const COLUMNS[] = {{{columns}}};

int unknown(const char *cell) {{ return !cell || !*cell || strcmp(cell, "?") == 0; }}

double number(const char *cell) {{
    char *rest;
    double value = strtod(cell, &rest);
    return *rest ? NAN : value;
}}

{functions}
int main(int argc, char **argv) {{
    if ((size_t) argc != 1 + sizeof COLUMNS / sizeof *COLUMNS) {{
        fputs("Give one argument for each column.\\n", stderr);
        return 2;
    }}
    {kind} answer = predict((const char *const *) argv + 1);
    if ({is_refused}) {{
        fputs("unknown value\\n", stderr);
        return 2;
    }}
    printf("{format}\\n", answer);
    return 0;
}}
""",
    ("const char *", "double"),
)
JAVA = Language(
    json.dumps,
    lambda j, name: f"row[{j}]",
    "number({})",
    "{}.equals({})",
    " || ",
    " && ",
    "if ({}) {{",
    "}",
    "return {};",
    'throw new IllegalArgumentException("unknown value: " + {name});',
    "static {kind} {name}(String[] row) {{",
    """\
// A decision tree written by dtlearn. predict() takes the cells as text, in the order of COLUMNS.
class DecisionTree {{
    static final String[] COLUMNS = {{{columns}}};

    static boolean unknown(String cell) {{ return cell == null || cell.isEmpty() || cell.equals("?"); }}

    static double number(String cell) {{
        if (Double.isNaN(Double.parseDouble(cell))) throw new NumberFormatException(cell);
        return Double.parseDouble(cell);
    }}

{functions}
    public static void main(String[] row) {{ System.out.println(predict(row)); }}
}}
""",
    ("String", "double"),
)


def program(decisions: Decisions, language: Language) -> bytes:
    functions, todo = [], [decisions.tree.root]
    tree, kind = decisions.tree, language.kinds[decisions.regression]

    def literal(value: str | float) -> str:
        return language.text(value) if isinstance(value, str) else repr(value)

    def guarded(condition: str, body: Iterator[str] | list[str]) -> list[str]:
        return [
            language.begin.format(condition),
            *("    " + line for line in body),
            *([language.end] if language.end else []),
        ]

    def statements(node: int, depth: int, budget: list[int]) -> list[str]:
        if tree.is_leaf(node):
            return [language.give.format(literal(decisions.answer(node)))]
        if depth > FUNCTION_DEPTH or budget[0] <= 0:
            todo.append(node)
            return [language.give.format(f"node{node}(row)")]
        budget[0] -= tree.widths[node]
        column, branches, unknown = decisions.branching(node)
        name = language.text(decisions.names[column])
        cell, fallback = language.cell(column, name), language.give.format(literal(decisions.answer(node)))
        follows = unknown is not None and unknown != node
        lines = guarded(
            f"unknown({cell})",
            statements(unknown, FUNCTION_DEPTH + 1, budget)
            if follows and unknown is not None
            else [language.refuse.format(name=name) if unknown is None else fallback],
        )
        if language is C and decisions.columns[column].numeric:  # the others' number() throws
            lines += guarded(f"isnan(number({cell}))", [language.refuse])
        for test, child in branches:
            condition = language.either.join(
                language.both.join(
                    language.equals.format(cell, literal(value))
                    if isinstance(value, str)
                    else f"{language.number.format(cell)} {operator} {value!r}"
                    for operator, value in part
                )
                or "1 == 1"
                for part in test
            )
            lines += guarded(
                condition, statements(child, FUNCTION_DEPTH + 1 if child == unknown else depth + 1, budget)
            )
        return [*lines, fallback]  # a value that no training row here had

    done = set()
    while todo:
        if (node := todo.pop()) not in done:
            done.add(node)
            head = language.function.format(kind=kind, name="predict" if node == tree.root else f"node{node}")
            body = [head, *("    " + line for line in statements(node, 0, [FUNCTION_NODES])), language.end]
            functions.append("".join("    " * (language is JAVA) + line + "\n" for line in body))
    return language.frame.format(
        columns=", ".join(map(language.text, decisions.names)),
        functions="\n".join(functions[::-1]),
        kind=kind,
        refused="NAN" if decisions.regression else "NULL",
        is_refused="isnan(answer)" if decisions.regression else "!answer",
        format="%.17g" if decisions.regression else "%s",
    ).encode()
