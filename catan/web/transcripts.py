"""Records as the board's transcripts, and back. How a game is played goes into its notes."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace

from catan.analysis import Reason, Record, RecordWarning
from catan.analysis.records.record import Event, ending_at
from catan.analysis.records.words import safe_names, safe_text
from catan.engine import State
from search.web.view import Setup, Transcript
from search.web.workspace import ENGINE, PERSON

Game = Transcript[State, Event]

SEAT_NAMES = ("Red", "Blue", "White", "Orange")
_SETUP_NOTES = ("opponent", "mode", "view", "advice", "rolls", "pause", "offers", "at", "undone")


def transcript_of(record: Record, seat: int | None = None) -> Game:
    """`seat` is the only one whose cards may be shown, as in a live game."""
    names, ending = safe_names(record.names), ""
    if record.ending is not None and record.ending.winner is not None:
        how = " by forfeit" if record.ending.reason is Reason.FORFEIT else ""
        ending = f"{names[record.ending.winner]} won{how}"
    elif record.ending is not None and record.ending.reason is Reason.DRAW:
        ending = "A draw"
    own = record.own_seat if seat is None else seat
    if own is None and PERSON in record.names:
        own = record.names.index(PERSON)
    return Transcript(
        State.from_position(record.start),
        record.events,
        names,
        seat,
        ending,
        source=record,
        variations=record.variations,
        own=own,
        setup=_setup_of(record, own),
        about={key: note for key, note in record.info.items() if key not in _SETUP_NOTES},
    )


def read_transcript(read: Callable[[], Record]) -> Game:
    """With the reader's warnings as notes for the person."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        record = read()
    notes = [safe_text(str(w.message), 300) for w in caught or () if w.category is RecordWarning]
    return replace(transcript_of(record), notes=notes)


def record_of(game: Game) -> Record:
    if isinstance(game.source, Record):
        record = game.source
    else:
        record = Record(game.start.position(), tuple(game.names), tuple(game.moves))
        record = replace(record, ending=ending_at(record.states()[-1]))
    info = record.info if game.setup is None and game.source else {**game.about, **_notes(game)}
    return replace(record, info=info, variations=tuple(map(tuple, game.variations)))


def _setup_of(record: Record, own: int | None) -> Setup | None:
    info = record.info or _implied_notes(record)
    opponent = safe_text(info["opponent"], 60) if "opponent" in info else None
    if own is None:
        opponent = None
    if opponent is None and "mode" not in info:
        return None
    plays = own is not None and "mode" not in info
    at = re.fullmatch(r"(\d{1,9}):(\d{1,9})", info.get("at", ""))
    # The terminal keeps the notes of a game that it plays on, so this one names the length.
    undone = re.fullmatch(rf"(\d{{1,9}}) of {len(record.events)}", info.get("undone", ""))
    seats = {str(seat): seat for seat in range(len(record.names))}
    return Setup(
        opponent,
        engine=((own or 0) + 1) % len(seats) if plays else None,
        seat=own if plays else seats.get(info.get("view", "")),
        hints=info.get("advice") != "off",
        pick_chance=info.get("rolls") == "entered",
        paced=info.get("pause") != "off",
        cursor=(int(at[1]), int(at[2])) if at else None,
        muted=info.get("offers") == "off",
        undone=int(undone[1]) if undone else 0,
    )


def _implied_notes(record: Record) -> dict[str, str]:
    """For a game that the board saved without notes, its names say how it was played."""
    if set(record.names) == {ENGINE, PERSON}:
        return {"opponent": ENGINE}
    if record.names != SEAT_NAMES[:2]:
        return {}
    return {"mode": "analysis"} | ({} if record.start.rules.balanced_dice else {"rolls": "entered"})


def _notes(game: Game) -> dict[str, str]:
    notes: dict[str, object] = {"seat": game.own}
    if (setup := game.setup) is not None:
        studies = setup.engine is None
        notes |= {
            "opponent": setup.opponent,
            "mode": "analysis" if studies else None,
            "view": setup.seat if studies else None,
            "advice": None if setup.hints else "off",
            "rolls": "entered" if setup.pick_chance else None,
            "pause": None if setup.paced else "off",
            "offers": "off" if setup.muted else None,
            "at": setup.cursor and "{}:{}".format(*setup.cursor),
            "undone": f"{setup.undone} of {len(game.moves)}" if setup.undone else None,
        }
    return {key: str(note) for key, note in notes.items() if note is not None}
