"""The files that a class hands in: loose, in folders, or in zips within zips."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dtlearn.data import limits
from dtlearn.data.reading.files import decode, read_path
from dtlearn.i18n import InputError, _

MOST_FILES, DEEPEST = 5000, 3
Named = tuple[str, bytes | InputError]  # a file's content, or why there is none
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError, ValueError)
UTF8_NAME = 0x800  # the flag of a member whose name says what encoding it is in


def folder_files(folder: Path) -> Iterator[Named]:
    for path in [folder] if folder.is_file() else sorted(folder.rglob("*")):
        if path.is_file():
            name = path.name if path == folder else path.relative_to(folder).as_posix()
            try:
                yield name, read_path(path)
            except InputError as error:
                yield name, error


def unpack(files: Iterable[Named]) -> Iterator[Named]:
    """Every file, with each zip replaced by what it holds."""
    size = 0
    for count, (name, content) in enumerate(_walk(files, 0), 1):
        size += len(content) if isinstance(content, bytes) else 0
        if count > MOST_FILES or size > limits.MAX_UNPACKED:
            raise InputError(_("That is over {count:,} files or 1 GB. Mark the class in parts.", count=MOST_FILES))
        yield name, content


def _walk(files: Iterable[Named], depth: int) -> Iterator[Named]:
    for name, content in files:
        if isinstance(content, bytes) and name.lower().endswith(".zip") and depth < DEEPEST:
            yield from _walk(_members(name, content), depth + 1)
        else:
            yield name, content


def _members(name: str, content: bytes) -> Iterator[Named]:
    damaged = InputError(_("The zip is damaged here, or has a password."))
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_FAULTS:
        yield name, damaged
        return
    members = [member for member in archive.infolist() if not member.is_dir()]
    for member, inner in zip(members, _read_names(members), strict=True):
        try:
            limits.check_bytes(member.file_size)
            yield f"{name}/{inner}", archive.read(member)
        except ZIP_FAULTS as error:
            yield f"{name}/{inner}", error if isinstance(error, InputError) else damaged


def _read_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own encoding, which zipfile takes for cp437."""
    unmarked = [member for member in members if not member.flag_bits & UTF8_NAME]
    names = {}
    with suppress(InputError, ValueError):
        text = decode("\n".join(member.filename for member in unmarked).encode("cp437"))[0]
        names = dict(zip(unmarked, text.split("\n"), strict=True))
    return [names.get(member, member.filename) for member in members]
