"""Finds a game by its name."""

import inspect
from functools import partial

from search.game import Game
from search.support.classes import find_class, names_class, parse_option

REFERENCE = {
    "pig": "search.games.pig:Pig",
    "2048": "search.games.twenty48:Twenty48",
    "gomoku": "search.games.gomoku:Gomoku",
    "onitama": "search.games.onitama:Onitama",
}
NAMES = tuple(REFERENCE)
KNOWN = REFERENCE | {"catan": "catan.agent:CatanGame"}  # imported only when it is asked for
HELP = f"{', '.join(KNOWN)} or module:Class; options may follow, as in pig,target=50"


def load(spec: str) -> Game:
    """A game at its start: one that is built in, or a class of the user's.

    Args:
        spec: A name or `module:Class`, then any options, as in `pig,target=50`. The class is a
            Game, or a plain class as search.python_game describes.
    """
    from search.python_game import PythonGame  # here, so that --help need not load numpy

    name, *words = (word.strip() for word in spec.split(","))
    target = KNOWN.get(name.lower(), name)
    if not names_class(target):
        raise ValueError(f"unknown game {name!r}: use {', '.join(KNOWN)} or module:Class")
    kind, options = find_class(target), dict(map(parse_option, words))
    if issubclass(kind, Game):
        try:
            return kind(**options)
        except (TypeError, OverflowError) as error:
            raise ValueError(f"cannot set up the game {spec!r}: {error}") from error
    try:
        inspect.signature(kind).bind(**options)
    except TypeError as error:
        raise ValueError(f"cannot set up the game {spec!r}: {error}") from None
    return PythonGame(partial(kind, **options))
