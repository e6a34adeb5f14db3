"""What exploring found, on one page."""

from collections.abc import Collection

from dtlearn.explain.exploring import findings, summary_blocks
from dtlearn.explain.flow import draw_flow
from dtlearn.export.web import page
from dtlearn.i18n import _, not_a_choice
from dtlearn.learning.explore import Exploration
from dtlearn.render.file_tree import to_picture
from dtlearn.render.flow import flow_dot

KINDS = ("html", "png", "svg", "pdf")


def write_summary(found: Exploration, name: str, kind: str, toggled: Collection[int] = ()) -> bytes:
    if kind not in KINDS:
        raise not_a_choice(kind, "-o", KINDS)
    title = _("What predicts “{target}” in {table}", target=found.tree.schema.target.name, table=name)
    if kind == "html":
        return page(title, summary_blocks(found, toggled))
    return to_picture(flow_dot(draw_flow(found, toggled), [title, *(text.text for text in findings(found))]), kind)
