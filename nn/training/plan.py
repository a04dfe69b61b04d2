"""Reads presets, TOML files and `--set` overrides into a checked Plan."""

import argparse
import contextlib
import dataclasses
import difflib
import itertools
import json
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pydantic
import tomli_w

from nn.config import Config, Plan
from nn.model.architecture import SIZES, Architecture
from search import games
from search.game import Game
from search.support.reading import read_text

PRESETS = Path(__file__).parent.with_name("presets")
STAGED = ("selfplay", "labels", "search", "targets", "loss", "replay", "optimizer", "gate")
RETIRED = ("margin", "haste")  # of selfplay
FIXED = ("targets.horizons", "targets.corrector", "replay.capacity")  # for the net or the window
CONFIG = pydantic.TypeAdapter(Config)
DEMANDS = {  # where pydantic's words are those of JSON or of mathematics
    "int_type": "a whole number",
    "finite_number": "a number",
    "tuple_type": "a list in brackets",
    "dataclass_type": "a table of keys",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "multiple_of": "a multiple of {multiple_of}",
}

Keys = dict[str, Any]  # a TOML table


def plan_for(
    options: argparse.Namespace,
    game: str,
    folders: Sequence[Path] = (),
    start: Architecture | None = None,
    going_on: str | None = None,
) -> Plan:
    """The plan of a command line. The default preset is named after the game, or its net.

    A run that `start`s from a trained net keeps that net's shape, unless a preset that it names has
    another. By default it takes the preset for `going_on`, or else the game's own as it ends, at
    half the learning rate.
    """
    found = {path.stem: path for folder in [PRESETS, *folders] for path in folder.glob("*.toml")}
    name, sample = options.preset or going_on, games.load(game)
    if name is None:
        planes = len(sample.encoder().shape) == 3
        own = [f"{sample.name}-seats"] * (sample.num_seats > 2) + [sample.name]
        name = next(filter(found.__contains__, own), "conv" if planes else "search")
    if name not in found:
        raise ValueError(f"unknown preset {name!r}: choose from {', '.join(sorted(found))}")
    flags = {"game": game, "workers": options.workers, "device": options.device}
    overrides = [
        f"{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in flags.items()
        if value is not None
    ]
    base = merged({"search": dict(getattr(sample, "search_settings", {}))}, read_table(found[name]))
    if start and not (options.preset and "net" in base):
        is_suited = options.preset or going_on
        base = merged(base if is_suited else calmed(base), {"net": shape_of(start, sample)})
    return read_plan([options.config] if options.config else [], [*overrides, *options.set], base)


def calmed(preset: Keys) -> Keys:
    """A preset for random weights, made fit for trained ones."""
    last = read_plan(base=preset).at(1)
    halved = {"optimizer": {"learning_rate": last.optimizer.learning_rate / 2}}
    return merged(dataclasses.asdict(last), halved)


def shape_of(net: Architecture, game: Game) -> Keys:
    keys: Keys = {name: getattr(net, name) for name in SIZES}
    with contextlib.suppress(ValueError):  # a net for other seats needs the usual blocks too
        keys["blocks"] = [name for name, _ in net.encoder(game).blocks]
    return keys


def read_table(path: Path) -> Keys:
    try:
        return upgraded(tomllib.loads(read_text(path, 1 << 20)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None


def read_plan(
    files: Iterable[Path] = (), overrides: Iterable[str] = (), base: Keys | None = None
) -> Plan:
    """Later files override earlier ones; `key=value` overrides hold in every stage."""
    table = dict(base or {})
    for path in files:
        table = merged(table, read_table(path))
    last: Keys = {}
    for override in overrides:
        last = merged(last, parse_override(override))
    stages = last.pop("stages", table.pop("stages", []))
    if not isinstance(stages, list) or not all(isinstance(stage, dict) for stage in stages):
        raise ValueError("config key stages must be a list of tables, written [[stages]]")

    configs = [(0.0, validated(merged(table, last)))]
    for stage in stages:
        changes = dict(stage)
        start = changes.pop("start", None)
        if not isinstance(start, float) or not configs[-1][0] < start < 1:
            raise ValueError("each stage needs a start between the last one's and 1, as in 0.7")
        table = merged(table, changes)
        configs.append((start, validated(merged(table, last))))
        for section, keys in changes.items():
            names = [f"{section}.{key}" for key in keys] if section in STAGED else [section]
            for name in names:
                if name in FIXED or section not in STAGED:
                    raise ValueError(f"config key {name} cannot change between stages")
    plan = Plan(tuple(configs))
    check(plan)
    return plan


def check(plan: Plan) -> None:
    """The rules that span several keys."""
    policy = plan.first.net.policy
    if policy != "main" and not plan.trains(f"{policy}_policy"):
        raise ValueError(f"net.policy = {policy!r} needs loss.{policy}_policy above 0")
    for _, config in plan.stages:
        if config.replay.minimum > config.replay.capacity:
            raise ValueError("replay.minimum must not exceed replay.capacity")
        if config.selfplay.method == "lookahead" and config.selfplay.record == 0:
            raise ValueError("lookahead self-play needs selfplay.record above 0")
        if config.labels.work and (config.selfplay.method != "lookahead" or config.targets.teacher):
            raise ValueError("labels.work needs lookahead self-play, and no teacher")
        others = config.targets.teacher, config.labels.work, config.gate.games
        if config.targets.corrector and any((*others, config.progress.opponents)):
            raise ValueError(
                "a corrector plays no games, so targets.corrector does not go with "
                "targets.teacher, labels.work, gate.games or progress.opponents"
            )
        if (config.loss.short_value or config.loss.error) and not config.targets.horizons:
            raise ValueError("loss.short_value and loss.error need targets.horizons")
        if config.search.uncertainty and not plan.trains("error"):
            raise ValueError("search.uncertainty needs loss.error above 0")
    if plan.trains("optimistic_policy") and not plan.trains("error"):
        raise ValueError("loss.optimistic_policy needs loss.error above 0")


def parse_override(text: str) -> Keys:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key:
        raise ValueError(f"an override is written key=value, as in net.width=64, not {text!r}")
    try:
        found = tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        found = value  # a string needs no quotes
    return nested(key, found)


def nested(key: str, value: Any) -> Keys:
    section, dot, rest = key.partition(".")
    return {section: nested(rest, value) if dot else value}


def merged(base: Keys, changes: Keys) -> Keys:
    result = dict(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both else value
    return result


def validated(table: Keys) -> Config:
    """The defaults with these keys laid over them. Raises ValueError, naming a bad key."""
    whole = merged(dataclasses.asdict(Config()), table)
    try:
        # Through JSON, since only from there does strict mode build dataclasses and tuples.
        return CONFIG.validate_json(json.dumps(whole, default=str))
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
    name = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] == "unexpected_keyword_argument":
        raise ValueError(f"unknown config key {name}{suggestion(name)}")
    if fault["type"] == "value_error":
        raise ValueError(str(fault["ctx"]["error"]))
    demand = DEMANDS.get(fault["type"], "{msg}").format(
        msg=fault["msg"].removeprefix("Input should be "), **fault.get("ctx", {})
    )
    raise ValueError(f"config key {name} must be {demand}, not {fault['input']!r:.80}")


def upgraded(table: Keys) -> Keys:
    """A stored config with `net.memo` under its present name, and without the retired keys."""
    stages = table.get("stages")
    for part in [table, *(stages if isinstance(stages, list) else [])]:
        if isinstance(part, dict) and isinstance(play := part.get("selfplay"), dict):
            part["selfplay"] = {key: value for key, value in play.items() if key not in RETIRED}
    if isinstance(net := table.get("net"), dict) and "memo" in net:
        if "embedding" in net:
            raise ValueError("net.memo is an older name for net.embedding: give only one of them")
        net["embedding"] = net.pop("memo")
    return table


def flattened(config: Config) -> Keys:
    """Every key by its dotted name."""
    keys: Keys = {}
    for name, value in dataclasses.asdict(config).items():
        inner = value.items() if isinstance(value, dict) else None
        keys |= {f"{name}.{key}": item for key, item in inner} if inner else {name: value}
    return keys


def as_toml(plan: Plan) -> str:
    """A file that gives this plan when laid over any preset."""
    stages = []
    for (_, before), (start, config) in itertools.pairwise(plan.stages):
        stage: Keys = {"start": start}
        for key, value in sorted(flattened(config).items() - flattened(before).items()):
            stage = merged(stage, nested(key, value))
        stages.append(stage)
    return tomli_w.dumps(dataclasses.asdict(plan.first) | {"stages": stages}).rstrip()


def suggestion(name: str) -> str:
    keys = list(flattened(Config()))
    misplaced = [key for key in keys if key.rpartition(".")[2] == name.rpartition(".")[2]]
    close = misplaced or difflib.get_close_matches(name, [*keys, *STAGED, "net", "stages"], 1)
    return f"; did you mean {' or '.join(close)}?" if close else ""
