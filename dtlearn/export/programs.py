"""The tree as a program in Python, C or Java."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from dtlearn.export.decisions import Branching, Decisions, Test

FUNCTION_DEPTH, FUNCTION_NODES = 12, 150  # compilers limit nesting and the size of a method
FUNCTION_TESTS, LINE_VALUES = 60, 8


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
    "text({}) == {}",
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
UNKNOWN = [{unknown}, "<NA>"]


def text(cell):
    return str(cell).strip()


def unknown(cell):
    return cell is None or text(cell) in UNKNOWN or cell != cell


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
    "is({}, {})",
    " || ",
    " && ",
    "if ({}) {{",
    "}",
    "return {};",
    "return REFUSED;",
    "{kind} {name}(const char *const row[]) {{",
    """\
/* A decision tree written by dtlearn. predict() takes the cells as UTF-8, in the order of COLUMNS. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#include <shellapi.h>
#ifdef _MSC_VER
#pragma comment(lib, "shell32")
#endif
#endif

#define REFUSED {refused} /* for a row with an unknown value that if-statements can't follow */
const char *const COLUMNS[] = {{{columns}}};
const char *const UNKNOWN[] = {{{unknown}}};

/* Past any spaces, the no-break and the full-width one included. */
const char *skip(const char *text) {{
    for (;; text++) {{
        if (strncmp(text, "\\343\\200\\200", 3) == 0) text += 2;
        else if (strncmp(text, "\\302\\240", 2) == 0) text += 1;
        else if (!*text || !strchr(" \\t\\r\\n", *text)) return text;
    }}
}}

int is(const char *cell, const char *value) {{
    cell = skip(cell);
    return strncmp(cell, value, strlen(value)) == 0 && !*skip(cell + strlen(value));
}}

int unknown(const char *cell) {{
    for (size_t i = 0; cell && i < sizeof UNKNOWN / sizeof *UNKNOWN; i++)
        if (is(cell, UNKNOWN[i])) return 1;
    return !cell;
}}

/* Text in another encoding, such as GBK, would match no value and get a wrong answer. */
int garbled(const char *cell) {{
    for (int due = 0;; cell++) {{
        unsigned char byte = *cell;
        if ((due > 0) != (byte >> 6 == 2) || byte == 0xC0 || byte == 0xC1 || byte > 0xF4) return 1;
        if (!byte) return 0;
        due = due ? due - 1 : (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
    }}
}}

double number(const char *cell) {{
    char *rest;
    double value = strtod(skip(cell), &rest);
    return *skip(rest) ? NAN : value;
}}

{functions}
int main(int argc, char **argv) {{
#ifdef _WIN32 /* which hands over the arguments in the system's own encoding */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    argv = calloc(argc, sizeof *argv);
    for (int i = 0; i < argc; i++) {{
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, argv[i] = malloc(size), size, NULL, NULL);
    }}
    SetConsoleOutputCP(CP_UTF8);
#endif
    if ((size_t) argc != 1 + sizeof COLUMNS / sizeof *COLUMNS) {{
        fputs("Give one argument for each column.\\n", stderr);
        return 2;
    }}
    {kind} answer = predict((const char *const *) argv + 1);
    if ({is_refused}) {{
        fputs("A value is unknown, is not a number, or is not in UTF-8.\\n", stderr);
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
    "text({}).equals({})",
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
    static final java.util.List<String> UNKNOWN = java.util.Arrays.asList({unknown});
    static final java.util.regex.Pattern PADDING = java.util.regex.Pattern.compile("(?U)^\\\\s+|\\\\s+$");

    static String text(String cell) {{ return PADDING.matcher(cell).replaceAll(""); }}

    static boolean unknown(String cell) {{ return cell == null || UNKNOWN.contains(text(cell)); }}

    static double number(String cell) {{
        double value = Double.parseDouble(text(cell));
        if (Double.isNaN(value)) throw new NumberFormatException(cell);
        return value;
    }}

{functions}
    public static void main(String[] row) {{ System.out.println(predict(row)); }}
}}
""",
    ("String", "double"),
)


def program(decisions: Decisions, language: Language) -> bytes:
    todo = [(decisions.tree.root, 0)]  # a node, and which lot of its branches
    tree, kind = decisions.tree, language.kinds[decisions.regression]

    def literal(value: str | float) -> str:
        return language.text(value) if isinstance(value, str) else repr(value)

    def guarded(condition: str, body: Iterator[str] | list[str]) -> list[str]:
        return [
            language.begin.format(condition),
            *("    " + line for line in body),
            *([language.end] if language.end else []),
        ]

    def call(node: int, lot: int = 0) -> list[str]:
        todo.append((node, lot))
        return [language.give.format(f"{name_function(node, lot)}(row)")]

    def name_function(node: int, lot: int) -> str:
        return f"node{node}_{lot}" if lot else "predict" if node == tree.root else f"node{node}"

    @cache
    def lots_of(node: int) -> tuple[Branching, list[list[tuple[Test, int]]]]:
        """A node's tests in lots that each fit a function, with a long list of values cut into short ones."""
        branching = decisions.branching(node)
        tests = [
            (test[i : i + LINE_VALUES], child)
            for test, child in branching.branches
            for i in range(0, len(test), LINE_VALUES)
        ]
        return branching, [tests[i : i + FUNCTION_TESTS] for i in range(0, len(tests) or 1, FUNCTION_TESTS)]

    def statements(node: int, depth: int, budget: list[int], lot: int = 0) -> list[str]:
        answer = [language.give.format(literal(decisions.answer(node)))]
        if tree.is_leaf(node):
            return answer
        if depth > FUNCTION_DEPTH or budget[0] <= 0:
            return call(node)
        (column, branches, unknown), lots = lots_of(node)
        budget[0] -= sum(len(test) for test, _child in lots[lot])
        name = language.text(decisions.names[column])
        cell, lines = language.cell(column, name), []
        if not lot:
            refusal = [language.refuse.format(name=name)]
            way = (
                refusal
                if unknown is None
                else answer
                if unknown == node
                else statements(unknown, FUNCTION_DEPTH + 1, budget)
            )
            lines += guarded(f"unknown({cell})", way)
            if language is C:  # the others' number() throws, and their text has one encoding
                lines += guarded(
                    f"isnan(number({cell}))" if decisions.columns[column].numeric else f"garbled({cell})", refusal
                )
        repeated = {unknown, *(child for test, child in branches if len(test) > LINE_VALUES)}
        for test, child in lots[lot]:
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
                condition, statements(child, FUNCTION_DEPTH + 1 if child in repeated else depth + 1, budget)
            )
        # After the last lot comes a value that no training row here had.
        return [*lines, *(call(node, lot + 1) if lots[lot + 1 :] else answer)]

    written: dict[tuple[int, int], str] = {}
    while todo:
        if (wanted := todo.pop()) not in written:
            head = language.function.format(kind=kind, name=name_function(*wanted))
            body = [
                head,
                *("    " + line for line in statements(wanted[0], 0, [FUNCTION_NODES], wanted[1])),
                language.end,
            ]
            written[wanted] = "".join("    " * (language is JAVA) + line + "\n" for line in body)
    functions = [written[key] for key in sorted(written)]  # a function calls only later ones, which C wants first
    return language.frame.format(
        columns=", ".join(map(language.text, decisions.names)),
        unknown=", ".join(map(language.text, decisions.unknown)),
        functions="\n".join(functions[::-1]),
        kind=kind,
        refused="NAN" if decisions.regression else "NULL",
        is_refused="isnan(answer)" if decisions.regression else "!answer",
        format="%.17g" if decisions.regression else "%s",
    ).encode()
