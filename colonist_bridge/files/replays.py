"""The site's replay JSON."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

from catan.analysis.records.record import Reason, Record, RecordWarning
from colonist_bridge.files.patience import Patience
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


def follow_replay(replay: Fields, patience: Patience | None = None) -> Iterator[Mirror]:
    """The mirror at the start, and after each event."""
    history = replay["eventHistory"]
    if (version := history.number("version", VERSION)) > VERSION:
        raise SiteError(
            f"the replay has format version {version}, and this release reads version {VERSION}"
        )
    patience = patience or Patience()
    site = SiteGame(replay, Fields(history["initialState"].raw, "state"))
    events = history.read("events", list)
    if len(events) > MAX_EVENTS:
        raise SiteError(f"a replay has at most {MAX_EVENTS:,} events")
    with placed("the initial state"):
        mirror = Mirror(site)
    yield mirror
    for index, event in enumerate(events):
        with placed(f"event {index}"):
            known = len(mirror.events)
            mirror.update(Fields(event, "event").optional("stateChange"))
            patience.spend(len(mirror.events) - known)
        yield mirror


def read_replay(replay: Fields, patience: Patience) -> Record:
    *_, mirror = follow_replay(replay, patience)
    history = replay["eventHistory"]
    with placed("the result"):
        mirror.conclude(history.optional("endGameState"))
    if mirror.ending and mirror.ending.reason is Reason.INTERRUPTION:
        warnings.warn("the replay stops before the end of the game", RecordWarning, stacklevel=2)
    started = history.raw.get("startTime")
    info = {"started": started} if isinstance(started, str) else {}
    if (viewer := replay.raw.get("playerPerspective")) in mirror.site.colours:
        info["seat"] = str(mirror.site.seat(viewer))
    return replace(mirror.record, info={"source": "colonist.io replay", **info})
