"""A story as the player's data. Python renders every step; static/player.js only reveals them."""

import json
from collections.abc import Iterable
from html import escape
from typing import Any

from dtlearn.i18n import _, language
from dtlearn.notation.document import Story
from dtlearn.render.html import asset, font_face, legend, to_html
from dtlearn.render.screen_tree import diagram_svg
from dtlearn.render.source import source_html

WINDOW = 32  # steps sent to the browser at a time


def window(story: Story, indexes: Iterable[int]) -> dict[str, Any]:
    steps: dict[int, Any] = {}
    sheets = {"None": ""}
    sources: dict[str, str] = {}
    for index in indexes:
        step, sheet = story.step(index), story.sheet(index)
        if str(sheet) not in sheets:
            diagram = story.diagram(sheet)
            sheets[str(sheet)] = diagram_svg(diagram) + legend(diagram)
        if step.source and step.source not in sources:
            sources[step.source] = source_html(step.source)
        steps[index] = {
            "working": f'<p class="place">{escape(step.place)}</p><h2>{escape(step.title)}</h2>{to_html(step.blocks)}',
            "rows": to_html(step.rows),
            "code": "".join(f"<li>{escape(line)}</li>" for line in step.code),
            "source": step.source,
            "line": step.line,
            "node": step.node,
            "sheet": str(sheet),
            "moment": story.moment(index),
            "next": story.next_node(index),
        }
    return {"steps": steps, "sheets": sheets, "sources": sources}


def numbered_window(story: Story, number: int, size: int = WINDOW) -> dict[str, Any]:
    return window(story, range(number * size, min((number + 1) * size, len(story))))


def encode_window(story: Story, number: int, size: int) -> bytes:
    """For the app, which keeps it and would otherwise encode it again for every run."""
    return json.dumps(numbered_window(story, number, size), ensure_ascii=False).encode(errors="replace")


ICONS = {
    "first": "M6 5v14M18 5l-8 7 8 7z",
    "back": "M15 5l-7 7 7 7",
    "next": "M9 5l7 7-7 7",
    "node": "M6 5l7 7-7 7M13 5l7 7-7 7",
    "last": "M18 5v14M6 5l8 7-8 7z",
    "play": "M8 5l11 7-11 7z",
    "in": "M5 12h14M12 5v14",
    "out": "M5 12h14",
    "fit": "M5 7h14v10H5z",
    "full": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
}


def _button(action: str, label: str, worded: bool = False) -> str:
    icon = f'<svg viewBox="0 0 24 24" aria-hidden="true"><path d="{ICONS[action]}"/></svg>'
    names = f'title="{escape(label)}" aria-label="{escape(label)}"'
    return f'<button type="button" data-action="{action}" {names}>{escape(label) * worded}{icon}</button>'


def _chapters(story: Story) -> str:
    options = [f'<option value="{start}">{escape(title)}</option>' for start, title in story.chapters().items()]
    label = escape(_("Topic"))
    return f'<select class="chapters" aria-label="{label}">{"".join(options)}</select>' if options[1:] else ""


def shell(story: Story) -> str:
    moves = _button("first", _("First")) + _button("back", _("Back")) + _button("next", _("Next"), worded=True)
    moves += _button("node", _("Next node")) + _button("last", _("Last"))
    zoom = _button("in", _("Zoom in")) + _button("out", _("Zoom out")) + _button("fit", _("Whole tree"))
    speeds = (f'<option value="{2400 / n:.0f}"{" selected" * (n == 1)}>{n}×</option>' for n in (0.5, 1, 2, 4))
    words = {
        "step": _("Step"),
        "speed": _("Speed"),
        "ask": _("Ask the class"),
        "asking": _("Hide each result until the next key press"),
        "pseudocode": _("Pseudocode"),
        "source": _("Python source"),
        "close": _("Close"),
        "working": _("Working"),
        "rows": _("The rows at this node"),
    }
    return asset("player.html").format(
        moves=moves,
        zoom=zoom,
        speeds="".join(speeds),
        last=len(story) - 1,
        play=_button("play", _("Play")),
        full=_button("full", _("Full screen")),
        chapters=_chapters(story),
        **{name: escape(text) for name, text in words.items()},
    )


def embedded(story: Story, name: str, start: int = 0, standalone: bool = False, presenting: bool = False) -> str:
    """A player with all its steps inside it, for a file or a notebook."""
    data = {
        "story": name,
        "render": name,
        "shell": shell(story),
        "total": len(story),
        "start": start,
        "window": WINDOW,
        "lang": language.get(),
        "pageKeys": standalone,
        "presenting": presenting,
        **window(story, range(len(story))),
    }
    # Users' text is escaped already; this keeps even our own markup from ending the script element.
    payload = (
        json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        .replace("</script", "<\\/script")
        .replace("<!", "\\u003c!")
    )
    script = asset("player.js").replace("export default function", "function mountInApp")
    return (
        f'<style>{font_face()}</style><div id="{name}" class="dt-host"></div><script>(() => {{\n{script}\n'
        f'embed(document.getElementById("{name}"), {payload}, {json.dumps(asset("style.css"))});\n}})();</script>'
    )
