"""A browser's HAR export, which may hold a replay that the page loaded, or the game socket."""

import base64
import sys
import warnings
from collections.abc import Iterable, Iterator

from catan.analysis.records.record import Record, RecordWarning
from colonist_bridge.files.captures import NoSnapshot, read_capture
from colonist_bridge.files.patience import Patience
from colonist_bridge.files.replays import find_replay, read_replay
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.wire import Message
from search.support import json_text, reading

BINARY = 2  # a WebSocket opcode
ENTRIES = ("log", "entries")
MAX_TRAFFIC = 64 << 20  # bytes of frames that are held; a game has less than one MB


def read_har(entries: Iterable[object], patience: Patience) -> Record:
    """A replay is preferred, since it shows both seats' cards."""
    last: tuple[str, Fields] | None = None
    count, several = 0, False
    # A reconnect opens another socket, so the game may run through several entries.
    frames: list[tuple[str, str]] = []
    traffic, patience.in_har = 0, True
    for number, value in enumerate(entries, 1):
        entry = Fields(value, place := f"entry {number}")
        body = _body(entry)
        if b"eventHistory" in body and (replay := _replay(place, body)):
            if last and last[1].raw["eventHistory"] != replay.raw["eventHistory"]:
                several = True
            last, count = (place, replay), count + 1
        for frame in _received(place, entry):
            frames.append(frame)
            if (traffic := traffic + sum(map(sys.getsizeof, frame))) > MAX_TRAFFIC:
                raise SiteError(f"{place}: more than {MAX_TRAFFIC >> 20} MB of socket traffic")
        with placed(place):
            patience.spend()
    if several:
        message = f"the file holds {count} replays: opened the last"
        warnings.warn(message, RecordWarning, stacklevel=2)
    if last:
        with placed(last[0]):
            return read_replay(last[1], patience)
    try:
        return read_capture(((place, _message(data)) for place, data in frames), patience)
    except NoSnapshot:
        raise SiteError(
            "this HAR export holds no replay and no start of a game: open the browser's Network "
            "panel, reload the page, and export with content"
        ) from None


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
        found = json_text.Entries(reading.Text(body, reading.SMALL_BYTES))
        first = next(iter(found), None)
    except ValueError:
        return None
    if found.cut_off:
        raise SiteError(f"{place}: the replay is cut off; the browser may limit what it exports")
    return find_replay(first[1]) if first else None


def _received(place: str, entry: Fields) -> Iterator[tuple[str, str]]:
    """Each binary frame that the page received, in base64, after its place."""
    for number, frame in enumerate(entry.read("_webSocketMessages", list, []), 1):
        binary = isinstance(frame, dict) and frame.get("opcode", BINARY) == BINARY
        if binary and frame.get("type") == "receive" and isinstance(frame.get("data"), str):
            yield f"{place}, frame {number}", frame["data"]


def _message(data: str) -> Message | None:
    try:
        return Message.from_base64(data, False)
    except SiteError:  # the page opens other sockets too; a lost message shows as a gap
        return None
