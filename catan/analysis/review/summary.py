"""The mistakes that one player makes again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catan.analysis.records.record import Record
from catan.analysis.records.words import safe_text, turn_words
from catan.analysis.review.grades import Decision, Review

EVERYONE = "Both seats"
HABIT_HEADINGS = ("kind of error", "times", "games", "loss a game", "the worst")


class Reviewed(NamedTuple):
    file: str
    record: Record
    review: Review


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
    games: int  # a game counts twice if both its seats do
    wins: int
    luck: float  # totals
    loss: float
    moves: int
    habits: tuple[Habit, ...]  # the costliest first

    @property
    def title(self) -> str:
        return f"{self.player}: {self.games} game{'s' * (self.games != 1)}, {self.wins} won"

    @property
    def averages(self) -> str:
        return (
            f"On average: luck {self.luck / self.games:+.1%} and loss {self.loss / self.games:.1%} "
            f"a game, or {self.loss / max(self.moves, 1):.2%} a decision."
        )

    def rows(self) -> list[tuple[str, ...]]:
        """To go under HABIT_HEADINGS."""
        return [
            (
                habit.topic,
                str(habit.count),
                str(habit.games),
                f"{habit.loss / self.games:.1%}",
                f"{habit.worst_loss:.1%}, {turn_words(habit.worst_turn)} of {habit.worst_game}",
            )
            for habit in self.habits
        ]


def usual_player(records: Iterable[Record]) -> str | None:
    """Whose games these are: the one name that was most often at the keyboard, or else seated."""
    seated: Counter[str] = Counter()
    owners: Counter[str] = Counter()
    for record in records:
        seated.update(set(record.names))
        if record.own_seat is not None:
            owners[record.names[record.own_seat]] += 1
    for counts in (owners, seated):
        top = counts.most_common(2)
        if len(top) == 1 or (top and top[0][1] > top[1][1]):
            return top[0][0]
    return None


def seats_of(record: Record, player: str | None) -> list[int]:
    """The seats that `player` had; both for None."""
    return [
        seat
        for seat, name in enumerate(record.names)
        if player is None or player.casefold() in (name.casefold(), safe_text(name).casefold())
    ]


def summarise(games: Sequence[Reviewed], player: str | None) -> Summary:
    seats = [(game, seat) for game in games for seat in seats_of(game.record, player)]
    errors: defaultdict[str, list[tuple[str, Decision]]] = defaultdict(list)
    for game, seat in seats:
        for error in game.review.errors:
            if error.seat == seat:
                errors[error.topic].append((game.file, error))
    habits = []
    for topic, found in errors.items():
        file, worst = max(found, key=lambda item: item[1].loss)
        files, loss = {file for file, _ in found}, sum(error.loss for _, error in found)
        where = safe_text(file, 60)
        habits.append(Habit(topic, len(found), len(files), loss, worst.loss, where, worst.turn))
    players = [game.review.players[seat] for game, seat in seats]
    return Summary(
        player=EVERYONE if player is None else safe_text(player),
        games=len(seats),
        wins=sum(game.record.winner == seat for game, seat in seats),
        luck=sum(p.luck for p in players),
        loss=sum(p.loss for p in players),
        moves=sum(p.moves for p in players),
        habits=tuple(sorted(habits, key=lambda habit: -habit.loss)),
    )
