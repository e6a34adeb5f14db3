"""How numbers are printed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import isfinite

from dtlearn.data.grid import number_text
from dtlearn.i18n import _

decimals: ContextVar[int] = ContextVar("decimals", default=3)


@contextmanager
def rounding(count: int) -> Iterator[None]:
    token = decimals.set(count)
    try:
        yield
    finally:
        decimals.reset(token)


def figure(value: float) -> str:
    """A result, with halves rounded up as by hand. A small one keeps two significant digits."""
    if value != value:
        return _("undefined")
    count = decimals.get()
    if not isfinite(value) or abs(value) >= 1e15 or 1e-12 < abs(value) < 0.5 * 10**-count:
        return f"{value:.2g}".replace("-", "−")
    if 1e-12 < abs(value) < 10 ** (1 - count) and len(short := f"{value:.2g}") > len(f"{value:.{count}f}"):
        return short.replace("-", "−")
    rounded = Decimal(f"{value:.12f}").quantize(Decimal(10) ** -count, ROUND_HALF_UP, Context(prec=40))
    return f"{rounded if rounded else abs(rounded):f}".replace("-", "−")


def amount(value: float) -> str:
    """A number of rows: 5, or with divided rows 4+4/13."""
    if abs(value - round(value)) < 1e-9:
        return str(round(value))
    exact = Fraction(value).limit_denominator(200)
    if abs(exact - value) > 1e-9:
        # A small weight keeps four digits: it is about to be divided by another.
        return f"{value:.{decimals.get()}f}" if value >= 1 else f"{value:.{decimals.get() + 1}g}"
    whole, part = divmod(exact, 1)
    return f"{whole}+{part}" if whole else str(part)


def percent(share: float) -> str:
    return _("undefined") if share != share else f"{100 * share:.1f}%"


def threshold_text(threshold: float, lower: float, upper: float) -> str:
    """A long threshold is cut short, but never so short that a training row would change sides."""
    for digits in range(8, 15):
        if lower <= (short := float(f"{threshold:.{digits}g}")) < upper and lower <= threshold < upper:
            return number_text(short)
    return number_text(threshold)
