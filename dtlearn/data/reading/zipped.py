"""A zip of text tables, which is how the app, taking one file, gets C4.5's pair."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from dtlearn.data import limits
from dtlearn.data.reading.c45 import list_names_files
from dtlearn.i18n import InputError, _

SUFFIXES = (".data", ".arff", ".csv", ".tsv", ".tab", ".test")  # the likeliest to be the table first


class Unzipped(NamedTuple):
    tables: tuple[str, ...]
    chosen: str
    content: bytes
    names: bytes | None


def unzip_table(content: bytes, wanted: str | None) -> Unzipped | None:
    """None for anything else, such as a workbook or a damaged zip."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
            tables = tuple(name for suffix in SUFFIXES for name in members if name.lower().endswith(suffix))
            if not tables or {"[Content_Types].xml", "mimetype"} & {*members}:
                return None
            if wanted is not None and wanted not in tables:
                raise InputError(
                    _("The zip has no table “{name}”. It has: {names}.", name=wanted, names=", ".join(tables))
                )
            chosen = wanted or tables[0]
            beside = [str(path) for path in list_names_files(PurePosixPath(chosen)) if str(path) in members]
            return Unzipped(tables, chosen, _unpack(archive, chosen), _unpack(archive, beside[0]) if beside else None)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError):  # RuntimeError: a password
        return None


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    # Other methods unpack a whole block at once, whatever size the zip declares.
    if member.file_size > limits.MAX_ZIPPED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            _(
                "“{name}” is over {limit} MB or is packed in an unusual way. Unpack the zip first.",
                name=name,
                limit=limits.MAX_ZIPPED // 2**20,
            )
        )
    with archive.open(member) as file:
        return file.read(limits.MAX_ZIPPED)
