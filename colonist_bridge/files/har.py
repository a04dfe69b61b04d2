"""A browser's HAR export, which may hold a replay that the page loaded, or the game socket."""

import base64
import warnings
from collections.abc import Iterator

from catan.analysis.records.record import Record, RecordWarning
from colonist_bridge.files.captures import read_capture
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.protocol import Notice
from colonist_bridge.site.wire import Message
from search.support import json_text, reading

BINARY = 2  # a WebSocket opcode


def is_har(value: object) -> bool:
    log = value.get("log") if isinstance(value, dict) else None
    return isinstance(log, dict) and "entries" in log


def read_har(value: object) -> Record:
    """A replay is preferred, since it shows both seats' cards."""
    raw = Fields(value, "HAR")["log"].read("entries", list)
    entries = [(f"entry {n}", Fields(entry, f"entry {n}")) for n, entry in enumerate(raw, 1)]
    bodies = [
        (place, body) for place, entry in entries if b"eventHistory" in (body := _body(entry))
    ]
    replays = [(place, replay) for place, body in bodies if (replay := _replay(place, body))]
    if replays:
        place, replay = replays[-1]
        if any(other.raw["eventHistory"] != replay.raw["eventHistory"] for _, other in replays):
            message = f"the file holds {len(replays)} replays: opened the last"
            warnings.warn(message, RecordWarning, stacklevel=2)
        with placed(place):
            return read_replay(replay)
    # A reconnect opens another socket, so the game may run through several entries.
    messages = [found for place, entry in entries for found in _messages(place, entry)]
    if not any(message.type == Notice.SNAPSHOT for _, message in messages):
        raise SiteError(
            "this HAR export holds no replay and no start of a game: open the browser's Network "
            "panel, reload the page, and export with content"
        )
    return read_capture(messages)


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


def _messages(place: str, entry: Fields) -> Iterator[tuple[str, Message]]:
    for number, frame in enumerate(entry.read("_webSocketMessages", list, []), 1):
        if not isinstance(frame, dict) or not isinstance(frame.get("data"), str):
            continue
        if frame.get("type") == "receive" and frame.get("opcode", BINARY) == BINARY:
            try:
                message = Message.from_base64(frame["data"], outbound=False)
            except SiteError:  # the page opens other sockets too; a lost message shows as a gap
                continue
            if message:
                yield f"{place}, frame {number}", message
