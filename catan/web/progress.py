"""What the reviews of "My games" add up to. Each game is reviewed once, and its digest is kept."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from catan.agent import default_checkpoint
from catan.analysis import Record, format_record, read_record
from catan.analysis.records.folders import user_folder
from catan.analysis.records.sources import logged_games, open_game
from catan.analysis.reports.summary import Outing, Rate, Slip, outing_of
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Review
from catan.web.transcripts import transcript_of
from search.support import reading, writing
from search.web.view import Progress

_METHOD = 2  # raise it when the review changes, so that older digests are not used


@dataclass(frozen=True)
class OwnGame:
    key: str
    record: Record
    seat: int
    outing: Outing | None  # None until it has been reviewed


class Digests:
    """A cache in the user's folder: anything in it may be deleted, and is made again."""

    def __init__(self, coach: Coach) -> None:
        self._coach = coach

    def own_games(self) -> list[OwnGame]:
        """The stored games in which the person played one side."""
        games = []
        for path in logged_games():
            with suppress(ValueError, OSError):  # My games shows what is wrong with the file
                record = open_game(path, read_record)
                if record.events and (seat := transcript_of(record).own) is not None:
                    outing = self._read(path.name, record, seat)
                    games.append(OwnGame(path.name, record, seat, outing))
        return games

    def review_the_rest(self, progress: Progress) -> list[OwnGame]:
        games = self.own_games()
        waiting = [game for game in games if game.outing is None]
        for done, game in enumerate(waiting):

            def step(part: int, parts: int, done: int = done) -> None:
                progress(done * parts + part, len(waiting) * parts)

            review = self._coach.review(game.record, step)
            self.keep(game.record, review)
            outing = outing_of(game.key, game.record, review, game.seat)
            games[games.index(game)] = replace(game, outing=outing)
        return games

    def keep(self, record: Record, review: Review) -> None:
        digest = [asdict(outing_of("", record, review, seat)) for seat in range(len(record.names))]
        with suppress(OSError):  # the review is no less good for that
            path = self._path(record)
            path.parent.mkdir(parents=True, exist_ok=True)
            writing.write_atomic(path, json.dumps(digest))

    def _read(self, key: str, record: Record, seat: int) -> Outing | None:
        try:
            kept = json.loads(reading.read_bytes(self._path(record)))[seat]
            stages = {stage: Rate(*rate) for stage, rate in kept["stages"].items()}
            slips = [Slip(*slip) for slip in kept["slips"]]
            return Outing(**kept | {"file": key, "stages": stages, "slips": slips})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def _path(self, record: Record) -> Path:
        coach = self._coach
        net = (coach.checkpoint or default_checkpoint(len(record.names))).expanduser().stat()
        notes = {key: record.info[key] for key in ("started", "played_from") if key in record.info}
        game = Record(record.start, events=record.events, info=notes)
        judged = (
            _METHOD,
            net.st_size,
            net.st_mtime_ns,
            coach.simulations,
            coach.seed,
            record.winner,
        )
        name = hashlib.sha256(f"{judged}{format_record(game)}".encode()).hexdigest()[:32]
        return user_folder() / "reviews" / f"{name}.json"
