"""Socket traffic in a file: one message a line, decoded (`body`) or as raw bytes (`b64`)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from catan.analysis.records.found import MAX_GAMES, Found
from colonist_bridge.files.held import Held
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.protocol import GAME_STREAM, Notice
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from colonist_bridge.sync.mirror import Mirror
from search.support.versions import check_version

VERSION = 1
MAX_LINES = 400_000  # with the traffic of the lobby
MAX_MARKS = 16_000_000  # brackets and commas, which the time to parse it goes by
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
    for count, (place, value) in enumerate(lines):
        try:
            if count == MAX_LINES:
                raise too_many_lines()
            message = _message(Fields(value, "message"))
        except ValueError as error:
            raise SiteError(f"{place}: {error}") from None
        yield place, message


def too_many_lines() -> SiteError:
    return SiteError(f"a capture has at most {MAX_LINES:,} lines")


def read_capture(messages: Iterable[Placed]) -> list[Found]:
    """The games in the messages. A fault counts only if no later snapshot mends it."""
    held = Held()
    for place, message in messages:
        if message and not message.outbound:
            held.add(place, (message.type, message.payload, message.sequence))
    reader = _Reader()
    for place, parts in held:
        reader.take(place, Message(False, *parts))
    return reader.finish()


@dataclass
class _Game:
    mirror: Mirror | None = None  # None while no snapshot of it could be read
    seat: int = 0
    fault: ValueError | None = None
    missing: str | None = None  # where a diff is missing; only a snapshot mends it
    notes: list[str] = field(default_factory=list)

    def found(self) -> Found:
        mirror, notes = self.mirror, self.notes
        if self.fault or mirror is None:
            return Found(self.fault or SiteError("the game has no snapshot"), tuple(notes))
        if self.missing and not mirror.is_over:
            notes = [*notes, f"{self.missing}; opened up to there"]
        try:
            if mirror.ending is None:
                mirror.conclude()
        except ValueError as error:
            return Found(error).at("the result")
        info = {"source": "colonist.io capture", "seat": str(self.seat)}
        return Found(replace(mirror.record, info=info), tuple(notes))


class _Reader:
    """Follows a file's messages. Unlike live play, it cannot ask for those that are missing.

    Many tools keep only the messages that carry state, so a gap in the numbers proves nothing. It
    is crossed if the game's log goes on without a break.
    """

    def __init__(self) -> None:
        self._follower = Follower()
        self._places: dict[int | None, str] = {}  # by the message's number
        self._games: list[_Game] = []
        self._game = _Game()  # the one that the messages are about now
        self._unsupported: ValueError | None = None  # of a game that was watched, for example

    def take(self, place: str, message: Message) -> None:
        stream = self._follower.stream
        if message.type in (Notice.JOINED, Notice.SNAPSHOT):
            self._cross_gaps()
        elif self._game.missing:
            return
        self._places[message.sequence] = place
        if message.sequence is None and message.type == Notice.DIFF and not self._follows(message):
            note = f"{place}: the game's log skips some entries, so a diff may be missing"
            self._game.notes = self._game.notes or [note]
        self._read(stream.accept(message))
        if stream.has_gap and len(stream.held) >= LATENESS:
            self._cross_gaps()

    def finish(self) -> list[Found]:
        self._cross_gaps()
        self._game.missing = self._game.missing or self._gap()
        if not self._games:
            raise self._unsupported or NoSnapshot(
                "the file holds no snapshot of a game: start recording before the game's page loads"
            )
        if self._unsupported:
            self._games[-1].notes.append(f"another game was left out ({self._unsupported})")
        return [game.found() for game in self._games]

    def _read(self, messages: list[Message]) -> None:
        follower = self._follower
        for message in messages:
            problem, place = follower.problem, self._places[message.sequence]
            is_taken = follower.read(message)
            if (error := follower.problem) and error is not problem:
                self._fail(type(error)(f"{place}: {error}"), message.type == Notice.SNAPSHOT)
            elif is_taken and message.type == Notice.SNAPSHOT:
                self._turn_to(follower.mirror)
                self._game.seat, self._game.fault, self._game.missing = follower.seat, None, None

    def _fail(self, error: ValueError, in_snapshot: bool) -> None:
        if in_snapshot and isinstance(error, Unsupported):
            self._unsupported, self._game = self._unsupported or error, _Game()
            return
        if in_snapshot and (self._game.mirror is None or self._game.mirror.is_over):
            self._turn_to(None)
        self._game.fault = self._game.fault or error

    def _turn_to(self, mirror: Mirror | None) -> None:
        """A snapshot may go on with the last game, mend one that had none, or start another."""
        if not self._games or self._games[-1].mirror not in (None, mirror):
            if len(self._games) == MAX_GAMES:
                raise SiteError(f"a file holds at most {MAX_GAMES} games")
            self._games.append(_Game())
        self._game = self._games[-1]
        self._game.mirror = mirror

    def _cross_gaps(self) -> None:
        stream = self._follower.stream
        while witness := next(filter(_shows_the_log, stream.held), None):
            if not self._follows(witness):
                self._game.missing = self._game.missing or self._gap()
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
