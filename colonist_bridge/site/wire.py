"""The bytes on the game socket."""

import base64
import binascii
import re
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, Self

import msgpack

from colonist_bridge.site.fields import SiteError
from colonist_bridge.site.protocol import GAME_STREAM

MAX_FRAME = 8 << 20  # the snapshot of a long game is about 100 kB
MAX_ITEMS = 200_000  # in a frame; that snapshot has about 10,000
MAX_DEPTH = 64  # the site nests 8 deep
TO_NAMED_SERVER = 3
GAME_ACTION = 1
# How the site starts a frame: a map of two, and then the key "id" with three digits.
STREAM_ID = re.compile(rb"\x82\xa2id\xa3(\d{3})")


@dataclass(frozen=True)
class Message:
    """One message of a game: `type` is a Notice from the server, or an Action to it."""

    outbound: bool
    type: int
    payload: Any
    sequence: int | None

    @classmethod
    def from_body(cls, body: object, outbound: bool) -> Self | None:
        """None for the traffic of other streams, which reuse the same type numbers."""
        if not outbound:
            game = isinstance(body, dict) and str(body.get("id")) == GAME_STREAM
            body = body["data"] if game and isinstance(body, dict) and "data" in body else None
        if not isinstance(body, dict):
            return None
        kind, sequence = body.get("action" if outbound else "type"), body.get("sequence")
        if type(kind) is not int:
            return None
        return cls(outbound, kind, body.get("payload"), sequence if type(sequence) is int else None)

    @classmethod
    def from_frame(cls, frame: bytes, outbound: bool) -> Self | None:
        if not outbound:
            if (stream := STREAM_ID.match(frame)) and stream[1].decode() != GAME_STREAM:
                return None  # unpacking hours of lobby traffic would take seconds
            return cls.from_body(unpack(frame), outbound)
        envelope = Envelope.decode(frame)
        return cls.from_body(envelope.body, outbound) if envelope.family == GAME_ACTION else None

    @classmethod
    def from_base64(cls, text: str, outbound: bool) -> Self | None:
        try:
            frame = base64.b64decode(text, validate=True)
        except (binascii.Error, ValueError):
            raise SiteError("a frame is not valid base64") from None
        return cls.from_frame(frame, outbound)

    def body(self) -> dict[str, Any]:
        rest = {"payload": self.payload, "sequence": self.sequence}
        if self.outbound:
            return {"action": self.type, **rest}
        return {"id": GAME_STREAM, "data": {"type": self.type, **rest}}


@dataclass(frozen=True)
class Envelope:
    """An outbound frame. Inbound ones have no header."""

    body: Any
    recipient: str
    route: int = TO_NAMED_SERVER
    family: int = GAME_ACTION

    @classmethod
    def decode(cls, frame: bytes) -> Self:
        if len(frame) < 3 or len(frame) <= 3 + frame[2]:
            raise SiteError("an outbound frame ends inside its header")
        end = 3 + frame[2]
        return cls(unpack(frame[end:]), frame[3:end].decode(errors="replace"), frame[0], frame[1])

    def encode(self) -> bytes:
        name = self.recipient.encode()
        return bytes([self.route, self.family, len(name)]) + name + bytes(msgpack.packb(self.body))


def unpack(frame: bytes) -> Any:
    """MessagePack as the page sees it: keys are text, and what JSON cannot hold is None."""
    if len(frame) > MAX_FRAME:
        raise SiteError(f"a frame is larger than the limit of {MAX_FRAME >> 20} MB")
    items = 0

    def count(container: Sized) -> Sized:
        nonlocal items
        if (items := items + len(container) + 1) > MAX_ITEMS:
            raise SiteError(f"a frame holds more than {MAX_ITEMS:,} items")
        return container

    try:
        value = msgpack.unpackb(
            frame,
            strict_map_key=False,
            unicode_errors="replace",
            list_hook=count,
            object_hook=count,
            max_array_len=min(len(frame), MAX_ITEMS),
            max_map_len=min(len(frame), MAX_ITEMS),
        )
    except SiteError:
        raise
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise SiteError("a frame is not valid MessagePack") from None
    return _plain(value, MAX_DEPTH)


def _plain(value: Any, depth: int) -> Any:
    if depth == 0:
        raise SiteError(f"a frame is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        return {str(key): _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth - 1) for item in value]
    if isinstance(value, float):
        return value if value - value == 0 else None
    return value if isinstance(value, int | str) else None
