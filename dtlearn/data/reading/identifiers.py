"""Columns that only name or count the rows. Each value would be its own pure branch, and predict nothing."""

import re

import numpy as np

from dtlearn.i18n import Note

MANY_VALUES = 30
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?id|rid|tid|no\.?|nr|index|row|row ?number|#\d*|unnamed: 0|.*[编編序学][号號])|.*[a-z]I[dD]"
)
_ROW_WORD = re.compile(
    r"s/?n|sr|sl|serial|obs.*|day|example|sample|case|instance|record"
    r"|patient|student|customer|user|subject|person|item|样本|样例|姓名"
)
_COUNTER = re.compile(rf".*(id|no|nr|num|number|name|号|號)|{_ROW_WORD.pattern}")
_NUMBERED = re.compile(r"([^\W\d]+[ _-]?)\d+")
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?([ T].*)?")


def is_identifier(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> bool:
    word = re.sub(r"[\s._-]", "", name.lower())
    named, of_rows = bool(_IDENTIFIER.fullmatch(name)), bool(_ROW_WORD.fullmatch(word))
    counted = bool(_COUNTER.fullmatch(word))
    if values is None and not (named or counted or name == "X1"):
        return False
    known = data[np.isfinite(data)]
    if len(known) < max(3, len(data) / 2):
        return False
    if values is not None:
        numbered = len(known) > 4 and _are_numbered(values)
        return len(values) >= 0.9 * len(known) and (named or counted or numbered or len(known) >= 8)
    if (known != np.round(known)).any():
        return False
    if named:
        return len(np.unique(known)) >= 0.9 * len(known)
    if name == "X1":  # the first column of a file with no header
        return len(data) > 4 and _counts_rows(data)
    rising = len(known) > 4 and bool((np.diff(known) > 0).all())
    return (of_rows and rising) or bool((np.diff(np.sort(known)) == 1).all()) or _counts_rows(data)


def _are_numbered(values: tuple[str, ...]) -> bool:
    """P1, P2, P3 …"""
    prefixes = {match and match[1] for match in map(_NUMBERED.fullmatch, values[:50])}
    return len(prefixes) == 1 and None not in prefixes


def _counts_rows(data: np.ndarray) -> bool:
    return data[0] in (0, 1) and bool(((data == data[0] + np.arange(len(data))) | np.isnan(data)).all())


def reason_to_leave_out(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> Note | None:
    if values and len(values) > MANY_VALUES and _are_dates(values):
        return Note("“{name}” holds many different dates, so it is left out.", name=name)
    if is_identifier(name, data, values):
        return Note("“{name}” looks like a row identifier, so it is left out.", name=name)
    if values and len(values) > MANY_VALUES and 2 * len(values) > np.isfinite(data).sum():
        return Note(
            "“{name}” has {count:,} different values, with under two rows for each, so it is left out.",
            name=name,
            count=len(values),
        )
    return None


def doubt_about(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> Note | None:
    """For a column that is used as it is, though that may not be what was meant."""
    if values is None:
        counts = len(data) >= 8 and data[1] == data[0] + 1 and _counts_rows(data)
        return Note("“{name}” counts the rows. If that is all it means, leave it out.", name=name) if counts else None
    if values and _are_dates(values):
        return Note("“{name}” holds dates. They are kept as text, not put in order of time.", name=name)
    if len(values) > 10 and 2 * sum(value[:1].isdigit() for value in values[:200]) > len(values[:200]):
        odd = next((value for value in values if not re.fullmatch(r"[1-9][\d.,]*|0([.,]\d+)?", value)), values[0])
        return Note(
            "“{name}” is read as categories, not as numbers, because of cells like “{text}”.", name=name, text=odd[:40]
        )
    if len(values) > MANY_VALUES and 10 * len(values) > len(data):
        return Note(
            "“{name}” has {count:,} different values, which flatters its gain. Consider leaving it out.",
            name=name,
            count=len(values),
        )
    return None


def _are_dates(values: tuple[str, ...]) -> bool:
    return all(_DATE.fullmatch(text) for text in values[:50])
