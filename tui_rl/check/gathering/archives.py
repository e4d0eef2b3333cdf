"""Unpacks zip files, within limits."""

import lzma
import shutil
import stat
import tempfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from tui_rl.check.gathering.reading import is_ignored
from tui_rl.errors import BadInput

MOST_MEMBERS = 20_000  # in one zip
MOST_BYTES = 1_000_000_000  # in one zip, unpacked
MOST_BYTES_IN_ALL = 4_000_000_000  # this and the next keep nested zips from filling the disk
MOST_MEMBERS_IN_ALL = 200_000
DEEPEST_ZIP = 3  # a class's zip, a student's zip in it, and one in that
DEEPEST_PATH = 20  # folders. A much deeper path can pass the system's limit on length
# A damaged LZMA header can ask for gigabytes of memory.
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, MemoryError)
_ENCRYPTED = 1  # the bit of a member's flags
_MODE_SHIFT = 16  # a member's Unix mode is the upper half of its external attributes


class Unpacker:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self._bytes = self._members = 0

    def unpack(self, path: Path, depth: int) -> Path:
        """Returns a new folder. `depth` counts the zips that hold this one."""
        if depth >= DEEPEST_ZIP:
            raise BadInput(f"its zips are nested more than {DEEPEST_ZIP} deep.")
        try:
            folder = Path(tempfile.mkdtemp(dir=self.workspace))
            with zipfile.ZipFile(path) as archive:
                members = _members(archive)
                self._count(members)
                for member in members:
                    _extract(archive, member, folder)
        except _DAMAGED:
            raise BadInput("it is damaged, or it is not a zip file.") from None
        except NotImplementedError:
            raise BadInput("its compression method is not supported. Unpack it first.") from None
        except OSError as problem:
            raise BadInput(f"it cannot be unpacked: {problem.strerror or problem}.") from None
        return folder

    def _count(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members)  # zipfile reads no more than these
        if len(members) > MOST_MEMBERS:
            raise BadInput(f"it holds more than {MOST_MEMBERS:,} files.")
        if size > MOST_BYTES:
            raise BadInput(f"it unpacks to more than {MOST_BYTES // 10**9} GB.")
        all_bytes, all_members = self._bytes + size, self._members + len(members)
        if all_bytes > MOST_BYTES_IN_ALL or all_members > MOST_MEMBERS_IN_ALL:
            raise BadInput(
                f"the zips together hold more than {MOST_BYTES_IN_ALL // 10**9} GB "
                f"or {MOST_MEMBERS_IN_ALL:,} files. Check fewer at a time."
            )
        self._bytes, self._members = all_bytes, all_members


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = []
    for member in archive.infolist():
        name = PureWindowsPath(member.filename)  # which splits at both kinds of slash
        if name.anchor or ".." in name.parts or any(PureWindowsPath(p).drive for p in name.parts):
            raise BadInput(f"it holds a path that leads outside it: {member.filename}.")
        if len(name.parts) > DEEPEST_PATH:
            raise BadInput(f"its folders are nested more than {DEEPEST_PATH} deep.")
        if member.flag_bits & _ENCRYPTED:
            raise BadInput("it is protected by a password.")
        is_link = stat.S_ISLNK(member.external_attr >> _MODE_SHIFT)
        if not is_link and not any(map(is_ignored, name.parts)):
            members.append(member)
    return members


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
    target = folder.joinpath(*PureWindowsPath(member.filename).parts)
    if member.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)
