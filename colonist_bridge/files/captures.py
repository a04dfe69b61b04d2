"""Socket traffic in a file: one message a line, decoded (`body`) or as raw bytes (`b64`)."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

from catan.analysis.records.record import Record, RecordWarning
from colonist_bridge.files.patience import Patience
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.protocol import GAME_STREAM, Notice
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from search.support.versions import check_version

VERSION = 1
MAX_MESSAGES = 200_000  # a long game has about 2,000
LATENESS = 50  # messages; a gap that has lasted so long will not be filled

Placed = tuple[str, Message | None]  # None is traffic that is not the game's


class NoSnapshot(SiteError):
    """The messages hold no start of a game."""


def is_message(value: object) -> bool:
    """Whether a JSON value is a capture's line, a message without one, or a snapshot's payload."""
    if not isinstance(value, dict):
        return False
    line = "dir" in value and bool(value.keys() & {"body", "b64", "text"})
    return line or _bare_body(value) is not None


def capture_messages(lines: Iterable[tuple[str, object]]) -> Iterator[Placed]:
    """The message of each line, after its place."""
    for place, value in lines:
        with placed(place):
            message = _message(Fields(value, "message"))
        yield place, message


def read_capture(messages: Iterable[Placed], patience: Patience) -> Record:
    """The last game in the messages. A fault counts only if no later snapshot mends it."""
    reader, count = _Reader(patience), 0
    for place, message in messages:
        if (count := count + (message is not None)) > MAX_MESSAGES:
            raise SiteError(f"{place}: a capture has at most {MAX_MESSAGES:,} game messages")
        reader.take(place, message)
    return reader.finish()


class _Reader:
    """Follows a file's messages. Unlike live play, it cannot ask for those that are missing.

    Many tools keep only the messages that carry state, so a gap in the numbers proves nothing. It
    is crossed if the game's log goes on without a break.
    """

    def __init__(self, patience: Patience) -> None:
        self._follower, self._patience = Follower(), patience
        self._places: dict[int | None, str] = {}  # by the message's number
        self._games = 0
        self._fault_place = ""
        self._break: str | None = None  # where a diff is missing; only a snapshot mends it

    def take(self, place: str, message: Message | None) -> None:
        stream = self._follower.stream
        with placed(place):
            self._patience.spend()
        if message is None or message.outbound:
            return
        if message.type in (Notice.JOINED, Notice.SNAPSHOT):
            self._cross_gaps()
        elif self._break:
            return
        self._places[message.sequence] = place
        if message.sequence is None and message.type == Notice.DIFF and not self._follows(message):
            _warn(f"{place}: the game's log skips some entries, so a diff may be missing")
        self._read(stream.accept(message))
        if stream.has_gap and len(stream.held) >= LATENESS:
            self._cross_gaps()

    def finish(self) -> Record:
        self._cross_gaps()
        mirror, problem = self._follower.mirror, self._follower.problem
        if problem and not (mirror and mirror.ending and isinstance(problem, Unsupported)):
            with placed(self._fault_place):
                raise problem
        if mirror is None:
            raise NoSnapshot(
                "the file holds no snapshot of a game: start recording before the game's page loads"
            )
        if not mirror.is_over and (missing := self._break or self._gap()):
            _warn(f"{missing}; opened up to there")
        if self._games > 1:
            _warn(f"the file holds {self._games} games: opened the last")
        if mirror.ending is None:
            with placed("the result"):
                mirror.conclude()
        info = {"source": "colonist.io capture", "seat": str(self._follower.seat)}
        return replace(mirror.record, info=info)

    def _read(self, messages: list[Message]) -> None:
        follower = self._follower
        for message in messages:
            mirror, place = follower.mirror, self._places[message.sequence]
            known = len(mirror.events) if mirror else 0
            if follower.problem is None:
                self._fault_place = place
            if follower.read(message) and message.type == Notice.SNAPSHOT:
                self._break = None
            self._games += follower.mirror is not mirror
            with placed(place):
                self._patience.spend(len(mirror.events) - known if mirror else 0)

    def _cross_gaps(self) -> None:
        stream = self._follower.stream
        while witness := next(filter(_shows_the_log, stream.held), None):
            if not self._follows(witness):
                self._break = self._break or self._gap()
                return
            self._read(stream.skip_to(witness))

    def _gap(self) -> str | None:
        stream = self._follower.stream
        if not stream.has_gap:
            return None
        return f"{self._places[stream.held[0].sequence]}: message {stream.expected} is missing"

    def _follows(self, message: Message) -> bool:
        mirror = self._follower.mirror
        if mirror is None or mirror.is_over or self._follower.problem:
            return True
        try:
            diff = Fields(message.payload, "payload").optional("diff")
            return message.type == Notice.DIFF and mirror.site.is_followed_by(diff)
        except SiteError:  # reading the message names the fault
            return True


def _shows_the_log(message: Message) -> bool:
    diff = message.payload.get("diff") if isinstance(message.payload, dict) else None
    logs = isinstance(diff, dict) and bool(diff.get("gameLogState"))
    return message.type == Notice.RESULT or (message.type == Notice.DIFF and logs)


def _message(line: Fields) -> Message | None:
    if "dir" not in line and (body := _bare_body(line.raw)):
        return Message.from_body(body, outbound=False)
    check_version("capture", line.number("version", VERSION), VERSION)
    if line.raw.get("dir") not in ("in", "out"):
        raise SiteError('"dir" must be "in" or "out"')
    outbound = line.raw["dir"] == "out"
    if "b64" in line:
        return Message.from_base64(line.read("b64", str), outbound)
    return Message.from_body(line.raw.get("body"), outbound)


def _bare_body(value: dict[str, object]) -> dict[str, object] | None:
    """The body of a message that was saved without a line around it, or with less still."""
    data = value.get("data")
    if value.keys() >= {"id", "data"} and not (isinstance(data, dict) and "eventHistory" in data):
        return value if str(value["id"]).isdecimal() else None
    if value.keys() >= {"gameState", "playOrder"}:
        value = {"type": int(Notice.SNAPSHOT), "payload": value}
    elif "diff" in value:
        value = {"type": int(Notice.DIFF), "payload": value}
    typed = ("type" in value or "action" in value) and value.keys() & {"payload", "sequence"}
    if typed or value.get("type") in ("Connected", "SessionEstablished"):
        return {"id": GAME_STREAM, "data": value}
    return None


def _warn(message: str) -> None:
    warnings.warn(message, RecordWarning, stacklevel=4)
