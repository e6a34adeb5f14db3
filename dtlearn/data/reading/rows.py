"""Raw rows of text, and the small measures that the guesses about a layout share."""

from dtlearn.data.reading import numbers

Row = list[str]
SAMPLE = 500  # rows that a guess looks at


def count_filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def measure_reach(row: Row) -> int:
    """The width without trailing separators."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def is_number(cell: str) -> bool:
    return any(numbers.parse(cell, mark) is not None for mark in numbers.STYLES)


def is_unknown(cell: str) -> bool:
    return cell.lower() in numbers.UNKNOWN_NUMBER


def sample_column(rows: list[Row], j: int) -> list[str]:
    return [row[j].strip() for row in rows[:SAMPLE] if j < len(row)]
