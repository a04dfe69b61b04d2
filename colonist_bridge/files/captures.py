"""Socket traffic in a file: one message a line, decoded (`body`) or as raw bytes (`b64`)."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from catan.analysis.records.record import Record, RecordWarning
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.protocol import Action, Notice
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from search.support.versions import check_version

VERSION = 1
MAX_MESSAGES = 200_000  # a long game has about 2,000

KEPT_TEXT = ("serverId", "id", "counterOfferInResponseToTradeId")
PRIVATE = re.compile("user|name|token|session|chat|message|email|country|channel", re.IGNORECASE)


def is_capture(value: object) -> bool:
    return (
        isinstance(value, dict) and "dir" in value and bool(value.keys() & {"body", "b64", "text"})
    )


def capture_messages(lines: Iterable[tuple[str, object]]) -> Iterator[tuple[str, Message]]:
    """The game's messages among lines, each with its place."""
    for place, value in lines:
        with placed(place):
            line = Fields(value, "message")
            check_version("capture", line.number("version", VERSION), VERSION)
            if line.raw.get("dir") not in ("in", "out"):
                raise SiteError('"dir" must be "in" or "out"')
            outbound = line.raw["dir"] == "out"
            if "b64" in line:
                message = Message.from_base64(line.read("b64", str), outbound)
            else:
                message = Message.from_body(line.raw.get("body"), outbound)
        if message:
            yield place, message


def read_capture(messages: Iterable[tuple[str, Message]]) -> Record:
    """The last game in the messages. A fault counts only if no later snapshot mends it."""
    follower, games = Follower(), 0
    fault_place = gap_place = ""
    for count, (place, message) in enumerate(messages):
        if count == MAX_MESSAGES:
            raise SiteError(f"{place}: a capture has at most {MAX_MESSAGES:,} game messages")
        if message.outbound:
            continue
        for due in follower.stream.accept(message):
            mirror, problem = follower.mirror, follower.problem
            follower.read(due)
            games += follower.mirror is not mirror
            if problem is None:
                fault_place = place
        gap_place = (gap_place or place) if follower.stream.has_gap else ""
    mirror, problem = follower.mirror, follower.problem
    if problem and not (mirror and mirror.ending and isinstance(problem, Unsupported)):
        with placed(fault_place):
            raise problem
    if mirror is None:
        raise SiteError(
            "the file holds no snapshot of a game: start recording before the game's page loads"
        )
    if gap_place:
        _warn(f"{gap_place}: message {follower.stream.expected} is missing; opened up to there")
    if games > 1:
        _warn(f"the file holds {games} games: opened the last")
    if mirror.ending is None:
        with placed("the result"):
            mirror.conclude()
    return replace(
        mirror.record, info={"source": "colonist.io capture", "seat": str(follower.seat)}
    )


class CaptureWriter:
    """Saves messages as they pass, without tokens, names or chat."""

    def __init__(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size:
            raise ValueError(f"{path} exists already: give --capture a new file")
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", encoding="utf-8", newline="\n")
        self._header = {"version": VERSION}

    def write(self, message: Message) -> None:
        if message.outbound and message.type == Action.CHAT:
            return
        body = replace(message, payload=_public_payload(message)).body()
        line = {"dir": "out" if message.outbound else "in", "body": body, **self._header}
        self._header = {}
        self._file.write(json.dumps(line, separators=(",", ":")) + "\n")
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def _public_payload(message: Message) -> Any:
    """Only what is known to be about the game is kept: new messages may hold anything."""
    payload = message.payload
    if message.outbound:
        return _public(payload) if message.type in set(Action) or isinstance(payload, int) else None
    if message.type not in set(Notice):
        return None
    if message.type == Notice.JOINED:
        return _only(payload, "serverId", "isReconnectingSession", "shouldResetGameClient")
    if message.type == Notice.RESULT:
        return _only(payload, "endGameState")
    if message.type == Notice.SNAPSHOT and isinstance(payload, dict):
        kept = _only(payload, "playerColor", "playOrder", "gameState", "timeLeftInState")
        users, settings = payload.get("playerUserStates"), _public(payload.get("gameSettings"))
        seats = (
            [_only(user, "selectedColor", "isBot") for user in users] if type(users) is list else []
        )
        if isinstance(settings, dict):
            settings.pop("id", None)  # the room's code
        return {**kept, "playerUserStates": seats, "gameSettings": settings}
    return _public(payload)


def _only(value: object, *keys: str) -> Any:
    return _public({key: value[key] for key in keys if key in value} if type(value) is dict else {})


def _public(value: object, key: str = "") -> Any:
    if isinstance(value, dict):
        kept = [k for k, item in value.items() if isinstance(item, bool) or not PRIVATE.search(k)]
        return {k: _public(value[k], k) for k in kept}
    if isinstance(value, list):
        return [_public(item) for item in value]
    return "" if isinstance(value, str) and key not in KEPT_TEXT else value


def _warn(message: str) -> None:
    warnings.warn(message, RecordWarning, stacklevel=3)
