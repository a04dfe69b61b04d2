"""Finding the game that the user left unfinished."""

import re
import warnings
from pathlib import Path

from catan.analysis.records.cache import Cache
from catan.analysis.records.folders import games_folder, logged_games
from catan.analysis.records.record import RecordWarning
from catan.analysis.records.record_format import read_record
from catan.analysis.records.sources import open_game
from search.support import cli, reading

_DECIDED = re.compile(rb'\n\{"end": ?"(win|forfeit|draw)"')
_LOOKED_AT = 1 << 20  # bytes of a file, in the search for that line


def unfinished_game() -> Path:
    """The newest against an agent. An older one is not opened in place of a damaged one."""
    paths, cache, damage = logged_games(), Cache("unfinished", 2), None
    cache.keep_only([path.name for path in paths])
    for path in paths:
        try:
            goes_on = cache.about(path, _goes_on)
        except (ValueError, OSError) as error:
            damage = damage or f"your latest game cannot be opened: {cli.explain(error)}"
            continue
        if goes_on and damage:
            raise ValueError(f'{damage}. To go on with an older game, use --resume "{path}"')
        if goes_on:
            return path
    raise ValueError(damage or f"there is no unfinished game in {games_folder()}")


def _goes_on(path: Path) -> bool:
    with reading.open_bytes(path) as file:
        if _DECIDED.search(file.read(_LOOKED_AT)):  # its moves need not be played to know that
            return False
    with warnings.catch_warnings(action="ignore", category=RecordWarning):
        record = open_game(path, read_record)
    return "opponent" in record.info and record.winner is None and not record.is_drawn
