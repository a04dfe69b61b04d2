"""Writing a game as it is played, so that a crash loses no move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from catan.analysis.records.event_format import event_line
from catan.analysis.records.game_file import GameFile
from catan.analysis.records.record import (
    DEFAULT_NAMES,
    Ending,
    Event,
    Reason,
    Record,
    ending_at,
    now,
    state_after,
)
from catan.analysis.records.record_format import ending_line, format_record
from catan.engine import Position, State


class Recorder:
    """A game in progress and its file. Each event is checked, then written through at once.

    The game starts from the position `start`, between the players `names`, with the notes `info`.
    `path` must not exist yet; by default it is a new file in the user's games folder. Closing
    writes the ending: the win or the draw, or else an interruption. If another program changes the
    file in the meantime, the game goes on in a new file beside it.
    """

    def __init__(
        self,
        start: Position,
        names: tuple[str, ...] = DEFAULT_NAMES,
        path: Path | None = None,
        info: Mapping[str, str] | None = None,
    ) -> None:
        self._begin(Record(start, names, info=info or {}), path)

    @classmethod
    def resume(cls, record: Record, file: GameFile | Path | None = None) -> Self:
        """Go on with `record`, in a new `file` or in the GameFile that it was read from.

        That one is left as it is until something happens.
        """
        recorder = cls.__new__(cls)
        recorder._begin(record, file)
        return recorder

    def _begin(self, record: Record, file: GameFile | Path | None) -> None:
        self._record = replace(record, ending=None, info={"started": now(), **record.info})
        self._states = record.states()
        self._is_closed = False
        self._is_untouched = isinstance(file, GameFile)
        self._file = file if isinstance(file, GameFile) else GameFile()
        self._is_new = not self._is_untouched
        if isinstance(file, Path):
            self._file.create(file, format_record(self._record))
        elif file is None:
            self._file.write(format_record(self._record))

    @property
    def path(self) -> Path:
        assert self._file.path is not None
        return self._file.path

    @property
    def state(self) -> State:
        """The state after the last event. Do not change it."""
        return self._states[-1]

    @property
    def states(self) -> Sequence[State]:
        """As Record.states(), without replaying the game."""
        return self._states

    @property
    def record(self) -> Record:
        """The game so far."""
        return self._record

    def add(self, event: Event) -> None:
        """Play `event`. An illegal move raises IllegalMove and changes nothing."""
        after = state_after(self.state, event)
        events = (*self._record.events, event)
        self._store(replace(self._record, events=events), event_line(self.state, event))
        self._states.append(after)

    def rewind(self, length: int) -> None:
        """Keep only the first `length` events. Variations stay."""
        if length < len(self._record.events):
            self._store(replace(self._record, events=self._record.events[:length]))
        del self._states[length + 1 :]

    def close(self, ending: Ending | None = None) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        ending = ending or ending_at(self.state) or Ending(Reason.INTERRUPTION)
        if not self._is_untouched or ending.reason is not Reason.INTERRUPTION:
            self._store(replace(self._record, ending=ending), ending_line(ending))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _store(self, record: Record, new_line: str = "") -> None:
        goes_last = new_line and not self._is_untouched and not record.variations
        try:
            if not (goes_last and self._file.append(new_line)):
                self._file.write(format_record(record))
        except OSError:
            if self._is_new and not self._record.events and self._file.is_ours:
                self._is_closed = True
                self.path.unlink()  # a header alone is no game
            raise
        self._record, self._is_untouched = record, False
