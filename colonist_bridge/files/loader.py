"""Tells the kinds of game file apart by their content."""

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator

from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.record_format import MAX_BYTES, is_record, read_record
from catan.analysis.records.words import safe_text
from colonist_bridge.files.captures import capture_messages, is_message, read_capture
from colonist_bridge.files.har import ENTRIES, read_har
from colonist_bridge.files.patience import Patience
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import SiteError
from search.support import json_text, reading

ERROR_KEYS = ("error", "errors", "message", "detail", "title", "status", "statusCode")
HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{')
KEYS_DEEP = 2  # how far down a list of messages is looked for
FIRST_FEW = 10  # entries of a list, of which one must be a message

Rest = Iterator[tuple[str, object]]  # the values after the first, each with its place


def load(data: reading.Data) -> Record:
    """A capture or a HAR export is read bit by bit, since it may be too long for the memory."""
    patience = Patience()
    pieces = patience.through(reading.Text(data))
    start = next(pieces)
    pieces = itertools.chain([start], pieces)
    if is_record(start):
        return read_record(_encoded(pieces))
    found = json_text.Entries(pieces)
    entries = iter(found)
    if HAR_START.match(start):
        return _read_bit_by_bit(found, patience, _what_it_is(None))
    try:
        entry = next(entries, None)
    except json_text.TooLong as error:
        refusal = f"{error}; only a capture or a HAR export may be so long"
    else:
        if entry is None:
            cut = f"line {found.cut_off}: the JSON that starts here is cut off; save the file again"
            raise SiteError(cut if found.cut_off else "the file is empty")
        if not is_message(entry[1]):
            patience.renew()
            return _read_document(*entry, entries, patience)
        record = read_capture(capture_messages(itertools.chain([entry], entries)), patience)
        if found.cut_off:
            message = f"the capture is cut off in line {found.cut_off}: opened up to there"
            warnings.warn(message, RecordWarning, stacklevel=3)
        return record
    patience.renew()
    return _read_bit_by_bit(found, patience, refusal)


def _encoded(pieces: Iterable[str]) -> bytes:
    """All of a record, or enough to show that it is too large."""
    data = bytearray()
    for piece in pieces:
        data += piece.encode()
        if len(data) > MAX_BYTES:
            break
    return bytes(data)


def _read_document(place: str, value: object, rest: Rest, patience: Patience) -> Record:
    if replay := find_replay(value):
        _check_end(rest)
        return read_replay(replay, patience)
    if (record := _read_lists(_lists(value, KEYS_DEEP), patience)) is None:
        raise SiteError(f"{place}: {_what_it_is(value)}")
    _check_end(rest)
    return record


def _read_bit_by_bit(found: json_text.Entries, patience: Patience, refusal: str) -> Record:
    lists = found.lists(KEYS_DEEP, patience.spend)
    try:
        if (record := _read_lists(lists, patience)) is None:
            raise SiteError(refusal)
        for _ in lists:
            pass
    except EOFError:
        raise SiteError("the JSON is cut off; save the file again") from None
    _check_end(iter(found))
    return record


def _lists(value: object, depth: int) -> json_text.Lists:
    """As Entries.lists(), for a value that is parsed already."""
    if isinstance(value, list):
        yield (), iter(value)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            yield from (((key, *keys), found) for keys, found in _lists(item, depth - 1))


def _read_lists(lists: json_text.Lists, patience: Patience) -> Record | None:
    """The game in a HAR export's entries, or in the messages that a tool has put under some key."""
    for keys, items in lists:
        patience.spend()
        if keys == ENTRIES:
            return read_har(items, patience)
        lines = enumerate(items, 1)
        first = next((n for n in itertools.islice(lines, FIRST_FEW) if is_message(n[1])), None)
        if keys and first:
            name = safe_text(keys[-1], 40)
            placed = ((f"{name}, entry {n}", line) for n, line in itertools.chain([first], lines))
            return read_capture(capture_messages(placed), patience)
    return None


def _check_end(rest: Rest) -> None:
    if more := next(rest, None):
        raise SiteError(f"{more[0]}: more follows the game; keep one game in a file")


def _what_it_is(value: object) -> str:
    if isinstance(value, dict):
        if {"events", "initialState"} <= value.keys():
            return "this is only a replay's eventHistory, without its players and settings"
        if {"mapState", "currentState"} <= value.keys():
            return "this is only a snapshot's gameState, without its players and settings"
        if said := [str(value[key])[:200] for key in ERROR_KEYS if value.get(key)]:
            return f"this is an error page, not a game. It says: {safe_text('; '.join(said), 200)}"
    return "this is not a game record, a colonist.io replay, a capture or a HAR export"
