"""Finds a game by its name."""

import ast
import importlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from search.game import Game

REFERENCE = {
    "pig": "search.games.pig:Pig",
    "2048": "search.games.twenty48:Twenty48",
    "gomoku": "search.games.gomoku:Gomoku",
    "onitama": "search.games.onitama:Onitama",
}
NAMES = tuple(REFERENCE)
HELP = f"{', '.join(NAMES)} or module:Class; options may follow, as in pig,target=50"


def load(spec: str) -> Game:
    """A game at its start: one of NAMES or `module:Class`, then options, as in `pig,target=50`.

    The class is a Game, or a plain class as search.python_game describes.
    """
    from search.python_game import PythonGame  # here, so that --help need not load numpy

    name, *words = (word.strip() for word in spec.split(","))
    kind = _find(REFERENCE.get(name.lower(), name))
    options = dict(map(_option, words))
    if isinstance(kind, type) and issubclass(kind, Game):
        try:
            return kind(**options)
        except (TypeError, OverflowError) as error:
            raise ValueError(f"cannot set up the game {spec!r}: {error}") from error
    try:
        inspect.signature(kind).bind(**options)
    except TypeError as error:
        raise ValueError(f"cannot set up the game {spec!r}: {error}") from None
    return PythonGame(partial(kind, **options))


def _find(target: str) -> Callable[..., Any]:
    module, _, name = target.partition(":")
    if not all(part.isidentifier() for part in [*module.split("."), name]):
        raise ValueError(f"unknown game {target!r}: use {', '.join(NAMES)} or module:Class")
    try:
        found = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise  # the module is there, and lacks something itself
        raise ValueError(f"no module {module!r} in this folder or on the Python path") from None
    if not isinstance(found, type):
        raise ValueError(f"the module {module} has no class {name}")
    return found


def _option(word: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in word.partition("="))
    if not equals or not key.isidentifier():
        raise ValueError(f"a game's option is written name=value, not {word!r}")
    try:
        return key, ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return key, {"true": True, "false": False}.get(text, text)
