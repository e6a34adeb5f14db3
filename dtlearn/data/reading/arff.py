"""ARFF, read as Weka reads it: commas and white space part values alike, and % starts a comment anywhere."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtlearn.data import limits
from dtlearn.data.grid import Cells, Grid, Reading, from_rows, number_text, unique_names
from dtlearn.i18n import InputError, _

TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\s,{}%]+""", re.ASCII)
NOT_PLAIN = re.compile(r"""['"%{}]|[^\0-\x7f]""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
Lines = Iterator[tuple[int, list[str]]]


class Attribute(NamedTuple):
    name: str
    numeric: bool = False
    values: tuple[str, ...] | None = None

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving the attribute out."""
        return "0" if self.numeric else self.values[0] if self.values else "?"


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str, reading: Reading) -> Grid:
    lines = _split_lines(text)
    attributes = _read_header(lines)
    data = []
    for line in lines:
        data.append(line)
        limits.check_shape(len(data), len(attributes))
    numbers = [number for number, _tokens in data]
    weights = [_pop_weight(*line) for line in data]
    omitted = [attribute.omitted for attribute in attributes]
    rows = [_fill_row(number, tokens, omitted) for number, tokens in data]
    grid = from_rows([attribute.name for attribute in attributes], rows, lines=np.array(numbers, int), reading=reading)
    columns = [_read_column(*pair, grid.lines) for pair in zip(attributes, grid.columns, strict=True)]
    declared = {
        name: attribute.values
        for name, attribute in zip(grid.names, attributes, strict=True)
        if attribute.numeric or attribute.values is not None
    }
    if any(weights):
        weight = unique_names([*grid.names, "weight"])[0][-1]
        columns.append(Cells.of([text or "1" for text in weights]))
        declared[weight] = None
        grid = replace(grid, names=(*grid.names, weight), target=grid.names[-1], weight=weight)
    return replace(grid, columns=tuple(columns), declared=declared)


def _fault(line: int, fault: str) -> InputError:
    return InputError(_("The ARFF file has a fault near line {line}: {fault}.", line=line, fault=fault))


def _split_lines(text: str) -> Lines:
    """Tokens keep their quotes, which tell the value '{' from a brace."""
    for number, line in enumerate(text.split("\n"), 1):
        if not NOT_PLAIN.search(line):
            tokens = line.replace(",", " ").split()
        else:
            tokens = TOKEN.findall(line)
            if tokens[-1].startswith("%"):
                tokens.pop()
            if "'" in tokens or '"' in tokens:
                raise _fault(number, _("a quotation mark is never closed"))
        if tokens:
            yield number, tokens


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[0] != token[-1]:
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1]).strip()


def _read_header(lines: Lines) -> list[Attribute]:
    attributes: list[Attribute] = []
    number = 1
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() == "@attribute":
            attributes.append(_read_attribute(number, rest))
            limits.check_shape(0, len(attributes))
        elif keyword.lower() != "@relation":
            break
    raise _fault(number, _("@attribute lines and then @data are expected"))


def _read_attribute(line: int, tokens: list[str]) -> Attribute:
    name, kind = [*tokens, "", ""][:2]
    name = _unquote(name)
    if kind == "{":
        if "}" not in tokens:
            raise _fault(line, _("a brace is never closed"))
        return Attribute(name, values=tuple(dict.fromkeys(filter(None, map(_unquote, tokens[2 : tokens.index("}")])))))
    kind = kind.lower().partition("[")[0]  # a range after the type is ignored
    if kind not in ("numeric", "real", "integer", "string", "date"):
        raise _fault(
            line,
            _(
                "the type of “{name}” must be numeric, string, date or a list in braces, "
                "and a name with spaces needs quotes",
                name=name,
            ),
        )
    return Attribute(name, numeric=kind not in ("string", "date"))


def _pop_weight(line: int, tokens: list[str]) -> str:
    if len(tokens) < 4 or tokens[-1] != "}" or tokens[-3] != "{":
        return ""
    weight = _read_number(tokens[-2])
    if weight is None or not 0 <= float(weight) < np.inf:
        raise _fault(line, _("a row's weight must be a number, 0 or more"))
    del tokens[-3:]
    return weight


def _fill_row(line: int, tokens: list[str], omitted: list[str]) -> list[str]:
    width = len(omitted)
    if tokens[0] != "{":
        if len(tokens) != width:
            raise _fault(
                line,
                _("the row has {found} values, but {width} attributes are declared", found=len(tokens), width=width),
            )
        return tokens
    if tokens[-1] != "}":
        raise _fault(line, _("a brace is never closed"))
    row = omitted.copy()
    for index, value in zip(tokens[1:-1:2], tokens[2::2], strict=False):
        if value == "}" or not index.isdecimal() or len(index) > 9 or int(index) >= width:
            raise _fault(line, _("a sparse row needs pairs of an index from 0 to {last} and a value", last=width - 1))
        row[int(index)] = value
    return row


def _read_number(text: str) -> str | None:
    try:
        return number_text(float(text))
    except ValueError:
        return None


def _read_column(attribute: Attribute, cells: Cells | np.ndarray, lines: np.ndarray) -> Cells:
    assert isinstance(cells, Cells)
    allowed = set(attribute.values or ())
    texts = []
    for code, text in enumerate(map(_unquote, cells.texts)):
        value = "" if text in ("?", "") else _read_number(text) if attribute.numeric else text
        if value is None or (value and attribute.values is not None and value not in allowed):
            raise _fault(
                lines[(cells.codes == code).argmax()],
                _("“{text}” is not a value that “{name}” is declared to take", text=text[:60], name=attribute.name),
            )
        texts.append(value)
    # 1.0 and 1, or 'a' and a, have become one text.
    distinct = Cells.of(texts)
    return Cells(distinct.texts, distinct.codes[cells.codes])
