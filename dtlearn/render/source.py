"""A textbook recursion's source, as the player shows it."""

import re
from html import escape
from importlib.resources import files

from dtlearn.i18n import _


def source_html(name: str) -> str:
    """Each numbered comment, with the code beneath it, carries its line of the pseudocode, from 0."""
    texts = [files("dtlearn.textbook").joinpath(f"{file}.py").read_text(encoding="utf-8") for file in (name, "rules")]
    code = re.sub(
        r"(?m)^ *# (\d)\. .*\n(?:.+\n)+",
        lambda match: f'<span data-line="{int(match[1]) - 1}">{match[0]}</span>',
        escape("\n\n".join(texts), quote=False),
    )
    note = _("The book's plain procedure, to read. Other settings, and cases that it leaves out, can change the tree.")
    return f'<h2>dtlearn/textbook/{name}.py</h2><p class="note">{escape(note)}</p><pre tabindex="0">{code}</pre>'
