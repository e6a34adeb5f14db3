"""Returned answer sheets, marked into one table."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from dtlearn.data.reading.files import WORKBOOK_SIGNATURES, decode, read_workbook, split_rows
from dtlearn.homework.archives import Named, unpack
from dtlearn.homework.exercises import translate
from dtlearn.homework.handouts import make_key
from dtlearn.homework.sheet_marking import mark_sheet
from dtlearn.homework.sheets import Sheet, read_sheet
from dtlearn.i18n import LANGUAGES, N_, InputError, _, listed, sentences, speaking
from dtlearn.lesson.file_format import load
from dtlearn.lesson.lesson import Lesson

MOST_SHEET_BYTES, MOST_TABS = 20 * 2**20, 10  # a sheet may have a photograph of the working in it
HEADER = (N_("File"), N_("Name"), N_("Variant"), N_("Marks"), N_("Out of"), "%", N_("Remarks"))
NOT_SHEETS = ("data.csv", "questions.html", "solution.html", "lesson.json")


def is_marks_table(content: bytes) -> bool:
    """An earlier run's, which may well have been written among the sheets."""
    for code in LANGUAGES:
        with speaking(code):
            if content.startswith(",".join(map(_, HEADER)).encode("utf-8-sig")):
                return True
    return False


def _read_keys(files: Iterable[Named]) -> dict[str, tuple[str, Lesson]]:
    """By the code on a sheet: the key's own code, and the key in that sheet's language."""
    keys = {}
    for name, content in unpack(files):
        if name.endswith("lesson.json") and isinstance(content, bytes):
            code = (lesson := load(content)).data.name
            for grid in filter(None, (translate(lesson.data.grid, language) for language in LANGUAGES)):
                twin = make_key(code.partition("-")[0], grid, lesson.algorithm, lesson.recipe.prune != "none")
                keys[twin.data.name] = code, twin
            keys[code] = code, lesson
    if not keys:
        raise InputError(_("No keys were found there. Give the keys that were made with the homework."))
    return keys


def _open_sheet(content: bytes | InputError) -> Sheet:
    if isinstance(content, InputError):
        raise content
    if len(content) > MOST_SHEET_BYTES:
        raise InputError(_("This is too large to be an answer sheet."))
    if not content.startswith(WORKBOOK_SIGNATURES):
        return read_sheet(split_rows(decode(content)[0])[0])
    tabs, first, rows = read_workbook(content)
    for tab in [first, *(tab for tab in tabs[:MOST_TABS] if tab != first)]:  # the working may come first
        with suppress(InputError):
            return read_sheet(rows if tab == first else read_workbook(content, tab)[2])
    return read_sheet(rows)


def marks_table(returned: Iterable[Named], key_files: Iterable[Named]) -> tuple[list[list[object]], list[str]]:
    """One line for each sheet, and what needs a person. A sheet that can't be read has its line too."""
    keys, problems, variants = _read_keys(key_files), [], []
    table: list[list[object]] = []
    for name, content in unpack(returned):
        base = PurePosixPath(name).name
        if (
            base in NOT_SHEETS
            or base.startswith((".", "~$"))
            or (isinstance(content, bytes) and is_marks_table(content))
        ):
            continue
        try:
            sheet = _open_sheet(content)
            if sheet.code not in keys:
                raise InputError(_("There is no key for the variant “{code}”.", code=sheet.code))
            variant, lesson = keys[sheet.code]
            marks = mark_sheet(sheet, lesson.fit)
        except InputError as error:
            problems.append(f"{name}: {error}")
            table.append([name, "", "", "", "", "", str(error)])
            variants.append("")
            continue
        share = round(100 * marks.earned / marks.possible)
        table.append([name, sheet.name, sheet.code, marks.earned, marks.possible, share, sentences(*marks.remarks)])
        variants.append(variant)
        if marks.unplaced:
            lines = listed(f"“{place}”" for place in marks.unplaced)
            problems.append(
                _(
                    "{name}: check by hand. These lines earned nothing, as they fit no node: {lines}.",
                    name=name,
                    lines=lines,
                )
            )
    if not any(variants):
        raise InputError(sentences(_("No answer sheet could be marked."), *problems[:3]))
    times = Counter(variants)
    for line, variant in zip(table, variants, strict=True):
        if variant and times[variant] > 1:  # handed in twice, or copied
            line[-1] = sentences(_("{count} sheets have this variant.", count=times[variant]), str(line[-1]))
    if absent := list(dict.fromkeys(variant for variant, _lesson in keys.values() if variant not in times)):
        problems.append(_("Variants with no sheet ({count}): {codes}.", count=len(absent), codes=listed(absent, 200)))
    return [[*map(_, HEADER)], *table], problems
