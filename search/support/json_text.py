"""JSON as people have it: one document, JSON Lines, or a run of values that may be cut short."""

import itertools
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

MAX_DEPTH = 200
MAX_VALUES = 1_000_000
MAX_PARTS = 1_000_000  # brackets, commas and colons held at once; each costs up to 140 bytes
# Text is parsed in a window of so many characters. The first cannot hold too many parts.
WINDOWS = (1 << 20, 1 << 22, 1 << 24)
COUNTING_STEP = 1 << 16
CONTAINERS = (dict, list)
GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end have marks in the middle
PART_OF_A_TOKEN = re.compile(r"[-+.\w\\]{0,12}\s*")
NOT_JSON = {"<": "a web page or XML", "`": "a Markdown fence", "#": "a comment", "/": "a comment"}

Lists = Iterator[tuple[tuple[str, ...], Iterator[Any]]]


class TooLong(ValueError):
    """One value would fill too much memory."""


class Entries:
    """The values of a text, each after its place, such as "line 3". They are parsed on demand.

    The text may come in pieces, and is read once. Values that a tool gathered into one array count
    as many. A text that stops inside its last value sets `cut_off` to that value's line. Any other
    fault raises a ValueError that names the line.
    """

    def __init__(self, text: str | Iterable[str], max_depth: int = MAX_DEPTH) -> None:
        self.cut_off: int | None = None
        self._pieces = iter([text] if isinstance(text, str) else text)
        self._piece, self._taken = "", 0  # what follows the window starts there
        self._max_depth = max_depth
        self._decoder = json.JSONDecoder(parse_constant=_finite, parse_float=_finite)
        self._text, self._at, self._line = "", 0, 1  # the window, and the place in it
        self._column = 0  # characters of its first line that came before it

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        try:
            if self._peek() == "[":
                yield from ((f"entry {n}", value) for n, value in enumerate(self._elements(), 1))
            while self._peek():
                yield f"line {self._line}", self._value(self._max_depth)
        except EOFError:
            self.cut_off = self._line

    def lists(self, depth: int, on_skip: Callable[[], None]) -> Lists:
        """For a value that may be TooLong: the lists under up to `depth` keys, after their keys.

        All else in the value is skipped. Raises EOFError if the text stops inside it.
        """
        mark = self._peek()
        if mark == "[":
            yield (), (elements := self._elements())
            for _ in elements:
                on_skip()
        elif mark == "{" and depth:
            for _ in self._members("}"):
                key = self._value(self._max_depth, inside=True)
                if not self._peek():
                    raise EOFError
                if not isinstance(key, str) or self._peek() != ":":
                    raise self._invalid("Expecting a name and ':'", self._at)
                self._at += 1
                for keys, found in self.lists(depth - 1, on_skip):
                    yield (key, *keys), found
                on_skip()
        else:
            self._value(self._max_depth, inside=True)

    def _elements(self) -> Iterator[Any]:
        return (self._value(self._max_depth - 1, inside=True) for _ in self._members("]"))

    def _members(self, closing: str) -> Iterator[None]:
        """Stop before each member of the array or object that starts here."""
        self._at, first = self._at + 1, True
        while (mark := self._peek()) != closing:
            if not first and mark not in ("", ","):
                raise self._invalid("Expecting ',' delimiter", self._at)
            self._at, first = self._at + bool(mark and not first), False
            self._peek()
            yield
        self._at += 1

    def _peek(self) -> str:
        """Move to the next character that is not a gap. It is empty at the end of the text."""
        while True:
            gap = GAP.match(self._text, self._at)
            self._advance(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._has_more():
                return self._text[self._at : self._at + 1]
            self._move_window(WINDOWS[0])

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _has_more(self) -> bool:
        """Whether the text goes on after the window."""
        while self._taken == len(self._piece):
            if (piece := next(self._pieces, None)) is None:
                return False
            self._piece, self._taken = piece, 0
        return True

    def _move_window(self, size: int) -> bool:
        """Start a window of `size` here. False if too many parts have made it smaller."""
        self._column = self._column_of(self._at) - 1
        parts = [self._text[self._at :]]
        wanted, self._text, self._at = size - len(parts[0]), "", 0
        while wanted > 0 and self._has_more():
            parts.append(self._piece[self._taken : self._taken + wanted])
            self._taken, wanted = self._taken + len(parts[-1]), wanted - len(parts[-1])
        self._text = text = "".join(parts)
        del parts
        if (room := _room(text)) < len(text):
            self._pieces = itertools.chain([self._piece[self._taken :]], self._pieces)
            self._text, self._piece, self._taken = text[:room], text[room:], 0
        return room == len(text)

    def _value(self, depth: int, inside: bool = False) -> Any:
        roomy = True
        while (found := self._parse(depth, inside)) is None:
            if not roomy:
                raise _too_many_parts(self._line)
            larger = [size for size in WINDOWS if size > len(self._text) - self._at]
            if not larger:
                limit = f"{WINDOWS[-1] >> 20} MB"
                raise TooLong(f"line {self._line}: a value is larger than the limit of {limit}")
            roomy = self._move_window(larger[0])
        self._advance(found[1])
        return found[0]

    def _parse(self, depth: int, inside: bool) -> tuple[Any, int] | None:
        """The value that starts here and its end, or None if it may go on after the window."""
        text, start, line = self._text, self._at, self._line
        try:
            value, end = self._decoder.raw_decode(text, start)
            if _brackets(text, start, end) > depth and _deeper(value, depth):
                raise RecursionError
        except json.JSONDecodeError as error:
            if _ran_out(error) and self._has_more():
                return None
            if _ran_out(error) and (inside or text[start] in "{["):
                raise EOFError from None
            if other := NOT_JSON.get(text[start]):
                raise ValueError(f"line {line}: this is {other}, not JSON") from None
            raise self._invalid(error.msg.removesuffix(" at"), error.pos) from None
        except RecursionError:
            limit = self._max_depth
            raise ValueError(f"line {line}: nested more than {limit} levels deep") from None
        except ValueError:
            raise ValueError(f"line {line}: a number is too large, or is not a number") from None
        may_go_on = text[start] not in '{["' and end + 2 >= len(text)  # a number
        return None if may_go_on and self._has_more() else (value, end)

    def _column_of(self, at: int) -> int:
        newline = self._text.rfind("\n", 0, at)
        return at - newline + (self._column if newline < 0 else 0)

    def _invalid(self, cause: str, at: int) -> ValueError:
        line = self._line + self._text.count("\n", self._at, at)
        return ValueError(f"line {line}, column {self._column_of(at)}: not valid JSON ({cause})")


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
    if _room(text) < len(text):
        raise _too_many_parts(1)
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


def _room(text: str) -> int:
    """How much of `text` can be parsed at once. Only marks outside strings count as parts."""
    if len(text) <= WINDOWS[0]:
        return len(text)
    parts, quotes, escape = 0, 0, ""
    for at in range(0, len(text), COUNTING_STEP):
        chunk = (escape + text[at : at + COUNTING_STEP]).replace("\\\\", "").replace('\\"', "")
        escape = "\\" if chunk.endswith("\\") else ""
        pieces = chunk.split('"')
        outside = "".join(pieces[quotes % 2 :: 2])
        parts += sum(map(outside.count, "[{,:"))
        quotes += len(pieces) - 1
        if max(parts, quotes // 2) > MAX_PARTS:
            return at
    return len(text)


def _too_many_parts(line: int) -> TooLong:
    return TooLong(f"line {line}: the JSON from here on has more than {MAX_PARTS:,} parts")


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
    level = [value] if type(value) in CONTAINERS else []
    for _ in range(max_depth):
        if not level:
            break
        inner = (item.values() if type(item) is dict else item for item in level)
        level = [x for x in itertools.chain.from_iterable(inner) if type(x) in CONTAINERS]
    return bool(level)
