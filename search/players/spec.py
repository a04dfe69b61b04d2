"""How a player is written: `nexus:50ms`, `best.safetensors:800,c_puct=2` or `mybot:MyBot`."""

import dataclasses
import os
import re
from dataclasses import dataclass, field
from typing import Any

from search.settings import Settings
from search.support.classes import names_class, parse_option

DURATION = re.compile(r"(\d+\.?\d*|\.\d+) ?(ms|s)")
SECONDS = {"ms": 0.001, "s": 1.0}
SWITCH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
MOST = {"threads": 256, "leaves": 4096}
MOST_SIMULATIONS = 100_000_000


@dataclass(frozen=True)
class PlayerSpec:
    """With both a count and a time, a search stops at whichever comes first."""

    name: str  # of an evaluator, a path, or `module:Class`
    simulations: int | None = None  # 0 is the bare policy
    seconds: float | None = None
    lookahead: bool = False  # choose by the value after each move
    threads: int = 1
    leaves: int = 8  # per batch, for an evaluator that takes batches
    settings: dict[str, Any] = field(default_factory=dict)  # changes to the search's Settings
    is_class: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # the keyword arguments of a class
    trades: bool = True  # whether it deals with other seats, in a game that has that

    @staticmethod
    def parse(text: str) -> "PlayerSpec":
        """Read a spec. Raises ValueError, naming the fault, if `text` is not one."""
        target, *options = (word.strip() for word in text.split(","))
        if _is_class(target):
            return PlayerSpec(target, is_class=True, options=dict(map(parse_option, options)))
        name, colon, words = text.strip().rpartition(":")
        if not colon or re.search(r"[/\\]", words) or os.path.exists(text):
            name, words = text.strip(), ""  # any colon is part of a path
        try:
            if not name:
                raise ValueError("it has no name")
            found: dict[str, Any] = {}
            for word in filter(None, (word.strip().lower() for word in words.split(","))):
                key, value = _setting(word) if "=" in word else _budget(word)
                if key in found:
                    raise ValueError(f"{key} is given twice")
                found[key] = value
            if "lookahead" in found and found.keys() - {"lookahead", "trades"}:
                raise ValueError("lookahead takes no budget and no settings")
            settings = {key: found.pop(key) for key in list(found) if hasattr(Settings, key)}
            Settings(**settings)
        except ValueError as error:
            raise ValueError(f"player {text!r}: {error}") from None
        return PlayerSpec(name, settings=settings, **found)


def _is_class(target: str) -> bool:
    module, _, word = target.rpartition(":")
    is_file = os.path.exists(target) or (os.path.isfile(module) and not module.endswith(".py"))
    return names_class(target) and word.lower() != "lookahead" and not is_file


def _budget(word: str) -> tuple[str, object]:
    if word == "lookahead":
        return word, True
    if word.isdecimal():
        if int(word) > MOST_SIMULATIONS:
            raise ValueError(f"a move takes at most {MOST_SIMULATIONS:,} simulations")
        return "simulations", int(word)
    if match := DURATION.fullmatch(word):
        return "seconds", float(match[1]) * SECONDS[match[2]]
    hint = "; a class is named as in mybot:MyBot or bots/mybot.py:MyBot" * word.isidentifier()
    raise ValueError(f"{word!r} is not a budget such as 800, 50ms, 2s or lookahead{hint}")


def _setting(word: str) -> tuple[str, object]:
    key, _, text = (part.strip() for part in word.partition("="))
    defaults = dataclasses.asdict(Settings()) | {"trades": True}
    if key in MOST:
        if not text.isdecimal() or not 1 <= int(text) <= MOST[key]:
            raise ValueError(f"{key} must be a whole number from 1 to {MOST[key]}, not {text!r}")
        return key, int(text)
    if key not in defaults:
        raise ValueError(f"unknown setting {key!r}: use {', '.join([*defaults, *MOST])}")
    kind = type(defaults[key])
    try:
        return key, SWITCH[text] if kind is bool else kind(text)
    except (KeyError, ValueError):
        wanted = "true or false" if kind is bool else "a number"
        raise ValueError(f"{key} must be {wanted}, not {text!r}") from None
