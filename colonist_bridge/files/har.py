"""A browser's HAR export, which may hold replays that the page loaded, and the game socket."""

import base64
from collections.abc import Iterable, Iterator
from typing import Any

from catan.analysis.records.found import Found
from catan.analysis.records.record import Record
from colonist_bridge.files.captures import NoSnapshot, Placed, read_capture
from colonist_bridge.files.replays import Replays, find_replay
from colonist_bridge.site.fields import SiteError
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.wire import Message
from search.support import json_text

BINARY = 2  # a WebSocket opcode
ENTRIES = ("log", "entries")
FRAMES = "_webSocketMessages"
CONTENT = ("response", "content")
MAX_TRAFFIC = 64 << 20  # characters of frames, with those of the lobby

Part = tuple[tuple[str | int, ...], Any]  # a frame or a response's content, after its path


def read_har(parts: Iterable[Part]) -> list[Found]:
    """The replays, and then the games that were played while the browser recorded.

    Of a game that is there in both forms the replay is kept, since it may show more cards.
    """
    replays, frames, traffic = Replays(), [], 0
    for (_, _, number, key, index), value in parts:
        place = f"entry {number}"
        if not isinstance(value, dict):
            continue
        if key != FRAMES:
            _add_replay(replays, place, _body(value))
        elif isinstance(data := value.get("data"), str) and _is_received(value):
            # A reconnect opens another socket, so a game may run through several entries.
            frames.append((f"{place}, frame {index}", data))
            if (traffic := traffic + len(data)) > MAX_TRAFFIC:
                raise SiteError(f"{place}: more than {MAX_TRAFFIC >> 20} MB of socket traffic")
    try:
        played = read_capture(_messages(frames))
    except NoSnapshot:
        played = []
    except Unsupported as error:
        played = [Found(error)]
    loaded = replays.read()
    played = [next((r for r in loaded if _is_same_game(game, r)), game) for game in played]
    games = [replay for replay in loaded if replay not in played] + played
    if not games:
        raise SiteError(
            "this HAR export holds no replay and no start of a game: open the browser's Network "
            "panel, reload the page, and export with content"
        )
    return games


def _is_same_game(played: Found, replay: Found) -> bool:
    first, second = played.game, replay.game
    if not isinstance(first, Record) or not isinstance(second, Record):
        return False
    return first.start.board == second.start.board  # the site deals a new one for each game


def _body(content: dict[str, Any]) -> str:
    text = content.get("text")
    if not isinstance(text, str) or content.get("encoding") != "base64":
        return text if isinstance(text, str) else ""
    try:
        data = base64.b64decode(text)
    except ValueError:
        return ""
    return data.decode(errors="replace") if b"eventHistory" in data else ""


def _add_replay(replays: Replays, place: str, body: str) -> None:
    """The site's scripts mention eventHistory too, but they are not JSON."""
    if '"eventHistory"' not in body:
        return
    found = json_text.Entries(body, as_whole=True)
    try:
        _, value = next(iter(found), ("", None))
    except ValueError:
        return
    if found.cut_off:
        cause = f"{place}: the replay is cut off; the browser may limit what it exports"
        replays.add_fault(SiteError(cause))
    elif replay := find_replay(value):
        replays.add(place, replay)


def _is_received(frame: dict[str, Any]) -> bool:
    return bool(frame.get("type") == "receive" and frame.get("opcode", BINARY) == BINARY)


def _messages(frames: list[tuple[str, str]]) -> Iterator[Placed]:
    for place, data in frames:
        try:
            yield place, Message.from_base64(data, False)
        except SiteError:  # the page opens other sockets too; a lost message shows as a gap
            continue
