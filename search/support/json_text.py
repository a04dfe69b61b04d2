"""JSON as people have it: one document, JSON Lines, or a run of values that may be cut short."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_DEPTH = 200
MAX_VALUES = 1_000_000
MAX_PARTS = 1_000_000  # brackets, commas and colons held at once; each costs up to 140 bytes
CHARACTERS_PER_PART = 16  # a long text may have more parts, as thinly spread as in a HAR export
WINDOWS = (1 << 12, 1 << 16, 1 << 20)  # characters; a value that fits one needs no counting
GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end have marks in the middle
PART_OF_A_TOKEN = re.compile(r"[-+.\w\\]{0,12}\s*")
NOT_JSON = {"<": "a web page or XML", "`": "a Markdown fence", "#": "a comment", "/": "a comment"}


class Entries:
    """The values of a text, each after its place, such as "line 3". They are parsed on demand.

    Values that a tool gathered into one array count as many. A text that stops inside its last
    value sets `cut_off` to that value's line. Any other fault raises a ValueError that names the
    line.
    """

    def __init__(self, text: str, max_depth: int = MAX_DEPTH) -> None:
        self.cut_off: int | None = None
        self._text, self._max_depth = text, max_depth
        self._decoder = json.JSONDecoder(parse_constant=_finite, parse_float=_finite)
        self._at, self._line = 0, 1
        self._counted = False

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        self._at, self._line = 0, 1
        try:
            if self._peek() == "[":
                yield from self._elements()
            while self._peek():
                yield f"line {self._line}", self._value(self._max_depth)
        except EOFError:
            self.cut_off = self._line

    def _elements(self) -> Iterator[tuple[str, Any]]:
        self._at, number = self._at + 1, 0
        while (mark := self._peek()) != "]":
            if number and mark not in ("", ","):
                raise self._invalid("Expecting ',' delimiter", self._at)
            self._at += bool(number and mark)
            self._peek()
            number += 1
            yield f"entry {number}", self._value(self._max_depth - 1, in_array=True)
        self._at += 1

    def _peek(self) -> str:
        """Move to the next character that is not a gap. It is empty at the end of the text."""
        gap = GAP.match(self._text, self._at)
        self._advance(gap.end() if gap else self._at)
        return self._text[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _value(self, depth: int, in_array: bool = False) -> Any:
        text, start, line = self._text, self._at, self._line
        for size in (*WINDOWS, len(text)):
            last = start + size >= len(text)
            if size > WINDOWS[-1] and not self._counted:
                _check_parts(text, start, line)
                self._counted = True
            shift = 0 if size > WINDOWS[-1] else start
            window = text if size > WINDOWS[-1] else text[start : start + size]
            try:
                value, end = self._decoder.raw_decode(window, start - shift)
                end += shift
                if _brackets(text, start, end) > depth and _deeper(value, depth):
                    raise RecursionError
            except json.JSONDecodeError as error:
                if _ran_out(error) and not last:
                    continue
                if _ran_out(error) and (in_array or text[start] in "{["):
                    raise EOFError from None
                if other := NOT_JSON.get(text[start]):
                    raise ValueError(f"line {line}: this is {other}, not JSON") from None
                raise self._invalid(error.msg.removesuffix(" at"), shift + error.pos) from None
            except RecursionError:
                limit = self._max_depth
                raise ValueError(f"line {line}: nested more than {limit} levels deep") from None
            except ValueError:
                raise ValueError(
                    f"line {line}: a number is too large, or is not a number"
                ) from None
            if last or text[start] in '{["' or end + 2 < start + size:  # a number may go on
                break
        self._advance(end)
        return value

    def _invalid(self, cause: str, at: int) -> ValueError:
        line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
        return ValueError(f"line {line}, column {column}: not valid JSON ({cause})")


class Values(NamedTuple):
    """All the entries of a text, in order."""

    values: list[Any]
    places: list[str]
    cut_off: int | None  # the line on which an unfinished last value starts

    def entries(self) -> list[tuple[str, Any]]:
        """Each value after its place."""
        return list(zip(self.places, self.values, strict=True))


def json_values(text: str, max_depth: int = MAX_DEPTH, max_values: int = MAX_VALUES) -> Values:
    """Parse all the Entries of a text at once. For a text that may be very long, use Entries."""
    _check_parts(text, 0, 1)
    entries = Entries(text, max_depth)
    values: list[Any] = []
    places: list[str] = []
    for place, value in entries:
        if len(values) == max_values:
            raise ValueError(f"{place}: more than {max_values:,} entries")
        values.append(value)
        places.append(place)
    return Values(values, places, entries.cut_off)


def whole(value: Any) -> Any:
    """With 2 for each 2.0, since some tools write every number with a point."""
    if isinstance(value, list):
        return [whole(item) for item in value]
    if isinstance(value, dict):
        return {key: whole(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_parts(text: str, start: int, line: int) -> None:
    """Refuse what would fill the memory once parsed. Only marks outside strings count."""
    most = max(MAX_PARTS, (len(text) - start) // CHARACTERS_PER_PART)
    if len(text) - start <= most:
        return
    parts, quotes, escape = 0, 0, ""
    for at in range(start, len(text), WINDOWS[-1]):
        chunk = (escape + text[at : at + WINDOWS[-1]]).replace("\\\\", "").replace('\\"', "")
        escape = "\\" if chunk.endswith("\\") else ""
        pieces = chunk.split('"')
        outside = "".join(pieces[quotes % 2 :: 2])
        parts += sum(map(outside.count, "[{,:"))
        quotes += len(pieces) - 1
        if max(parts, quotes // 2) > most:
            raise ValueError(f"line {line}: the JSON from here on has more than {most:,} parts")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _ran_out(error: json.JSONDecodeError) -> bool:
    if error.msg.startswith("Invalid control"):  # an editor may have ended the cut line
        return error.doc[error.pos :].isspace()
    unterminated = error.msg.startswith("Unterminated")
    return unterminated or PART_OF_A_TOKEN.fullmatch(error.doc, error.pos) is not None


def _brackets(text: str, start: int, end: int) -> int:
    return text.count("[", start, end) + text.count("{", start, end)


def _deeper(value: Any, max_depth: int) -> bool:
    level = [value]
    for _ in range(max_depth + 1):
        level = [item for item in level if isinstance(item, dict | list)]
        if not level:
            return False
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return True
