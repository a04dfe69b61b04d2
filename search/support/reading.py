"""Reading files as people have them, within limits."""

import codecs
import gzip
import io
import json
import os
import zlib

MAX_BYTES = 256 << 20  # before and after unpacking; a browser's HAR export can be large

GZIP_MAGIC = b"\x1f\x8b"
MARKS = [  # UTF-32 first, since its little-endian mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]

Source = str | os.PathLike[str]


def read_bytes(path: Source, limit: int = MAX_BYTES) -> bytes:
    """A file's content as it is stored. Pipes work too."""
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise _too_large(limit)
        return _drain(file, limit)


def read_text(path: Source, limit: int = MAX_BYTES) -> str:
    """A file's text; see decode(). A ValueError names the file."""
    try:
        return decode(read_bytes(path, limit), limit)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def decode(data: bytes, limit: int = MAX_BYTES) -> str:
    """Text with \\n line ends from UTF-8, -16, -32 or Windows-1252, gzipped or not.

    Data that was cut short gives the text up to the cut.
    """
    if len(data) > limit:
        raise _too_large(limit)
    if data.startswith(GZIP_MAGIC):
        try:
            data = _drain(gzip.GzipFile(fileobj=io.BytesIO(data)), limit)
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"the gzip data is damaged ({error})") from None
    encoding = next((name for mark, name in MARKS if data.startswith(mark)), None)
    encoding = encoding or json.detect_encoding(data)
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        if encoding != "utf-8":
            raise ValueError(f"this is not a text file, or its {encoding} is damaged") from None
        text = data.decode("cp1252", errors="replace")
    text = text.rstrip("\0\x1a")  # a power cut can leave zeros where the last lines should be
    if "\0" in text:
        raise ValueError("this is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _drain(stream: io.BufferedIOBase, limit: int) -> bytes:
    chunks, size = [], 0
    try:
        while chunk := stream.read1(1 << 20):
            chunks.append(chunk)
            if (size := size + len(chunk)) > limit:
                raise _too_large(limit)
    except EOFError:  # gzip data that was cut short
        pass
    return b"".join(chunks)


def _too_large(limit: int) -> ValueError:
    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit} bytes"
    return ValueError(f"larger than the limit of {size}")
