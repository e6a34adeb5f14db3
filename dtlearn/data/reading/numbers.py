"""Numbers as people write them: decimal commas, thousands separators, percentages, 125K, currency signs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

UNKNOWN = frozenset({"", "?", "？"})
# These mean "unknown" among numbers. Among words, None and - are values like any other.
UNKNOWN_NUMBER = UNKNOWN | {
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "none",
    "-",
    "--",
    "–",
    "—",
    ".",
    "缺失",
    "未知",
}

_TAIL = r"(?:[eE][-+]?\d{1,4})?"
_GROUPED = r"(?:[1-9]\d{{0,2}}(?:[{0}' ’]\d{{3}})+|\d+)"
STYLES = {
    ".": re.compile(rf"[-+]?(?:{_GROUPED.format(',')}(?:\.\d*)?|\.\d+){_TAIL}", re.ASCII),
    ",": re.compile(rf"[-+]?(?:{_GROUPED.format('.')}(?:,\d+)?|,\d+){_TAIL}", re.ASCII),
}
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_CURRENCY = re.compile(r"^([-+]?)[$€£¥] ?| ?[€£¥元]$")
_NOT_PLAIN = re.compile(r"[^0-9.eE+\n-]")
_POWERS = {"%": -2, "k": 3, "K": 3, "千": 3, "万": 4, "萬": 4}
_LEADING_ZERO = re.compile(r"0\d+")


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if text[:1] == "(" and text[-1:] == ")" and any(mark in text for mark in ".,$"):  # an accountant's minus
        text = "-" + text[1:-1]
    return _CURRENCY.sub(lambda match: match[1] or "", text)


def parse(text: str, decimal: str) -> float | None:
    text = _bare(text)
    if _INFINITY.fullmatch(text):
        return -np.inf if text[0] == "-" else np.inf
    power = _POWERS.get(text[-1:])
    digits = text[:-1].rstrip() if power else text
    if not STYLES[decimal].fullmatch(digits):
        return None
    digits = re.sub("[,' ’]" if decimal == "." else "[.' ’]", "", digits).replace(",", ".")
    return float(Decimal(digits).scaleb(power)) if power else float(digits)


def parse_all(texts: Sequence[str], decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """Each text's number (NaN if it has none), and which texts are words rather than numbers or unknowns."""
    numbers, is_word = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=bool)
    todo = [i for i, text in enumerate(texts) if len(text) > 4 or text.lower() not in UNKNOWN_NUMBER]
    known = [texts[i] for i in todo]
    if decimal == "." and not _NOT_PLAIN.search("\n".join(known)):
        try:
            numbers[todo] = np.array(known, dtype=float)
            return numbers, is_word
        except ValueError:
            pass  # ranges and dates are spelled with the same characters
    for i in todo:
        number = parse(texts[i], decimal)
        numbers[i], is_word[i] = np.nan if number is None else number, number is None
    return numbers, is_word


def decimal_evidence(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some text can only be read with. 1,234 fits both and proves nothing."""
    proofs, words = [], 0
    for text in texts:
        if "," in text or "." in text:
            fits = [mark for mark in STYLES if parse(text, mark) is not None]
            proofs += fits if len(fits) == 1 else []
            words += not fits and text.lower() not in UNKNOWN_NUMBER
        else:
            words += parse(text, ".") is None and text.lower() not in UNKNOWN_NUMBER
    return set(proofs) if len(proofs) > words else set()


def are_codes(name: str, texts: Sequence[str], rows: int) -> bool:
    """Digits that would lose something as numbers: the zeros of 007, or the last of 18 digits."""
    if not all(text.isdecimal() or text in UNKNOWN for text in texts):
        return False
    long = {text for text in texts if len(text) > 15}
    if len(set(map(float, long))) < len(long):
        return True
    are_amounts = len(texts) > 5 and 2 * len(texts) > rows and not re.search(r"(?i)zip|code|phone|[编码号]", name)
    return not are_amounts and any(map(_LEADING_ZERO.fullmatch, texts))
