"""Reading files as people have them, within limits."""

import codecs
import io
import itertools
import os
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import chardet

MAX_BYTES = 256 << 20  # before and after unpacking; a browser's HAR export can be large
SMALL_BYTES = 16 << 20  # up to this size, any content is cheap to handle
BLOCK = 1 << 20
MAX_PACKING = 100  # real games shrink to about a tenth, or a fortieth if they were pretty-printed
MAX_MEMBERS = 200_000  # of gzip data; a program that appends to it may make one for each line
PACKED_STEP = 1 << 12  # bytes that are unpacked at once, into at most a thousand times as many

GZIP_MAGIC = b"\x1f\x8b"
GZIP_FORMAT = 16 + zlib.MAX_WBITS
PADDING = "\0\x1a"  # a power cut can leave zeros where the last lines should be
ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
]

Source = str | os.PathLike[str]
Data = bytes | BinaryIO  # a file's content, or the open file


def open_bytes(path: Source, limit: int = MAX_BYTES) -> BinaryIO:
    """Open a file, unless its size shows that it is too large."""
    if os.stat(path).st_size > limit:
        raise _too_large(limit)
    return open(path, "rb")


def read_bytes(path: Source, limit: int = MAX_BYTES) -> bytes:
    """A file's content as it is stored. Pipes work too."""
    content = io.BytesIO()
    with open_bytes(path, limit) as file:
        while block := file.read(BLOCK):
            if content.tell() + content.write(block) > limit:
                raise _too_large(limit)
    return content.getvalue()


def read_text(path: Source, limit: int = MAX_BYTES) -> str:
    """A file's text; see decode(). A ValueError names the file."""
    try:
        with open_bytes(path, limit) as file:
            return decode(file, limit)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def decode(data: Data, limit: int = MAX_BYTES) -> str:
    """Text with \\n line ends from UTF-8, -16, -32 or Windows-1252, gzipped or not.

    Data that was cut short gives the text up to the cut.
    """
    return "".join(Text(data, limit))


class Text:
    """What decode() returns, in pieces, so that a long file need not be in memory at once."""

    def __init__(self, data: Data, limit: int = MAX_BYTES) -> None:
        self.stored_bytes = 0  # how much of the file has been read, before unpacking
        self._file = io.BytesIO(data) if isinstance(data, bytes) else data
        self._limit = limit

    def __iter__(self) -> Iterator[str]:
        blocks = self._blocks()
        head = list(itertools.islice(blocks, SMALL_BYTES // BLOCK))
        decoder = io.IncrementalNewlineDecoder(None, translate=True)
        decode = codecs.getincrementaldecoder(_encoding(b"".join(head)))("replace").decode
        padded = False
        for block in itertools.chain(head, blocks):
            piece = decoder.decode(decode(block))
            text = piece.rstrip(PADDING)
            if "\0" in text or (padded and text):
                raise ValueError("this is not a text file")
            padded |= "\0" in piece[len(text) :]
            yield text
        yield decoder.decode("", final=True)

    def _blocks(self) -> Iterator[bytes]:
        """The content, unpacked if it is gzip data, up to the cut if that was cut short."""
        stored = self._stored()
        first = next(stored, b"")
        stored = itertools.chain([first], stored)
        block, size = bytearray(), 0
        for more in _unpacked(stored) if first.startswith(GZIP_MAGIC) else stored:
            if (size := size + len(more)) > self._limit:
                raise _too_large(self._limit)
            if size > max(SMALL_BYTES, MAX_PACKING * self.stored_bytes):
                raise ValueError(
                    f"the gzip data unpacks to more than {MAX_PACKING} times its size, "
                    "which no real game does"
                )
            block += more
            while len(block) >= BLOCK:
                yield bytes(block[:BLOCK])
                del block[:BLOCK]
        yield bytes(block)

    def _stored(self) -> Iterator[bytes]:
        while data := self._file.read(PACKED_STEP):
            self.stored_bytes += len(data)
            if self.stored_bytes > self._limit:
                raise _too_large(self._limit)
            yield data


def _unpacked(stored: Iterator[bytes]) -> Iterator[bytes]:
    """Not with the gzip module, in which headers and padding can be made to take minutes."""
    member, count = zlib.decompressobj(GZIP_FORMAT), 1
    for data in stored:
        while data := data.lstrip(b"\0") if member.eof else data:
            if member.eof:
                member, count = zlib.decompressobj(GZIP_FORMAT), count + 1
            if count > MAX_MEMBERS:
                raise ValueError(f"the gzip data is in more than {MAX_MEMBERS:,} parts")
            try:
                yield member.decompress(data)
            except zlib.error as error:
                raise ValueError(f"the gzip data is damaged ({error})") from None
            data = member.unused_data


def _encoding(head: bytes) -> str:
    """Padding, or half a character at a cut, would make any file look like binary data."""
    whole_units = len(head.rstrip(PADDING.encode())) // 4 * 4 or 4
    found = chardet.detect(head, max_bytes=whole_units, include_encodings=ENCODINGS)["encoding"]
    if found is None:
        raise ValueError("this is not a text file")
    return found


def _too_large(limit: int) -> ValueError:
    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit} bytes"
    return ValueError(f"larger than the limit of {size}")
