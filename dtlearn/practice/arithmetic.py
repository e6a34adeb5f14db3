"""What a student types for a number. It is parsed and walked, never executed."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from dtlearn.i18n import InputError, _

LONGEST = 400
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
# The course's logarithm is to base 2, so that is what a bare "log" means.
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log2,
    "log2": math.log2,
    "ln": math.log,
    "lg": math.log10,
    "log10": math.log10,
    "sqrt": math.sqrt,
    "abs": abs,
}
SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "[": "(", "]": ")", "。": ".", "²": "**2"}
)


class Typed(NamedTuple):
    value: float
    decimals: int | None  # the fewest decimals among its numbers; 0 for one whole number, None for a sum of them


def parse(text: str) -> Typed:
    source = unicodedata.normalize("NFKC", text[: LONGEST + 1].translate(SIGNS)).lower().strip().lstrip("'=≈ ")
    source = re.sub(r"\([^()]*[<>≤≥][^()]*\)$", "", source).strip()  # a gain with its cut: 0.243 (<=5.5)
    source = re.split("[=≈]", source)[-1].strip()  # working that is shown ends with its result
    source = re.sub(r"\s*(bits?|比特|个|片|leaves|leaf)$", "", source)
    if re.fullmatch(r"-?\d+,\d+%?", source):
        source = source.replace(",", ".")
    decimals = [len(digits) + 2 * bool(percent) for digits, percent in re.findall(r"\.(\d+)\s*(%?)", source)]
    decimals += [2] * bool(re.fullmatch(r"\d+\s*%", source))
    decimals += [0] * bool(re.fullmatch(r"-?\d+", source))
    source = re.sub(r"(?<=[\d)])\s*x\s*(?=[\d(l])", "*", source.replace("%", "/100").replace("log_", "log"))
    source = re.sub(r"(?<![a-z\d.])([\d.]+|(?<=\)))\s*(?=[(ls])", r"\1*", source)  # 2(…) and 9/14 log2(…) are products
    source = re.sub(r"\)\s*(?=[(ls\d])", ")*", source)
    try:
        if len(text) > LONGEST:
            raise ValueError
        value = _value(ast.parse(source, mode="eval").body)
        if not math.isfinite(value):
            raise ValueError
    except (SyntaxError, ValueError, ArithmeticError, KeyError, RecursionError, MemoryError):
        raise InputError(
            _("Not a number. Type a decimal, a fraction, or an expression such as -3/8*log2(3/8).")
        ) from None
    return Typed(value, min(decimals, default=None))


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op, operand):
            return OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, ast.Mult(), ast.Call() as right):
            factor = _value(left)
            return factor and factor * _value(right)  # 0 log 0 is 0
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name("log"), [argument, base], []):  # as a spreadsheet writes it
            return math.log(_value(argument), _value(base))
        case ast.Call(ast.Name(name), [argument], []):
            return FUNCTIONS[name](_value(argument))
    raise ValueError
