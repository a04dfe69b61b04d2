"""Reading files as people have them, within limits."""

import contextlib
import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO, TextIO

MAX_BYTES = 256 << 20  # before and after unpacking; a browser's HAR export can be large
SMALL_BYTES = 16 << 20  # up to this size, any content is cheap to handle
BLOCK = 1 << 20
MAX_GZIP_PARTS = 60_000  # a program that appends to gzip data may make one for each line

GZIP_MAGIC = b"\x1f\x8b"
PADDING = "\0\x1a\ufffd"  # a power cut can leave half a character, and zeros for the last lines
ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
]
# How zip, rar, 7z, xz, bzip2, zstd and tar files start.
ARCHIVE = re.compile(
    rb"PK[\3\5]|Rar!\x1a|7z\xbc|\xfd7zXZ|BZh\d1AY|\(\xb5/\xfd|(?s:.{257})ustar[\0 ]"
)

Source = str | os.PathLike[str]
Data = bytes | BinaryIO  # a file's content, or the open file


class NotText(ValueError):
    """A picture, a program or other binary data."""

    def __init__(self, message: str = "this is not a text file") -> None:
        super().__init__(message)


def open_bytes(path: Source, limit: int = MAX_BYTES) -> BinaryIO:
    """Open a file, unless its size shows that it is too large."""
    if os.stat(path).st_size > limit:
        raise too_large(limit)
    return open(path, "rb")


def read_bytes(path: Source, limit: int = MAX_BYTES) -> bytes:
    """A file's content as it is stored. Pipes work too."""
    with open_bytes(path, limit) as file:
        return _in_memory(file.read, limit).getvalue()


def read_text(path: Source, limit: int = MAX_BYTES) -> str:
    """A file's text; see open_text(). A ValueError names the file."""
    try:
        with open_bytes(path, limit) as file:
            return decode(file, limit)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def decode(data: Data, limit: int = MAX_BYTES) -> str:
    """All the text of `data`; see open_text()."""
    with open_text(data, limit) as text:
        return text.read().rstrip(PADDING)


@contextlib.contextmanager
def open_text(data: Data, limit: int = MAX_BYTES) -> Iterator[TextIO]:
    """Text with \\n line ends from UTF-8, -16, -32 or Windows-1252, gzipped or not.

    It can be read again after seek(0). Data that was cut short gives the text up to the cut.
    """
    file = io.BytesIO(data) if isinstance(data, bytes) else data
    if not file.seekable() or file.tell():
        file = _in_memory(file.read, limit)
    head = _head(file, limit)
    if head.startswith(GZIP_MAGIC):
        file = _unpacked(file, limit)
        head = _head(file, limit)
    if ARCHIVE.match(head):
        raise ValueError("this is an archive: unpack it, and open the file or the folder inside")
    import chardet  # slow to import, and a new game reads no file

    # Padding, or half a character at a cut, would make any file look like binary data.
    size = len(head.rstrip(b"\0\x1a")) // 4 * 4 or 4
    encoding = chardet.detect(head, max_bytes=size, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise NotText
    del head
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        yield text
    finally:
        text.detach()  # the file is the caller's to close


def too_large(limit: int) -> ValueError:
    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit} bytes"
    return ValueError(f"larger than the limit of {size}")


def _head(file: BinaryIO, limit: int) -> bytes:
    if (size := file.seek(0, os.SEEK_END)) > limit:
        raise too_large(limit)
    file.seek(0)
    head = file.read(min(size or BLOCK, SMALL_BYTES))  # a device has no size
    file.seek(0)
    return head


def _in_memory(read: Callable[[int], bytes], limit: int) -> io.BytesIO:
    content = io.BytesIO()
    with contextlib.suppress(EOFError):  # gzip data that was cut short
        while block := read(BLOCK):
            if content.tell() + content.write(block) > limit:
                raise too_large(limit)
    return content


def _unpacked(file: BinaryIO, limit: int) -> io.BytesIO:
    try:
        return _in_memory(gzip.GzipFile(fileobj=_CountedReads(file), mode="rb").read1, limit)
    except (gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the gzip data is damaged ({error})") from None


class _CountedReads:
    """gzip reads once for each part, and for each byte of padding, so few bytes can take long."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._reads, self.seek = file, 0, file.seek

    def read(self, size: int) -> bytes:
        self._reads += 1
        if self._reads > MAX_GZIP_PARTS:
            raise ValueError(f"the gzip data is in more than {MAX_GZIP_PARTS:,} parts")
        return self._file.read(size)
