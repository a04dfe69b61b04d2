"""The site's replay JSON."""

from collections.abc import Iterator
from dataclasses import replace

from catan.analysis.records.found import MAX_GAMES, Found
from catan.analysis.records.record import Reason
from colonist_bridge.files.held import Held
from colonist_bridge.site.fields import Fields, SiteError, placed
from colonist_bridge.site.game import SiteGame
from colonist_bridge.sync.mirror import Mirror

VERSION = 0
MAX_EVENTS = 20_000  # a long game has about 400


def find_replay(value: object) -> Fields | None:
    """The replay in a JSON value, with or without its `data` wrapper."""
    for _ in range(3):
        if not isinstance(value, dict):
            break
        if "eventHistory" in value:
            return Fields(value, "replay")
        value = value.get("data")
    return None


def follow_replay(replay: Fields) -> Iterator[Mirror]:
    """The mirror at the start, and after each event."""
    history = replay["eventHistory"]
    if (version := history.number("version", VERSION)) > VERSION:
        raise SiteError(
            f"the replay has format version {version}, and this release reads version {VERSION}"
        )
    site = SiteGame(replay, Fields(history["initialState"].raw, "state"))
    events = history.read("events", list)
    if len(events) > MAX_EVENTS:
        raise SiteError(f"a replay has at most {MAX_EVENTS:,} events")
    with placed("the initial state"):
        mirror = Mirror(site)
    yield mirror
    for index, event in enumerate(events):
        try:
            mirror.update(Fields(event, "event").optional("stateChange"))
        except ValueError as error:
            raise type(error)(f"event {index}: {error}") from None
        yield mirror


def read_replay(replay: Fields) -> Found:
    try:
        *_, mirror = follow_replay(replay)
        history = replay["eventHistory"]
        with placed("the result"):
            mirror.conclude(history.optional("endGameState"))
    except ValueError as error:
        return Found(error)
    is_short = mirror.ending is not None and mirror.ending.reason is Reason.INTERRUPTION
    started = history.raw.get("startTime")
    info = {"started": started} if isinstance(started, str) else {}
    if (viewer := replay.raw.get("playerPerspective")) in mirror.site.colours:
        info["seat"] = str(mirror.site.seat(viewer))
    record = replace(mirror.record, info={"source": "colonist.io replay", **info})
    return Found(record, ("the replay stops before the end of the game",) * is_short)


class Replays:
    """The replays of one file. One that the page loaded twice counts once."""

    def __init__(self) -> None:
        self._held = Held()
        self._faults: list[Found] = []

    def add(self, place: str, replay: Fields) -> None:
        self._held.add(place, replay.raw)
        self._check_count()

    def add_fault(self, error: SiteError) -> None:
        self._faults.append(Found(error))
        self._check_count()

    def read(self) -> list[Found]:
        games: list[Found] = []
        for place, raw in self._held:
            found = read_replay(Fields(raw, "replay")).at(place)
            games = [*(other for other in games if other != found), found]
        return self._faults + games

    def _check_count(self) -> None:
        if len(self._held) + len(self._faults) > MAX_GAMES:
            raise SiteError(f"a file holds at most {MAX_GAMES} games")
