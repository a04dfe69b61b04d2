"""The user's folder, which is in memory here. The page keeps the lasting copy of each file."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypedDict

from search.support import reading
from search.support.writing import write_atomic

MOST_IMPORTED = 10_000  # files in one archive


class File(TypedDict):
    name: str  # within the folder
    data: bytes | None  # None if it was deleted
    time: int  # of the last change, in milliseconds
    revision: str  # new with every change
    base: str  # the revision that this one replaces, if any


class _Known(NamedTuple):
    stamp: tuple[int, int, int]
    revision: str


class Folder:
    """`games` is the folder within `root` that is exported, and `suffix` that of a game's file."""

    def __init__(self, root: Path, games: Path, suffix: str) -> None:
        self._root, self._games, self._suffix = root, games, suffix
        self._known: dict[str, _Known] = {}
        games.mkdir(parents=True, exist_ok=True)

    def take(self, files: Iterable[File]) -> None:
        """What was stored in an earlier visit, or by another tab."""
        for file in files:
            path = self._root / file["name"]
            if (data := file.get("data")) is None:
                path.unlink(missing_ok=True)
                self._known.pop(file["name"], None)
            else:
                write_atomic(path, data)
                os.utime(path, ns=(file["time"] * 10**6,) * 2)
                self._known[file["name"]] = _Known(_stamp(path.stat()), file["revision"])

    def changes(self) -> list[File]:
        """What has been written or deleted here since the last call."""
        files, gone = [], dict(self._known)
        for path, status in _files_in(os.fspath(self._root)):
            name = path[len(os.fspath(self._root)) + 1 :].replace(os.sep, "/")
            if (old := gone.pop(name, None)) is None or old.stamp != _stamp(status):
                new = self._known[name] = _Known(_stamp(status), os.urandom(8).hex())
                data, time = Path(path).read_bytes(), status.st_mtime_ns // 10**6
                base = old.revision if old else ""
                files.append(
                    File(name=name, data=data, time=time, revision=new.revision, base=base)
                )
        for name, old in gone.items():
            del self._known[name]
            files.append(File(name=name, data=None, time=0, revision="", base=old.revision))
        return files

    def export(self) -> bytes:
        """A zip file of all the games."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in self._stored():
                archive.write(path, path.name)
        return packed.getvalue()

    def add(self, name: str, data: bytes) -> str:
        """Take in the games of a zip file, or one game's file, and say what became of them."""
        games = [(name, data)] if self._is_game(name) else self._unpacked(data)
        present, added = {path.read_bytes() for path in self._stored()}, 0
        for given, content in games:
            if content not in present:
                present.add(content)
                write_atomic(self._free_path(given), content)
                added += 1
        words = f"{added} game{' was' if added == 1 else 's were'} added."
        known = len(games) - added
        return words + f" {known} {'was' if known == 1 else 'were'} here already." * bool(known)

    def _stored(self) -> list[Path]:
        return sorted(self._games.glob(f"*{self._suffix}"))

    def _is_game(self, name: str) -> bool:
        """A Mac adds hidden files to an archive, under the names of the real ones."""
        return name.lower().endswith(self._suffix) and not _last_part(name).startswith(".")

    def _unpacked(self, data: bytes) -> list[tuple[str, bytes]]:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                entries = [entry for entry in archive.infolist() if self._is_game(entry.filename)]
                if not entries:
                    raise ValueError(f"it holds no {self._suffix} files")
                if len(entries) > MOST_IMPORTED:
                    raise ValueError(f"it holds more than {MOST_IMPORTED:,} games")
                if sum(entry.file_size for entry in entries) > reading.MAX_BYTES:
                    raise reading.too_large(reading.MAX_BYTES)
                return [(entry.filename, archive.read(entry)) for entry in entries]
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            kinds = f"a zip file of games or a {self._suffix} file"
            raise ValueError(f"it is not {kinds}, or it is damaged ({error})") from None

    def _free_path(self, name: str) -> Path:
        stem = _last_part(name)[: -len(self._suffix)][:100]
        paths = (self._games / f"{stem}{f'_{n}' * (n > 1)}{self._suffix}" for n in count(1))
        return next(path for path in paths if not path.exists())


def _last_part(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _files_in(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    for parent, _, names in os.walk(folder):
        for name in names:
            yield (path := os.path.join(parent, name)), os.stat(path)
