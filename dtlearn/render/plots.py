"""The small plots within a working, as SVG."""

from html import escape

from dtlearn.notation.document import Curve, Dealing, Roc
from dtlearn.notation.figures import figure
from dtlearn.render.layout import (
    clipped,
)


def curve_svg(curve: Curve) -> str:
    xs, ys = zip(*curve.points, strict=True)
    left, right, top, bottom = 52, 430, 20, 84

    def place(x: float, y: float) -> tuple[float, float]:
        return (
            round(left + (right - left) * (x - xs[0]) / (xs[-1] - xs[0] or 1), 1),
            round(bottom - (bottom - top) * (y - min(ys)) / (max(ys) - min(ys) or 1), 1),
        )

    line, best = " ".join("{},{}".format(*place(*point)) for point in curve.points), place(*curve.best)
    labels = [
        (left - 9, top + 4, "end", figure(max(ys))),
        (left - 9, bottom + 4, "end", figure(min(ys))),
        (left, 104, "start", f"{xs[0]:.6g}"),
        (right, 104, "end", f"{xs[-1]:.6g}"),
        ((left + right) // 2, 104, "middle", clipped(curve.x_title)),
        (left, 10, "start", curve.y_title),
    ]
    return (
        f'<svg class="dt-curve result" viewBox="0 0 440 108" role="img" aria-label="{escape(curve.y_title)}">'
        f'<path class="axis" d="M{left} {top - 4}V{bottom + 6}H{right}"/><polyline points="{line}"/>'
        f'<circle cx="{best[0]}" cy="{best[1]}" r="5"/>'
        + "".join(
            f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>' for x, y, anchor, text in labels
        )
        + "</svg>"
    )


def dealing_svg(dealing: Dealing) -> str:
    left, pitch, parts = 24, min(30, 416 / dealing.rows), []
    line = 16 if len(dealing.tested) > 10 or dealing.lit else 22
    for place, (fold, rows) in enumerate(dealing.tested.items()):
        y, faint = place * line + line // 2, dealing.lit not in (None, fold)
        marks = "".join(f"M{left + (row + 0.5) * pitch:.1f} {y - 6}v12" for row in rows)
        parts.append(
            f'<g class="{"faint" * faint}" stroke-width="{0.8 * pitch:.2f}">'
            f'<text x="{left - 6}" y="{y + 4}" text-anchor="end">{fold}</text>'
            f'<path class="training" d="M{left + 0.1 * pitch:.2f} {y}h{pitch * dealing.rows:.1f}" '
            f'stroke-dasharray="{0.8 * pitch:.3f} {0.2 * pitch:.3f}"/><path class="test" d="{marks}"/></g>'
        )
    return (
        f'<svg class="dt-dealing" viewBox="0 0 444 {line * len(parts)}" preserveAspectRatio="xMinYMin" role="img" '
        f'aria-label="{escape(dealing.description)}">{"".join(parts)}</svg>'
    )


def roc_svg(roc: Roc) -> str:
    line = " ".join(f"{50 + 220 * x:.1f},{230 - 220 * y:.1f}" for x, y in roc.points)
    ticks = "".join(
        f'<text x="{50 + 220 * at}" y="246" text-anchor="middle">{at:g}</text>'
        f'<text x="44" y="{234 - 220 * at}" text-anchor="end">{at:g}</text>'
        for at in (0, 0.5, 1)
    )
    return (
        f'<svg class="dt-curve dt-roc" viewBox="0 0 290 270" role="img" aria-label="ROC">'
        f'<path class="axis" d="M50 10V230H270M50 230L270 10"/><polyline points="{line}"/>{ticks}'
        f'<text x="160" y="264" text-anchor="middle">{escape(roc.x_title)}</text>'
        f'<text transform="translate(14 120) rotate(-90)" text-anchor="middle">{escape(roc.y_title)}</text></svg>'
    )
