"""A browser's HAR export, which may hold a replay that the page loaded, or the game socket."""

import base64
import warnings
from collections.abc import Iterator

from catan.analysis.records.record import Record, RecordWarning
from colonist_bridge.files.captures import NoSnapshot, Placed, read_capture
from colonist_bridge.files.patience import Patience
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.wire import Message
from search.support import json_text, reading

BINARY = 2  # a WebSocket opcode


def is_har(value: object) -> bool:
    log = value.get("log") if isinstance(value, dict) else None
    return isinstance(log, dict) and "entries" in log


def read_har(value: object) -> Record:
    """A replay is preferred, since it shows both seats' cards."""
    entries, patience = Fields(value, "HAR")["log"].read("entries", list), Patience()
    if found := _last_replay(entries, patience):
        with placed(found[0]):
            return read_replay(found[1])
    # A reconnect opens another socket, so the game may run through several entries.
    messages = (each for place, entry in _placed(entries) for each in _messages(place, entry))
    try:
        return read_capture(messages, patience)
    except NoSnapshot:
        raise SiteError(
            "this HAR export holds no replay and no start of a game: open the browser's Network "
            "panel, reload the page, and export with content"
        ) from None


def _placed(entries: list[object]) -> Iterator[tuple[str, Fields]]:
    return ((f"entry {n}", Fields(entry, f"entry {n}")) for n, entry in enumerate(entries, 1))


def _last_replay(entries: list[object], patience: Patience) -> tuple[str, Fields] | None:
    last: tuple[str, Fields] | None = None
    count, several = 0, False
    for place, entry in _placed(entries):
        body = _body(entry)
        if b"eventHistory" in body and (replay := _replay(place, body)):
            if last and last[1].raw["eventHistory"] != replay.raw["eventHistory"]:
                several = True
            last, count = (place, replay), count + 1
        with placed(place):
            patience.spend(characters=len(body))
    if several:
        message = f"the file holds {count} replays: opened the last"
        warnings.warn(message, RecordWarning, stacklevel=3)
    return last


def _body(entry: Fields) -> bytes:
    content = entry.optional("response").optional("content")
    text = content.read("text", str, "")
    try:
        return base64.b64decode(text) if content.raw.get("encoding") == "base64" else text.encode()
    except ValueError:
        return b""


def _replay(place: str, body: bytes) -> Fields | None:
    """The site's scripts mention eventHistory too, but they are not JSON."""
    try:
        values, _, cut_off = json_text.json_values(reading.decode(body))
    except ValueError:
        return None
    if cut_off and not values:
        raise SiteError(f"{place}: the replay is cut off; the browser may limit what it exports")
    return find_replay(values[0]) if values else None


def _messages(place: str, entry: Fields) -> Iterator[Placed]:
    for number, frame in enumerate(entry.read("_webSocketMessages", list, []), 1):
        yield f"{place}, frame {number}", _received(frame) if isinstance(frame, dict) else None


def _received(frame: dict[str, object]) -> Message | None:
    data = frame.get("data")
    binary = frame.get("opcode", BINARY) == BINARY and frame.get("type") == "receive"
    try:
        return Message.from_base64(data, False) if binary and isinstance(data, str) else None
    except SiteError:  # the page opens other sockets too; a lost message shows as a gap
        return None
