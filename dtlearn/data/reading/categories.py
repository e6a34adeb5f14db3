"""Judgements about columns of words: which spellings are one value, and which columns only name the rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from dtlearn.data.grid import Cells
from dtlearn.data.table import Column
from dtlearn.i18n import Note

MANY_VALUES = 30
_GAPS = {"na", "n/a", "#n/a", "nan", "null", "缺失"}  # not None or -, which are often meant as values
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_FULL_STOP = re.compile(r"(?<=\w)[.。]$")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\u200e\u200f\ufeff\xad]")
_SHORT_WORDS = {"y", "n", "t", "f", "m", "no", "ok", "up", "on", "hi", "lo", "na"}
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?id|rid|tid|no\.?|nr|index|row|row ?number|#\d*|unnamed: 0|.*[编編序学][号號])|.*[a-z]I[dD]"
)
_COUNTER = re.compile(
    r".*(id|no|nr|num|number|name|号|號)|s/?n|sr|sl|serial|obs.*|day|example|sample|case|instance|record"
    r"|patient|student|customer|user|subject|person|item|样本|样例|姓名"
)
_NUMBERED = re.compile(r"([^\W\d]+[ _-]?)\d+")
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?([ T].*)?")


def normalise(text: str) -> str:
    """What is left of a spelling without letter case, full-width forms, composed accents or a closing full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_NARROW))
    return _FULL_STOP.sub("", " ".join(text.casefold().split()))


def tidy(text: str) -> str:
    """Without stray spaces and invisible characters."""
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())


def encode(
    name: str, cells: Cells, unknown: Collection[str], keep_case: bool
) -> tuple[tuple[str, ...], np.ndarray, list[Note]]:
    """The values in order of appearance, and each row's code."""
    texts = list(map(tidy, cells.texts))
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    for text, count in zip(texts, np.bincount(cells.codes, minlength=len(texts)).tolist(), strict=True):
        if count and text not in unknown:
            group = spellings[normalise(text)]
            group[text] = group.get(text, 0) + count
    usual, merged, apart = {}, [], []
    for word, group in spellings.items():
        if len(group) > 1 and not keep_case:
            if _case_has_meaning(word) or any(re.fullmatch("[a-z][A-Z]", spelling) for spelling in group):
                apart.append(" / ".join(group))
            else:
                usual.update(dict.fromkeys(group, max(group, key=group.__getitem__)))
                merged.append(" / ".join(group))
    index: dict[str, int] = {}
    codes = [np.nan if text in unknown else index.setdefault(usual.get(text, text), len(index)) for text in texts]
    notes = []
    if merged:
        notes.append(
            Note(
                "In “{name}”, spellings that differ only in letter case or typing are one value: {spellings}.",
                name=name,
                spellings="; ".join(merged[:5]),
            )
        )
    if apart:
        notes.append(
            Note(
                "In “{name}”, letter case may be the meaning, so these stay apart: {spellings}.",
                name=name,
                spellings="; ".join(apart[:5]),
            )
        )
    return tuple(index), np.array(codes, dtype=float)[cells.codes], notes


def _case_has_meaning(word: str) -> bool:
    """Yes and yes are a slip. AA and Aa, or grades A and a, may well be two things."""
    return (
        word.isascii()
        and word.isalpha()
        and word not in _SHORT_WORDS
        and (len(word) == 1 or bool(_GENOTYPE.fullmatch(word)))
    )


def is_identifier(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> bool:
    """Every value of such a column is its own pure branch, so it would win the root and predict nothing."""
    named = bool(_IDENTIFIER.fullmatch(name))
    counted = bool(_COUNTER.fullmatch(re.sub(r"[\s._-]", "", name.lower())))
    if len(data) < 3:
        return False
    if values is not None:
        prefixes = {match and match[1] for match in map(_NUMBERED.fullmatch, values[:50])}
        numbered = len(data) > 4 and len(prefixes) == 1 and None not in prefixes  # P1, P2, P3 …
        return len(values) >= 0.9 * len(data) and (named or counted or numbered or len(data) >= 8)
    if named and np.isfinite(data).all():
        return bool((data == np.round(data)).all()) and len(np.unique(data)) >= 0.9 * len(data)
    return counted and bool(np.isfinite(data).all() and (np.diff(np.sort(data)) == 1).all())


def reason_to_leave_out(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> Note | None:
    if values and len(values) > MANY_VALUES and _are_dates(values):
        return Note("“{name}” holds many different dates, so it is left out.", name=name)
    if is_identifier(name, data, values):
        return Note("“{name}” looks like a row identifier, so it is left out.", name=name)
    return None


def doubt_about(name: str, data: np.ndarray, values: tuple[str, ...] | None) -> Note | None:
    """For a column that is used as it is, though that may not be what was meant."""
    if values is None:
        counts = (
            len(data) >= 8
            and data[0] in (0, 1)
            and data[1] == data[0] + 1
            and (data == data[0] + np.arange(len(data))).all()
        )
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


def likely_gaps(columns: Iterable[Column]) -> dict[str, str]:
    """By column, a word like N/A. Among words it is a value, as NA may be North America, but it is more often a gap."""
    found = {column.name: [value for value in column.labels[:1000] if value.lower() in _GAPS] for column in columns}
    return {name: words[0] for name, words in found.items() if words}


def _are_dates(values: tuple[str, ...]) -> bool:
    return all(_DATE.fullmatch(text) for text in values[:50])
