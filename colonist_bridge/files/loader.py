"""Tells the kinds of game file apart by their content."""

import itertools
import warnings
from collections.abc import Iterable

from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.record_format import is_record, read_record
from catan.analysis.records.words import safe_text
from colonist_bridge.files.captures import capture_messages, is_message, read_capture
from colonist_bridge.files.har import is_har, read_har
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import SiteError
from search.support import json_text, reading

ERROR_KEYS = ("error", "errors", "message", "detail", "title", "status", "statusCode")
HEAD = 1 << 16  # bytes
LONG_KINDS = ('"log"', '"dir"', '"payload"')  # keys near the start of a HAR export or a capture


def load(data: bytes) -> Record:
    data = reading.unpack(data)
    if len(data) > reading.SMALL_BYTES:
        head = reading.decode(data[:HEAD])
        if not any(key in head for key in LONG_KINDS):
            raise SiteError(
                f"larger than the limit of {reading.SMALL_BYTES >> 20} MB, which only a capture or "
                "a HAR export may pass"
            )
    text = reading.decode(data)
    if is_record(text):
        return read_record(data)
    del data
    found = json_text.Entries(text)
    entries = iter(found)
    if (entry := next(entries, None)) is None:
        whole = f"line {found.cut_off}: the JSON that starts here is cut off; save the file again"
        raise SiteError(whole if found.cut_off else "the file is empty")
    place, first = entry
    if is_message(first):
        record = read_capture(capture_messages(itertools.chain([entry], entries)))
        if found.cut_off:
            message = f"the capture is cut off in line {found.cut_off}: opened up to there"
            warnings.warn(message, RecordWarning, stacklevel=3)
        return record
    replay, messages = find_replay(first), _listed_messages(first)
    if not (replay or messages or is_har(first)):
        raise SiteError(f"{place}: {_what_it_is(first)}")
    if more := next(entries, None):
        raise SiteError(f"{more[0]}: more follows the game; keep one game in a file")
    if replay:
        return read_replay(replay)
    return read_capture(capture_messages(messages)) if messages else read_har(first)


def _listed_messages(value: object, depth: int = 2) -> Iterable[tuple[str, object]] | None:
    """The messages that a tool has put in a list under some key, each after its place."""
    if not isinstance(value, dict) or not depth:
        return None
    for key, item in value.items():
        if isinstance(item, list) and any(map(is_message, item[:10])):
            name = safe_text(key, 40)
            return ((f"{name}, entry {n}", line) for n, line in enumerate(item, 1))
    return next(filter(None, (_listed_messages(item, depth - 1) for item in value.values())), None)


def _what_it_is(value: object) -> str:
    if isinstance(value, dict):
        if {"events", "initialState"} <= value.keys():
            return "this is only a replay's eventHistory, without its players and settings"
        if {"mapState", "currentState"} <= value.keys():
            return "this is only a snapshot's gameState, without its players and settings"
        if said := [str(value[key])[:200] for key in ERROR_KEYS if value.get(key)]:
            return f"this is an error page, not a game. It says: {safe_text('; '.join(said), 200)}"
    return "this is not a game record, a colonist.io replay, a capture or a HAR export"
