"""One JSON document of any length: a HAR export, or messages that a tool has put in a list."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TextIO, TypeVar

from catan.analysis.records.found import Found
from catan.analysis.records.words import safe_text
from colonist_bridge.files import har
from colonist_bridge.files.captures import capture_messages, is_message, read_capture
from colonist_bridge.site.fields import SiteError
from search.support import json_stream
from search.support.json_stream import Choice, Path

KEYS_DEEP = 2  # how far down a list of messages is looked for
FIRST_FEW = 10  # entries of a list, of which one must be a message
CUT_OFF = "the JSON is cut off"

T = TypeVar("T")


def read_document(text: TextIO) -> list[Found]:
    """Its games; none if it has no list of entries or messages."""
    document = _Document(text)
    for path, value in (parts := iter(document)):
        if path[:2] == har.ENTRIES:
            return document.read(har.read_har, itertools.chain([(path, value)], parts))
        if is_message(value):
            document.messages = path[:-1]
            lines = ((_place(p), line) for p, line in itertools.chain([(path, value)], parts))
            return document.read(read_capture, capture_messages(lines))
    if document.is_cut:
        raise SiteError(f"{CUT_OFF}; save the file again")
    return har.read_har([]) if document.is_har else []


class _Document:
    """The parts that may hold a game, up to the cut if there is one."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.messages: Path | None = None  # the list of them, once it is found
        self.is_har = self.is_cut = False

    def __iter__(self) -> Iterator[har.Part]:
        try:
            yield from json_stream.parts(self._text, self._choose)
        except EOFError:
            self.is_cut = True

    def read(self, reader: Callable[[T], list[Found]], parts: T) -> list[Found]:
        try:
            *games, last = reader(parts)
        except SiteError:
            if self.is_cut:
                raise SiteError(f"{CUT_OFF}; save the file again") from None
            raise
        notes = (*last.notes, *[f"{CUT_OFF}: opened up to there"] * self.is_cut)
        return [*games, replace(last, notes=notes)]

    def _choose(self, path: Path) -> Choice:
        if self.messages is not None:
            return Choice.TAKE if path and path[:-1] == self.messages else Choice.SKIP
        if path[:2] == har.ENTRIES:
            self.is_har, inside = True, path[3:]
            if inside == har.CONTENT or (len(inside) == 2 and inside[0] == har.FRAMES):
                return Choice.TAKE
            return Choice.ENTER if inside in ((), har.CONTENT[:1], (har.FRAMES,)) else Choice.SKIP
        if path and isinstance(number := path[-1], int):
            return Choice.TAKE if number <= FIRST_FEW and not self.is_har else Choice.SKIP
        return Choice.ENTER if len(path) <= KEYS_DEEP else Choice.SKIP


def _place(path: Path) -> str:
    return ", ".join([*(safe_text(str(key), 40) for key in path[-2:-1]), f"entry {path[-1]}"])
