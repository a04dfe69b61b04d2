"""Tells the kinds of game file apart by their content."""

import warnings

from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.record_format import is_record, read_record
from catan.analysis.records.words import safe_text
from colonist_bridge.files.captures import capture_messages, is_capture, read_capture
from colonist_bridge.files.har import is_har, read_har
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import SiteError
from search.support import json_text, reading

ERROR_KEYS = ("error", "errors", "message", "detail", "title", "status", "statusCode")


def load(data: bytes) -> Record:
    text = reading.decode(data)
    if is_record(text):
        return read_record(data)
    found = json_text.json_values(text)
    entries, cut_off = found.entries(), found.cut_off
    if not entries:
        whole = f"line {cut_off}: the JSON that starts here is cut off; save the file again"
        raise SiteError(whole if cut_off else "the file is empty")
    place, first = entries[0]
    if is_capture(first):
        record = read_capture(capture_messages(entries))
        if cut_off:
            message = f"the capture is cut off in line {cut_off}: opened up to there"
            warnings.warn(message, RecordWarning, stacklevel=3)
        return record
    replay = find_replay(first)
    if replay is None and not is_har(first):
        raise SiteError(f"{place}: {_what_it_is(first)}")
    if len(entries) > 1:
        raise SiteError(f"{entries[1][0]}: more follows the game; keep one game in a file")
    return read_replay(replay) if replay else read_har(first)


def _what_it_is(value: object) -> str:
    if isinstance(value, dict):
        if {"events", "initialState"} <= value.keys():
            return "this is only a replay's eventHistory, without its players and settings"
        if said := [str(value[key]) for key in ERROR_KEYS if value.get(key)]:
            return f"this is an error page, not a game. It says: {safe_text('; '.join(said), 200)}"
    return "this is not a game record, a colonist.io replay, a capture or a HAR export"
