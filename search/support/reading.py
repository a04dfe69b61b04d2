"""Reading files as people have them, within limits."""

import codecs
import gzip
import io
import os
import zlib

import chardet

MAX_BYTES = 256 << 20  # before and after unpacking; a browser's HAR export can be large
SMALL_BYTES = 16 << 20  # up to this size, any content is cheap to handle
MAX_PACKING = 100  # real games shrink to about a tenth, or a fortieth if they were pretty-printed
MAX_READS = 200_000  # of gzip data; MAX_BYTES of real data take a sixth as many

GZIP_MAGIC = b"\x1f\x8b"
PADDING = "\0\x1a"  # a power cut can leave zeros where the last lines should be
ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
]

Source = str | os.PathLike[str]


def read_bytes(path: Source, limit: int = MAX_BYTES) -> bytes:
    """A file's content as it is stored. Pipes work too."""
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > limit or len(data := _drain(file, limit)) > limit:
            raise _too_large(limit)
    return data


def read_text(path: Source, limit: int = MAX_BYTES) -> str:
    """A file's text; see decode(). A ValueError names the file."""
    try:
        return decode(read_bytes(path, limit), limit)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def unpack(data: bytes, limit: int = MAX_BYTES) -> bytes:
    """The content of gzip data, up to the cut if it was cut short. Other data is unchanged."""
    if len(data) <= limit and data.startswith(GZIP_MAGIC):
        plausible = max(SMALL_BYTES, MAX_PACKING * len(data))
        try:
            data = _drain(gzip.GzipFile(fileobj=_Packed(data)), min(limit, plausible))
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"the gzip data is damaged ({error})") from None
        if plausible < min(len(data), limit):
            raise ValueError(
                f"the gzip data unpacks to more than {MAX_PACKING} times its size, "
                "which no real game does"
            )
    if len(data) > limit:
        raise _too_large(limit)
    return data


def decode(data: bytes, limit: int = MAX_BYTES) -> str:
    """Text with \\n line ends from UTF-8, -16, -32 or Windows-1252, gzipped or not.

    Data that was cut short gives the text up to the cut.
    """
    data = unpack(data, limit)
    whole_units = len(data[:SMALL_BYTES].rstrip(PADDING.encode())) // 4 * 4 or 4
    encoding = chardet.detect(data, max_bytes=whole_units, include_encodings=ENCODINGS)["encoding"]
    text = encoding and codecs.getincrementaldecoder(encoding)("replace").decode(data)
    if text is None or "\0" in (text := text.rstrip(PADDING)):
        raise ValueError("this is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _Packed(io.BytesIO):
    """Gzip data. Its headers and padding are read byte by byte, which a file could make endless."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > MAX_READS:
            raise gzip.BadGzipFile("it is mostly headers or padding")
        return super().read(size)


def _drain(stream: io.BufferedIOBase, limit: int) -> bytes:
    """All of a stream, or a little more than `limit` bytes of it."""
    content = io.BytesIO()
    try:
        while content.tell() <= limit and (chunk := stream.read1(1 << 20)):
            content.write(chunk)
    except EOFError:  # gzip data that was cut short
        pass
    return content.getvalue()


def _too_large(limit: int) -> ValueError:
    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit} bytes"
    return ValueError(f"larger than the limit of {size}")
