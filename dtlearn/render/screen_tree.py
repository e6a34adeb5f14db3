"""A tree for the browser, as SVG. Graphviz places the boxes; we draw them, so that CSS can reveal them."""

from functools import lru_cache
from html import escape

import graphviz

from dtlearn.notation.document import Box, Diagram
from dtlearn.render.layout import LONGEST, clipped, run_graphviz, text_width
from dtlearn.render.palette import colour

BOX_HEIGHT, LABEL_HEIGHT, MARGIN = 54, 20, 12


@lru_cache(maxsize=256)
def _layout(nodes: tuple[tuple[int, int | None, int], ...]) -> dict[int, tuple[float, float]]:
    """Each box's centre, from its id, parent and width. No text goes to Graphviz."""
    dot = graphviz.Digraph(
        graph_attr={"ordering": "out", "nodesep": "0.1", "ranksep": "0.36", "splines": "none"},
        node_attr={"shape": "box", "fixedsize": "true", "label": "", "height": str((BOX_HEIGHT + LABEL_HEIGHT) / 72)},
    )
    for node, parent, width in nodes:
        dot.node(str(node), width=f"{width / 72:.3f}")
        if parent is not None:
            dot.edge(str(parent), str(node))
    lines = [line.split() for line in run_graphviz(dot.source, "plain").decode().splitlines()]
    height = float(lines[0][3])
    return {int(line[1]): (72 * float(line[2]), 72 * (height - float(line[3]))) for line in lines if line[0] == "node"}


def diagram_svg(diagram: Diagram) -> str:
    boxes = diagram.boxes
    # One width for all, so that an undecided box gives nothing away.
    width = round(
        14
        + max(
            max(
                text_width(clipped(box.title), 15),
                text_width(clipped(box.becomes), 15),
                text_width(box.caption, 13),
                44,
            )
            for box in boxes
        )
    )
    room = {box.id: max(width, round(text_width(clipped(box.edge), 14)) + 4) for box in boxes}
    centres = _layout(tuple((box.id, box.parent, room[box.id]) for box in boxes))
    right = max(centres[box.id][0] + room[box.id] / 2 for box in boxes)
    bottom = max(y for _x, y in centres.values()) + BOX_HEIGHT
    wide = right + 2 * MARGIN
    view = f"{-MARGIN} 0 {wide:.0f} {bottom:.0f}"
    # In a document it may shrink to fit the screen's height, until its text would be too small.
    sizes = f"--least:{0.6 * wide:.0f}px;--most:{min(1.15, 420 / bottom) * wide:.0f}px;--natural:{wide:.0f}px"
    return (
        f'<svg class="dt-tree" viewBox="{view}" data-whole="{view}" style="{sizes}" '
        f'role="img" aria-label="{escape(diagram.description)}">'
        + "".join(_box(box, centres, width) for box in reversed(boxes))
        + "</svg>"
    )


def _box(box: Box, centres: dict[int, tuple[float, float]], width: float) -> str:
    (x, y), top = centres[box.id], LABEL_HEIGHT / 2 - BOX_HEIGHT / 2
    times = {
        "node": box.id,
        "parent": box.parent,
        "born": box.born,
        "decided": box.decided,
        "gone": box.gone,
        "jump": box.jump,
        "cut": box.cut_at,
        "opens": box.opens,
    }
    data = "".join(f' data-{name}="{value}"' for name, value in times.items() if value is not None)
    states = {"leaf": box.leaf, "lit": box.lit, "gone": box.gone == 0, "cut": box.cut_at == 0}
    classes = " ".join(["node", *(name for name, holds in states.items() if holds)])
    parts = [
        f'<g class="{classes}"{data} data-x="{x:.0f}" data-y="{y:.0f}" transform="translate({x:.1f} {y:.1f})" '
        f'style="--class:{colour(box.colour)}">'
    ]
    if box.parent is not None:
        dx, dy = centres[box.parent][0] - x, centres[box.parent][1] - y + top + BOX_HEIGHT
        end = top - LABEL_HEIGHT
        parts.append(
            f'<path class="edge" d="M{dx:.0f} {dy:.0f}C{dx:.0f} {(dy + end) / 2:.0f} 0 {(dy + end) / 2 - 6:.0f} 0 '
            f'{end}"/>'
        )
    parts.append(_text("label", top - 5, box.edge))
    parts.append(f'<rect class="frame" x="{-width / 2}" y="{top}" width="{width}" height="{BOX_HEIGHT}"/>')
    parts += [
        _text("ask", top + 20, "?"),
        _text("title", top + 20, box.title),
        _text("becomes", top + 20, box.becomes),
        _text("caption", top + 47, box.caption),
        _text("undrawn", top + BOX_HEIGHT + 13, f"+{box.hidden}" if box.hidden else ""),
    ]
    left = -width / 2 + 8
    for code, share in enumerate(box.shares):
        if share:
            parts.append(
                f'<rect class="share" x="{left:.1f}" y="{top + 26}" width="{share * (width - 16):.1f}" height="7" '
                f'fill="{colour(code)}"/>'
            )
            left += share * (width - 16)
    return "".join(parts) + "</g>"


def _text(kind: str, y: float, text: str) -> str:
    whole = f"<title>{escape(text)}</title>" if len(text) > LONGEST else ""
    return f'<text class="{kind}" y="{y}">{whole}{escape(clipped(text))}</text>' if text else ""
