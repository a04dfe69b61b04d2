"""JSON as people have it: one document, JSON Lines, or a run of values that may be cut short."""

import json
import math
import re
from typing import Any, NamedTuple

MAX_DEPTH = 200
MAX_VALUES = 1_000_000
GAP = re.compile(r"[\s\ufeff]*")  # files joined end to end have marks in the middle
PART_OF_A_TOKEN = re.compile(r"[-+.\w\\]{0,12}")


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
