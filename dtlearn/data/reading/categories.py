"""Judgements about columns of words: which spellings are one value, and which words mark a gap."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from dtlearn.data.grid import Cells
from dtlearn.data.table import Column
from dtlearn.i18n import Note

GAPS = {"na", "n/a", "#n/a", "nan", "null", "缺失"}  # not None or -, which are often meant as values
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_FULL_STOP = re.compile(r"(?<=\w)[.。]$")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\u200e\u200f\ufeff\xad]")
_SHORT_WORDS = {"y", "n", "t", "f", "m", "no", "ok", "up", "on", "hi", "lo", "na"}
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_REGION = re.compile(r"(?!NO|OK|NA)[A-Z]{2}|EMEA|APAC|LATAM")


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


def find_gaps(texts: Collection[str]) -> list[str]:
    """The words in a column that mean unknown. Among codes like EU and AS, NA is North America."""
    gaps = [text for text in texts if len(text) < 5 and text.lower() in GAPS]
    others = [text for text in texts if text not in gaps and text not in ("", "?")] if "NA" in gaps else []
    are_regions = all(map(str.isupper, others)) and any(map(_REGION.fullmatch, others))
    return [text for text in gaps if text != "NA" or not are_regions]


def likely_gaps(columns: Iterable[Column]) -> dict[str, str]:
    """By column, a word like NA that was kept as a value."""
    found = {column.name: [value for value in column.labels[:1000] if value.lower() in GAPS] for column in columns}
    return {name: words[0] for name, words in found.items() if words}
