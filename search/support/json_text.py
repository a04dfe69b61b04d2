"""JSON as people have it: one document, JSON Lines, or a run of values that may be cut short."""

import gc
import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import Any, TextIO

from search.support.reading import BLOCK, PADDING

MAX_DEPTH = 200
MAX_LENGTH = 16 << 20  # characters of one value
MAX_BRACKETS = 1_000_000  # lists and objects in one value; each takes up to 200 bytes
GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end have marks in the middle
BETWEEN = re.compile(r"\}[ \t]*\n[\s\ufeff]*(?=\{)")  # with no comma, this is inside no value
PART_OF_A_TOKEN = re.compile(r"[-+.\w\\]{0,12}\s*")
NOT_JSON = {"<": "a web page or XML", "`": "a Markdown fence", "#": "a comment", "/": "a comment"}


class TooLong(ValueError):
    """One value would fill too much memory."""


class Entries:
    """The values of a text, each after its place, such as "line 3". They are parsed on demand.

    Values that a tool gathered into one array count as many. With `as_whole`, 2.0 is read as 2.
    A text that stops inside its last value sets `cut_off` to that value's line. Any other fault
    raises a ValueError that names the line.
    """

    def __init__(self, text: str | TextIO, as_whole: bool = False) -> None:
        self.cut_off: int | None = None
        self._pieces = pieces(text)
        number = (lambda digits: whole(_finite(digits))) if as_whole else _finite
        self._decode = json.JSONDecoder(parse_constant=number, parse_float=number).raw_decode
        self._text, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        try:
            for number, piece in enumerate(self._pieces):
                self._text, self._at = piece, 0
                if self._peek() == "[" and not number:
                    yield from self._elements()
                while self._peek():
                    yield f"line {self._line}", self._value(MAX_DEPTH)
        except EOFError:
            if any(self._pieces):
                raise self._invalid("the value does not end", self._at) from None
            self.cut_off = self._line

    def _elements(self) -> Iterator[tuple[str, Any]]:
        self._at += 1
        for number in itertools.count(1):
            if (mark := self._peek()) == "]":
                break
            if mark and number > 1:
                if mark != ",":
                    raise self._invalid("Expecting ',' delimiter", self._at)
                self._at += 1
                self._peek()
            yield f"entry {number}", self._value(MAX_DEPTH - 1, inside=True)
        self._at += 1

    def _peek(self) -> str:
        """Move to the next character that is not a gap. It is empty at the end of the piece."""
        if gap := GAP.match(self._text, self._at):
            self._line += gap[0].count("\n")
            self._at = gap.end()
        return self._text[self._at : self._at + 1]

    def _value(self, depth: int, inside: bool = False) -> Any:
        text, start, line = self._text, self._at, self._line
        try:
            value, end = self._decode(text, start)
            if end - start > depth and _brackets(text, start, end) > depth:
                _check_depth(value, depth)
        except json.JSONDecodeError as error:
            if _ran_out(error) and (inside or text[start] in "{["):
                raise EOFError from None
            if other := NOT_JSON.get(text[start]):
                raise ValueError(f"line {line}: this is {other}, not JSON") from None
            raise self._invalid(error.msg.removesuffix(" at"), error.pos) from None
        except RecursionError:
            raise ValueError(f"line {line}: nested more than {MAX_DEPTH} levels deep") from None
        except ValueError:
            raise ValueError(f"line {line}: a number is too large, or is not a number") from None
        self._at, self._line = end, line + text.count("\n", start, end)
        return value

    def _invalid(self, cause: str, at: int) -> ValueError:
        line = self._line + self._text.count("\n", self._at, at)
        column = at - self._text.rfind("\n", 0, at)
        return ValueError(f"line {line}, column {column}: not valid JSON ({cause})")


def pieces(text: str | TextIO) -> Iterator[str]:
    """A text, divided between values into pieces that are safe to parse. Raises TooLong."""
    if isinstance(text, str):
        blocks = (text[at : at + BLOCK] for at in range(0, len(text), BLOCK))
    else:
        blocks = (block for block in iter(lambda: text.read(BLOCK), ""))
    piece = next(blocks, "")
    for block in blocks:
        if between := BETWEEN.search(block):
            yield checked(piece + block[: between.end()])
            piece = block[between.end() :]
        elif len(piece := piece + block) > MAX_LENGTH:
            break
    yield checked(piece).rstrip(PADDING)


def checked(piece: str) -> str:
    """`piece`, if all its values fit into memory at once."""
    if len(piece) > MAX_LENGTH:
        raise TooLong(f"the JSON is larger than the limit of {MAX_LENGTH >> 20} MB for one value")
    if _brackets(piece, 0, len(piece)) > MAX_BRACKETS:
        raise TooLong(f"the JSON holds more than {MAX_BRACKETS:,} lists and objects")
    return piece


def whole(value: Any) -> Any:
    """With 2 for each 2.0, since some tools write every number with a point."""
    if isinstance(value, list):
        return [whole(item) for item in value]
    if isinstance(value, dict):
        return {key: whole(item) for key, item in value.items()}
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value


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


def _check_depth(value: Any, depth: int) -> None:
    level = [value]
    for _ in range(depth):
        if not (level := gc.get_referents(*level)):  # what they hold, without a Python loop
            return
    if any(isinstance(item, dict | list) for item in level):
        raise RecursionError
