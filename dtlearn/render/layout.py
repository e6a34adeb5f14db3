"""Where things go: the width of a text, and Graphviz, which places a tree's boxes."""

from threading import Lock
from unicodedata import east_asian_width

LONGEST = 22  # characters of a label
GRAPHVIZ = Lock()  # it keeps global state


def text_width(text: str, size: float) -> float:
    """Estimated, as the server need not have the reader's fonts."""
    return size * sum(
        1 if east_asian_width(char) in "WF" else 0.74 if char in "mw@%" or char.isupper() else 0.54 for char in text
    )


def clipped(text: str) -> str:
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def run_graphviz(source: str, kind: str, arguments: str = "") -> bytes:
    import pygraphviz

    with GRAPHVIZ:
        return bytes(pygraphviz.AGraph(string=source).draw(format=kind, prog="dot", args=arguments))
