"""One player's progress over many games: the error rate, and the mistakes that keep coming back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from catan.analysis.records.record import Record
from catan.analysis.records.words import listed, safe_names, safe_text, turn_words
from catan.analysis.review.grades import GameReview, Stage
from catan.analysis.review.reasons.lines import counted
from catan.analysis.review.skill import BAND_NOTE, FEWEST_DECISIONS, Rate, band_of, has_bands
from catan.engine import Move, Rules

HABIT_HEADINGS = ("kind of error", "times", "games", "loss a game", "the worst")
HISTORY_HEADINGS = ("date", "game", "result", *Stage, "overall")
_RECENT = 5  # games, for the trend


class Slip(NamedTuple):
    """An error, and where to find it."""

    step: int  # into Record.events
    turn: int
    topic: str
    loss: float
    why: str = ""
    better: Sequence[Move] = ()
    played: Sequence[Move] = ()


@dataclass(frozen=True)
class Outing:
    """What one game says about one of its players."""

    file: str
    started: float | None  # as a POSIX time, if the game says
    result: str  # won, lost, drawn or unfinished
    luck: float
    stages: Mapping[str, Rate]  # by Stage
    slips: Sequence[Slip]
    rules: Rules = field(default_factory=Rules)
    is_forfeit: bool = False

    @property
    def overall(self) -> Rate:
        return Rate.total(self.stages.values())

    @property
    def band(self) -> str | None:
        return band_of(self.overall, self.rules)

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
    def rules(self) -> Rules:
        """Those of most games, or in a tie of the latest."""
        latest = self.history[::-1]
        played = [o.rules for o in latest if not o.is_forfeit] or [latest[0].rules]
        return max(played, key=played.count)

    def set_aside(self, outing: Outing) -> str | None:
        """Why a game is left out of the trend, if it is."""
        if outing.is_forfeit:
            return "forfeit"
        return "other rules" if outing.rules != self.rules else None

    @cached_property
    def trend(self) -> tuple[Outing, ...]:
        """The games whose error rates can be compared."""
        return tuple(outing for outing in self.history if not self.set_aside(outing))

    @property
    def luck(self) -> float:
        return sum(outing.luck for outing in self.trend)

    @property
    def overall(self) -> Rate:
        return Rate.total(outing.overall for outing in self.trend)

    @property
    def stages(self) -> dict[str, Rate]:
        return {stage: Rate.total(outing.stages[stage] for outing in self.trend) for stage in Stage}

    @property
    def band(self) -> str | None:
        return band_of(self.overall, self.rules)

    @property
    def title(self) -> str:
        games, results = len(self.history), self.results
        counts = f"{games} game{'s' * (games != 1)}, {results['won']} won, {results['lost']} lost"
        rest = (f", {results[how]} {how}" for how in ("drawn", "unfinished") if results[how])
        return f"{self.player}: {counts}{''.join(rest)}"

    @property
    def averages(self) -> str:
        games, overall, words = len(self.trend), self.overall, []
        if games:
            words.append(
                f"On average: luck {self.luck / games:+.1%} and loss {overall.loss / games:.1%} a "
                f"game, or {overall.with_margin} a decision."
            )
        if recent := min(games // 2, _RECENT):
            before, since = (
                Rate.total(outing.overall for outing in part).with_margin
                for part in (self.trend[:-recent], self.trend[-recent:])
            )
            last = f"the last {recent} games" if recent > 1 else "the last game"
            date = f", from {first} on" if (first := self.trend[-recent].date) else ""
            words.append(f"It was {since} in {last}{date}, and {before} before.")
        if self.band:
            words.append(f"That is nearest to the level {self.band}. {BAND_NOTE}")
        elif games and has_bands(self.rules):
            words.append(
                f"To name a level takes {FEWEST_DECISIONS} decisions, not {overall.moves}."
            )
        aside = Counter(filter(None, map(self.set_aside, self.history)))
        causes = {"forfeit": "that ended by forfeit", "other rules": "under other rules"}
        if parts := [f"{counted(n, 'game')} {causes[cause]}" for cause, n in aside.items()]:
            words.append(f"The figures leave out {listed(parts)}.")
        return " ".join(words)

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
            return (*stages, str(whole.overall))

        def row(outing: Outing) -> tuple[str, ...]:
            result = ", ".join(filter(None, (outing.result, self.set_aside(outing))))
            return (outing.date or "-", safe_text(outing.file, 60), result, *rates(outing))

        total = "all games" if self.trend == self.history else "the comparable games"
        return [*map(row, self.history), ("", total, "", *rates(self))]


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


def outing_of(file: str, record: Record, review: GameReview, seat: int) -> Outing:
    own = [d for d in review.decisions if d.seat == seat]
    errors = (d for d in review.errors if d.seat == seat)
    return Outing(
        file=file,
        started=_started(record),
        result=record.result_for(seat),
        luck=review.players[seat].luck,
        stages={stage: Rate.of(d.loss for d in own if d.stage is stage) for stage in Stage},
        slips=[Slip(d.index, d.turn, d.topic, d.loss, d.why, d.better, d.played) for d in errors],
        rules=record.start.rules,
        is_forfeit=record.is_forfeit,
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


def _started(record: Record) -> float | None:
    try:
        return datetime.fromisoformat(record.info.get("started", "")).astimezone().timestamp()
    except (ValueError, OverflowError, OSError):
        return None
