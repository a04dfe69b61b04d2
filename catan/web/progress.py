"""What the reviews of "My games" add up to. Each game is reviewed once, and its digest is kept."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

from catan.agent import default_checkpoint
from catan.analysis import Record
from catan.analysis.records.cache import Cache
from catan.analysis.reports.summary import Outing, Slip, outing_of
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import GameReview
from catan.analysis.review.skill import Rate
from catan.engine import Move, Rules
from catan.web.library import GamesLibrary, fingerprint
from search.web.view import Json, Progress

_METHOD = 4  # raise it when the review changes, so that older digests are not used


class OwnGame(NamedTuple):
    key: str
    seat: int
    outing: Outing | None  # None until it has been reviewed


class Digests:
    def __init__(self, library: GamesLibrary, coach: Coach) -> None:
        self._library, self._coach = library, coach

    def own_games(self, progress: Progress) -> list[OwnGame]:
        """The stored games in which the person played one side."""
        games, keys, reviews = [], self._library.keys(), _reviews()
        judge: Callable[[int], str] = cache(self._judge)
        for done, key in enumerate(keys):
            progress(done, len(keys))
            entry, seat, game = self._library.facts(key)
            if seat is None:
                continue
            digest = reviews.get(judge(len(entry.names)) + game)
            outing = _outing(key, digest[seat]) if digest else None
            games.append(OwnGame(key, seat, outing))
        return games

    def review_the_rest(self, progress: Progress) -> list[OwnGame]:
        games = self.own_games(progress)
        waiting = [(place, game) for place, game in enumerate(games) if game.outing is None]
        for done, (place, game) in enumerate(waiting):

            def step(part: int, parts: int, done: int = done) -> None:
                progress(done * parts + part, len(waiting) * parts)

            if (record := self.record(game)) is not None:
                review = self._coach.review(record, step)
                self.keep(record, review)
                games[place] = game._replace(outing=outing_of(game.key, record, review, game.seat))
        return games

    def record(self, game: OwnGame) -> Record | None:
        """None if its file has gone or was damaged since it was listed."""
        with suppress(ValueError, OSError):
            return self._library.record(game.key)
        return None

    def keep(self, record: Record, review: GameReview) -> None:
        seats = len(record.names)
        digest = [asdict(outing_of("", record, review, seat)) for seat in range(seats)]
        _reviews().put(self._judge(seats) + fingerprint(record), digest)

    def _judge(self, seats: int) -> str:
        coach = self._coach
        net = (coach.checkpoint or default_checkpoint(seats)).expanduser().stat()
        return f"{net.st_size} {net.st_mtime_ns} {coach.simulations} {coach.seed} "


def _outing(key: str, digest: Json) -> Outing:
    def move(fields: Json) -> Move:
        return Move(**fields | {name: tuple(fields[name]) for name in ("give", "take")})

    def slip(*fields: Json) -> Slip:
        found = Slip(*fields)
        better, played = (tuple(map(move, line)) for line in fields[-2:])
        return found._replace(better=better, played=played)

    stages = {stage: Rate(*rate) for stage, rate in digest["stages"].items()}
    slips, rules = [slip(*fields) for fields in digest["slips"]], Rules(**digest["rules"])
    return Outing(**digest | {"file": key, "stages": stages, "slips": slips, "rules": rules})


def _reviews() -> Cache:
    """Read anew each time, since another board may have added to it."""
    return Cache("reviews", _METHOD)
