"""Word, LaTeX and Markdown: our HTML, converted by pandoc."""

import io
import re
import subprocess
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from html import escape

import pypandoc

from dtlearn.export.report import Contents, report, title
from dtlearn.i18n import language
from dtlearn.lesson.lesson import Lesson
from dtlearn.notation.document import (
    Block,
    Heading,
)
from dtlearn.render.printed import PrintedHtml
from dtlearn.render.terminal import printable

# The signs that our own text uses and TeX's default fonts lack.
TEX_SIGNS = {
    "≤": r"\le",
    "∈": r"\in",
    "α": r"\alpha",
    "ρ": r"\rho",
    "−": "-",
    "→": r"\to",
    "↓": r"\downarrow",
    "∞": r"\infty",
    "Σ": r"\sum",
    "Π": r"\prod",
    "₂": "_2",
    "ₖ": "_k",
    "ₜ": "_t",
    "ᵥ": "_v",
    "≈": r"\approx",
    "ⱼ": "_j",
    "★": r"\star",
    "›": r"\rangle",
}


def convert(lesson: Lesson, body: str, to: str, *arguments: str) -> bytes:
    page = f"<html><head><title>{escape(title(lesson))}</title></head><body>{printable(body)}</body></html>"
    command = [
        pypandoc.get_pandoc_path(),
        "--sandbox",
        "--from=html-auto_identifiers",
        f"--to={to}",
        "--standalone",
        "--output=-",
        *arguments,
    ]
    return subprocess.run(command, input=page.encode(), capture_output=True, check=True).stdout


def restyled(package: bytes, change: Callable[[str, str], str]) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name).decode()) if name.endswith(".xml") else old.read(name))
    return result.getvalue()


def language_option() -> str:
    return "--metadata=lang:" + {"zh": "zh-CN"}.get(language.get(), language.get())


def word(lesson: Lesson, contents: Contents) -> bytes:
    rules = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="999999"/>' for side in ("top", "bottom", "insideH"))

    def ruled(name: str, xml: str) -> str:
        if not name.endswith("styles.xml"):  # a table's lines stay on one page, if they fit one
            return xml.replace('<w:pStyle w:val="Compact" />', '<w:pStyle w:val="Compact" /><w:keepNext />')
        xml = xml.replace('w:val="24"', 'w:val="21"')  # 10.5 pt
        return xml.replace("<w:tblCellMar>", f"<w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>")

    return restyled(convert(lesson, PrintedHtml().render(report(lesson, contents)), "docx", language_option()), ruled)


def _folder(stem: str) -> str:
    """In ASCII, which every TeX can open. Reports may share it, as a picture is named by its content."""
    return "-".join([*re.findall("[A-Za-z0-9]+", stem), "pictures"])


def markdown(lesson: Lesson, contents: Contents, stem: str) -> dict[str, bytes]:
    writer = PrintedHtml(_folder(stem))
    body = writer.render([Heading(title(lesson))]) + writer.render(_lowered(report(lesson, contents)))
    # A formula goes into Markdown as it is, and a reader that knows no formulas would act on any markup in it.
    body = re.sub(r"<mtext>.*?</mtext>", lambda text: re.sub(r"&lt;|&amp;|]", r"\g<0></mtext><mtext>", text[0]), body)
    text = convert(
        lesson,
        re.sub(' width="[^"]*in"|<mtext></mtext>', "", body),
        "gfm-raw_html-yaml_metadata_block-tex_math_gfm",
        "--wrap=none",
        "--standalone=false",
    )
    return {f"{stem}.md": text, **writer.pictures}


def _lowered(blocks: Iterable[Block]) -> Iterable[Block]:
    return (Heading(block.text, block.level + 1) if isinstance(block, Heading) else block for block in blocks)


def latex(lesson: Lesson, contents: Contents, stem: str) -> dict[str, bytes]:
    writer = PrintedHtml(_folder(stem))
    body = writer.render(report(lesson, contents))
    chinese = re.search("[\u3400-\u9fff]", body + title(lesson))
    signs = r"\let\frac\dfrac\lineskip=4pt\usepackage{newunicodechar}" + "".join(
        rf"\newunicodechar{{{sign}}}{{\ensuremath{{{tex}}}}}" for sign, tex in TEX_SIGNS.items()
    )
    # Users' own signs come from the mathematics font, and one that no font has stops the run rather than vanishing.
    theirs = {char for char in body + title(lesson) if "\u00ff" < char < "\u2e00" and char not in TEX_SIGNS}
    signs += r"\tracinglostchars=3\newfontface\signs{latinmodern-math.otf}" + "".join(
        rf"\newunicodechar{{{sign}}}{{\text{{\iffontchar\font{ord(sign)} \else\signs\fi\char{ord(sign)} }}}}"
        for sign in sorted(theirs)
        if unicodedata.category(sign)[0] == "S" or unicodedata.name(sign, "").startswith("GREEK")
    )
    text = convert(
        lesson,
        body,
        "latex",
        f"--variable=documentclass:{'ctexart' if chinese else 'article'}",
        "--variable=geometry:margin=2.2cm",
        "--variable=block-headings",
        f"--variable=header-includes:{signs}",
    )
    return {f"{stem}.tex": b"% !TeX program = xelatex\n" + text, **writer.pictures}
