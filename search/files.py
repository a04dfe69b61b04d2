"""Reading files as people have them, within limits, and writing them whole or not at all."""

import codecs
import errno
import gzip
import io
import json
import math
import os
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

MAX_BYTES = 256 << 20  # before and after unpacking; a browser's HAR export can be large
MAX_DEPTH = 200
MAX_VALUES = 1_000_000

GZIP_MAGIC = b"\x1f\x8b"
MARKS = [  # UTF-32 first, since its little-endian mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end have marks in the middle
PART_OF_A_TOKEN = re.compile(r"[-+.\w\\]{0,12}")

Source = str | os.PathLike[str]


class Values(NamedTuple):
    """The JSON values of a text, in order."""

    values: list[Any]
    lines: list[int]  # where each value starts, from 1
    cut_off: int | None  # the line on which an unfinished last value starts

    def entries(self) -> list[tuple[str, Any]]:
        """Each value after its place. Values that a tool gathered into one array count as many."""
        if len(self.values) == 1 and isinstance(self.values[0], list) and self.values[0]:
            return [(f"entry {n}", value) for n, value in enumerate(self.values[0], 1)]
        return [(f"line {n}", value) for n, value in zip(self.lines, self.values, strict=True)]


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


def json_values(text: str, max_depth: int = MAX_DEPTH, max_values: int = MAX_VALUES) -> Values:
    """Parse one JSON document, JSON Lines, or any run of values, however they are laid out.

    A text that stops inside its last value is reported in `cut_off`. Any other fault raises a
    ValueError that names the line.
    """
    decoder = json.JSONDecoder(parse_constant=_finite, parse_float=_finite)
    text = text.rstrip()
    values: list[Any] = []
    lines: list[int] = []
    line, counted, end = 1, 0, 0
    while (gap := GAP.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = decoder.raw_decode(text, start)
            if end - start > 2 * max_depth and _deeper(value, max_depth):
                raise RecursionError
        except json.JSONDecodeError as error:
            if text[start] in "{[" and _ran_out(error):
                return Values(values, lines, line)
            if text[start] == "<":
                raise ValueError(f"line {line}: this is a web page or XML, not JSON") from None
            place = f"line {error.lineno}, column {error.colno}"
            raise ValueError(f"{place}: not valid JSON ({error.msg.removesuffix(' at')})") from None
        except RecursionError:
            raise ValueError(f"line {line}: nested more than {max_depth} levels deep") from None
        except ValueError:
            raise ValueError(f"line {line}: a number is too large, or is not a number") from None
        if len(values) == max_values:
            raise ValueError(f"line {line}: more than {max_values:,} entries")
        values.append(value)
        lines.append(line)
    return Values(values, lines, None)


def check_version(what: str, version: object, newest: int) -> None:
    """Refuse a stored format's version unless this release reads it."""
    if type(version) is not int or version < 1:
        raise ValueError(f"the {what}'s format version must be 1 or more, not {version!r:.40}")
    if version > newest:
        raise ValueError(
            f"the {what} has format version {version}, and this release reads up to version "
            f"{newest}: upgrade catan-nexus"
        )


def write_atomic(path: Source, data: bytes | str) -> None:
    """Replace a file, or leave it as it was: after a crash or on a full disk too. Text is UTF-8."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    content = data.encode() if isinstance(data, str) else data
    if Path(path).exists() and not Path(path).is_file():  # a pipe or device cannot be replaced
        Path(path).write_bytes(content)
        return
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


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


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _ran_out(error: json.JSONDecodeError) -> bool:
    unterminated = error.msg.startswith("Unterminated")
    return unterminated or PART_OF_A_TOKEN.fullmatch(error.doc, error.pos) is not None


def _deeper(value: Any, max_depth: int) -> bool:
    level = [value]
    for _ in range(max_depth + 1):
        level = [item for item in level if isinstance(item, dict | list)]
        if not level:
            return False
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return True
