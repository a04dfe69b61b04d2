"""Chosen parts of a JSON document that may be too long to hold in memory."""

import itertools
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, TextIO

import ijson

from search.support.json_text import MAX_DEPTH, whole
from search.support.reading import BLOCK, PADDING

MAX_TOKENS = 6_000_000  # brackets, keys and plain values in the whole document
MAX_TOKENS_TAKEN = 500_000  # in one part
MAX_VISITS = 500_000  # values that a choice is made about
MAX_STRING = 32 << 20  # characters

Path = tuple[str | int, ...]  # keys, and places in lists counted from 1
Token = tuple[str, Any]
_STEP = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class Choice(Enum):
    TAKE = auto()
    ENTER = auto()
    SKIP = auto()


def parts(text: TextIO, choose: Callable[[Path], Choice]) -> Iterator[tuple[Path, Any]]:
    """The values that `choose` takes, each after its path. EOFError if the text stops short."""
    tokens, visits = itertools.chain.from_iterable(_tokens(text)), itertools.count(1)

    def visit(kind: str, value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
        if next(visits) > MAX_VISITS:
            raise ValueError(f"the JSON has more than {MAX_VISITS:,} entries")
        if (choice := choose(path)) is Choice.TAKE:
            yield path, _built(kind, tokens) if kind in _STEP else value
        elif kind in _STEP and choice is Choice.SKIP:
            _skip(tokens)
        elif kind in _STEP:
            for number, (kind, value) in enumerate(tokens, 1):
                if kind == "map_key":
                    yield from visit(*next(tokens), (*path, value))
                elif kind in ("end_map", "end_array"):
                    return
                else:
                    yield from visit(kind, value, (*path, number))

    for token in tokens:
        yield from visit(*token, ())


def _tokens(text: TextIO) -> Iterator[list[Token]]:
    found = ijson.sendable_list()
    parser = ijson.basic_parse_coro(found, multiple_values=True, use_float=True)
    count = waiting = 0
    while block := text.read(BLOCK):
        try:
            parser.send(block.strip(PADDING[:2]).replace("\ufeff", "").encode() or b" ")
        except (ijson.JSONError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ValueError(f"not valid JSON ({cause:.100})") from None
        count, waiting = count + len(found), 0 if found else waiting + len(block)
        if count > MAX_TOKENS:
            raise ValueError(f"the JSON has more than {MAX_TOKENS:,} brackets, keys and values")
        if waiting > MAX_STRING:
            raise ValueError(f"a JSON string is longer than the limit of {MAX_STRING >> 20} MB")
        yield found
        found.clear()
    try:
        parser.close()
    except ijson.JSONError:
        raise EOFError from None


def _skip(tokens: Iterator[Token]) -> None:
    depth = 1
    for kind, _ in tokens:
        if kind in _STEP and not (depth := depth + _STEP[kind]):
            return


def _built(kind: str, tokens: Iterator[Token]) -> Any:
    builder = ijson.ObjectBuilder()
    builder.event(kind, None)
    depth = 1
    for kind, value in itertools.islice(tokens, MAX_TOKENS_TAKEN):
        builder.event(kind, whole(value) if type(value) is float else value)
        if kind in _STEP:
            if not (depth := depth + _STEP[kind]):
                return builder.value
            if depth > MAX_DEPTH:
                raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
    raise ValueError(f"an entry has more than {MAX_TOKENS_TAKEN:,} brackets, keys and values")
