"""Returned answer sheets, marked into one table."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from dtlearn.data.reading.files import WORKBOOK_SIGNATURES, decode, read_workbook, split_rows
from dtlearn.homework import sheets
from dtlearn.i18n import InputError, _, listed, sentences
from dtlearn.lesson.file_format import load

MOST_FILES, MOST_SHEET_BYTES = 5000, 2**21
Named = tuple[str, bytes]


def folder_files(folder: Path) -> Iterator[Named]:
    for path in [folder] if folder.is_file() else sorted(folder.rglob("*")):
        if path.is_file():
            try:
                with path.open("rb") as file:
                    content = file.read(MOST_SHEET_BYTES + 1)
            except OSError:
                content = b""  # reported as unreadable with the others
            yield path.name if path == folder else path.relative_to(folder).as_posix(), content


def _unzipped(files: Iterable[Named]) -> Iterator[Named]:
    for name, content in files:
        if not name.lower().endswith(".zip"):
            yield name, content
            continue
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for member in [member for member in archive.infolist() if not member.is_dir()][:MOST_FILES]:
                    yield f"{name}/{member.filename}", archive.open(member).read(MOST_SHEET_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError):
            yield name, b""


def marks_table(returned: Iterable[Named], keys: Iterable[Named]) -> tuple[list[list[object]], list[str]]:
    """One line for each sheet, and the problems. A sheet that can't be read has its line too."""
    lessons = {
        (lesson := load(content)).data.name: lesson for name, content in _unzipped(keys) if name.endswith("lesson.json")
    }
    if not lessons:
        raise InputError(_("No keys were found there. Give the keys that were made with the homework."))
    table: list[list[object]] = [[_("File"), _("Name"), _("Variant"), _("Marks"), _("Out of"), "%", _("Remarks")]]
    problems = []
    for name, content in _unzipped(returned):
        base = PurePosixPath(name).name
        if base in ("data.csv", "questions.html", "solution.html", "lesson.json") or base.startswith((".", "~$")):
            continue
        try:
            if len(content) > MOST_SHEET_BYTES:
                raise InputError(_("This is too large to be an answer sheet."))
            rows = (
                read_workbook(content)[2]
                if content.startswith(WORKBOOK_SIGNATURES)
                else split_rows(decode(content)[0])[0]
            )
            sheet = sheets.read_sheet(rows)
            if sheet.code not in lessons:
                raise InputError(_("There is no key for the variant “{code}”.", code=sheet.code))
            marks = sheets.mark_sheet(sheet, lessons[sheet.code].fit)
            table.append(
                [
                    name,
                    sheet.name,
                    sheet.code,
                    marks.earned,
                    marks.possible,
                    round(100 * marks.earned / marks.possible),
                    sentences(*marks.remarks),
                ]
            )
        except InputError as error:
            problems.append(f"{name}: {error}")
            table.append([name, "", "", "", "", "", str(error)])
    if len(table) == 1:
        raise InputError(_("No answer sheets were found there."))
    codes = Counter(line[2] for line in table[1:])
    for line in table[1:]:
        if line[2] and codes[line[2]] > 1:  # handed in twice, or copied
            line[-1] = sentences(_("{count} sheets have this variant.", count=codes[line[2]]), str(line[-1]))
    if absent := [code for code in lessons if code not in codes]:
        problems.append(_("Variants with no sheet ({count}): {codes}.", count=len(absent), codes=listed(absent, 200)))
    return table, problems
