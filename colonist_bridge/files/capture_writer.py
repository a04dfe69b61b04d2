"""Saving a live game's messages for a bug report."""

import contextlib
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from colonist_bridge.files.captures import VERSION
from colonist_bridge.site.protocol import Action, Notice
from colonist_bridge.site.wire import Message

KEPT_TEXT = ("serverId", "id", "tradeId", "counterOfferInResponseToTradeId")
PRIVATE = re.compile("user|name|token|session|chat|message|email|country|channel", re.IGNORECASE)


class CaptureWriter:
    """Saves messages as they pass, without tokens, names or chat."""

    def __init__(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size:
            raise ValueError(f"{path} exists already: give --capture a new file")
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path, self._file = path, path.open("wb", buffering=0)
        self._size = 0  # of the whole lines
        self._header = {"version": VERSION}

    def write(self, message: Message) -> None:
        if message.outbound and message.type == Action.CHAT:
            return
        body = replace(message, payload=_public_payload(message)).body()
        line = {"dir": "out" if message.outbound else "in", "body": body, **self._header}
        self._header = {}
        data = rest = (json.dumps(line, separators=(",", ":")) + "\n").encode()
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._size)
            raise OSError(error.errno, error.strerror, str(self._path)) from None
        self._size += len(data)

    def close(self) -> None:
        """A capture that holds nothing is removed."""
        self._file.close()
        if not self._size and self._path.is_file():
            self._path.unlink()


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
    if message.type == Notice.SETTINGS:
        return _settings(payload)
    if message.type == Notice.SNAPSHOT and isinstance(payload, dict):
        kept = _only(payload, "playerColor", "playOrder", "gameState", "timeLeftInState")
        users = payload.get("playerUserStates")
        seats = (
            [_only(user, "selectedColor", "isBot") for user in users] if type(users) is list else []
        )
        settings = (
            {"gameSettings": _settings(payload["gameSettings"])}
            if "gameSettings" in payload
            else {}
        )
        return {**kept, "playerUserStates": seats, **settings}
    return _public(payload)


def _settings(settings: object) -> Any:
    """Without the id, which is the room's code."""
    return (
        _only(settings, *(key for key in settings if key != "id"))
        if type(settings) is dict
        else None
    )


def _only(value: object, *keys: str) -> Any:
    return _public({key: value[key] for key in keys if key in value} if type(value) is dict else {})


def _public(value: object, key: str = "") -> Any:
    if isinstance(value, dict):
        kept = [k for k, item in value.items() if isinstance(item, bool) or not PRIVATE.search(k)]
        return {k: _public(value[k], k) for k in kept}
    if isinstance(value, list):
        return [_public(item) for item in value]
    return "" if isinstance(value, str) and key not in KEPT_TEXT else value
