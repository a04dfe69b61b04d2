"""One player's progress over many games: the error rate, and the mistakes that keep coming back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from catan.analysis.records.record import Record
from catan.analysis.records.words import safe_names, safe_text, turn_words
from catan.analysis.review.grades import Review, Stage
from catan.analysis.review.skill import band_of

HABIT_HEADINGS = ("kind of error", "times", "games", "loss a game", "the worst")
HISTORY_HEADINGS = ("date", "game", "result", *Stage, "overall", "played like")
_RECENT = 5  # games, for the trend


class Rate(NamedTuple):
    loss: float
    moves: int

    @property
    def error_rate(self) -> float:
        return self.loss / self.moves if self.moves else 0.0

    @property
    def band(self) -> str | None:
        return band_of(self.error_rate, self.moves)

    def __str__(self) -> str:
        return f"{self.error_rate:.2%}" if self.moves else "-"


class Slip(NamedTuple):
    """An error, and where to find it."""

    step: int  # into Record.events
    turn: int
    topic: str
    loss: float


@dataclass(frozen=True)
class Outing:
    """What one game says about one of its players."""

    file: str
    started: float | None  # as a POSIX time, if the game says
    result: str  # won, lost, drawn or unfinished
    luck: float
    stages: Mapping[str, Rate]  # by Stage
    slips: Sequence[Slip]
    seats: int = 2

    @property
    def overall(self) -> Rate:
        return _total(self.stages.values())

    @property
    def band(self) -> str | None:
        """The skill bands are calibrated only for two seats."""
        return self.overall.band if self.seats == 2 else None

    @property
    def date(self) -> str | None:
        return None if self.started is None else f"{datetime.fromtimestamp(self.started):%Y-%m-%d}"


@dataclass(frozen=True)
class Habit:
    topic: str
    count: int
    games: int
    loss: float
    worst_loss: float
    worst_game: str
    worst_turn: int


@dataclass(frozen=True)
class Summary:
    player: str
    history: tuple[Outing, ...]  # oldest first
    habits: tuple[Habit, ...]  # the costliest first

    @property
    def results(self) -> Counter[str]:
        return Counter(outing.result for outing in self.history)

    @property
    def luck(self) -> float:
        return sum(outing.luck for outing in self.history)

    @property
    def overall(self) -> Rate:
        return _total(outing.overall for outing in self.history)

    @property
    def stages(self) -> dict[str, Rate]:
        return {stage: _total(outing.stages[stage] for outing in self.history) for stage in Stage}

    @property
    def band(self) -> str | None:
        """That of the games of two."""
        return _total(outing.overall for outing in self.history if outing.seats == 2).band

    @property
    def title(self) -> str:
        games, results = len(self.history), self.results
        counts = f"{games} game{'s' * (games != 1)}, {results['won']} won, {results['lost']} lost"
        rest = (f", {results[how]} {how}" for how in ("drawn", "unfinished") if results[how])
        return f"{self.player}: {counts}{''.join(rest)}"

    @property
    def averages(self) -> str:
        games, overall = len(self.history), self.overall
        words = (
            f"On average: luck {self.luck / games:+.1%} and loss {overall.loss / games:.1%} a "
            f"game, or {overall.error_rate:.2%} a decision"
        )
        mixed = any(outing.seats > 2 for outing in self.history)
        subject = ". The games of two are" if mixed else ", which is"
        words += f"{subject} in the {self.band} band." if self.band else "."
        if recent := min(games // 2, _RECENT):
            before, since = (
                _total(outing.overall for outing in part)
                for part in (self.history[:-recent], self.history[-recent:])
            )
            last = f"the last {recent} games" if recent > 1 else "the last game"
            words += f" It was {since} in {last}, and {before} before."
        return words

    def habit_rows(self) -> list[tuple[str, ...]]:
        """To go under HABIT_HEADINGS."""
        return [
            (
                habit.topic,
                str(habit.count),
                str(habit.games),
                f"{habit.loss / len(self.history):.1%}",
                f"{habit.worst_loss:.1%}, {turn_words(habit.worst_turn)} of {habit.worst_game}",
            )
            for habit in self.habits
        ]

    def history_rows(self) -> list[tuple[str, ...]]:
        """To go under HISTORY_HEADINGS: the loss a decision in each game, and then in all."""

        def rates(whole: "Outing | Summary") -> tuple[str, ...]:
            stages = (str(whole.stages[stage]) for stage in Stage)
            return (*stages, str(whole.overall), whole.band or "-")

        games = [(o.date or "-", safe_text(o.file, 60), o.result, *rates(o)) for o in self.history]
        return [*games, ("", "all games", "", *rates(self))]


def usual_player(records: Iterable[Record]) -> str | None:
    """Whose games these are: the one name that was most often at the keyboard, or else seated."""
    records = list(records)
    owners = Counter(safe_names(r.names)[r.own_seat] for r in records if r.own_seat is not None)
    for counts in (owners, seated(records)):
        top = counts.most_common(2)
        if len(top) == 1 or (top and top[0][1] > top[1][1]):
            return top[0][0]
    return None


def seated(records: Iterable[Record]) -> Counter[str]:
    """How many of the games each name played."""
    return Counter(name for record in records for name in safe_names(record.names))


def seat_of(record: Record, player: str) -> int | None:
    """The seat that `player` had, if any. Of several with one name, the one at the keyboard."""
    for seat in sorted(range(len(record.names)), key=lambda seat: seat != record.own_seat):
        name = record.names[seat]
        spellings = (name, safe_text(name), safe_names(record.names)[seat])
        if player.casefold() in (spelling.casefold() for spelling in spellings):
            return seat
    return None


def outing_of(file: str, record: Record, review: Review, seat: int) -> Outing:
    """In a game that was taken over from someone else, only the player's own part counts."""
    first = record.info.get("played_from", "")
    first_index = int(first) if first.isdecimal() and len(first) < 10 else 0
    own = [d for d in review.decisions if d.seat == seat and d.index >= first_index]
    losses = {stage: [d.loss for d in own if d.stage is stage] for stage in Stage}
    winner, undecided = record.winner, "drawn" if record.is_drawn else "unfinished"
    return Outing(
        file=file,
        started=_started(record),
        result=undecided if winner is None else "won" if winner == seat else "lost",
        luck=review.players[seat].luck,
        stages={stage: Rate(sum(found), len(found)) for stage, found in losses.items()},
        slips=[Slip(d.index, d.turn, d.topic, d.loss) for d in review.errors if d in own],
        seats=len(record.names),
    )


def summarise(player: str, outings: Iterable[Outing]) -> Summary:
    history = sorted(outings, key=lambda outing: (outing.started or 0, outing.file))
    slips: defaultdict[str, list[tuple[str, Slip]]] = defaultdict(list)
    for outing in history:
        for slip in outing.slips:
            slips[slip.topic].append((outing.file, slip))
    habits = []
    for topic, found in slips.items():
        file, worst = max(found, key=lambda item: item[1].loss)
        files, loss = {file for file, _ in found}, sum(slip.loss for _, slip in found)
        where = safe_text(file, 60)
        habits.append(Habit(topic, len(found), len(files), loss, worst.loss, where, worst.turn))
    habits.sort(key=lambda habit: -habit.loss)
    return Summary(safe_text(player), tuple(history), tuple(habits))


def _total(rates: Iterable[Rate]) -> Rate:
    rates = list(rates)
    return Rate(sum(rate.loss for rate in rates), sum(rate.moves for rate in rates))


def _started(record: Record) -> float | None:
    try:
        return datetime.fromisoformat(record.info.get("started", "")).astimezone().timestamp()
    except (ValueError, OverflowError, OSError):
        return None
