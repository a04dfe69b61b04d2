"""Reads presets, TOML files and `--set` overrides into a checked Plan."""

import argparse
import dataclasses
import difflib
import json
import math
import tomllib
import typing
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from nn.config import Config, Plan
from search import games
from search.support.reading import read_text

PRESETS = Path(__file__).parent.with_name("presets")
STAGED = ("selfplay", "search", "targets", "loss", "replay", "optimizer", "gate")
FIXED = ("targets.horizons", "replay.capacity")  # they shape the net or the window
TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}

Table = dict[str, Any]
Section = TypeVar("Section")


def plan_for(options: argparse.Namespace, game: str, folders: Sequence[Path] = ()) -> Plan:
    """The plan of a command line. The default preset is named after the game, or its net."""
    found = {path.stem: path for folder in [PRESETS, *folders] for path in folder.glob("*.toml")}
    name, sample = options.preset, games.load(game)
    if name is None:
        planes = len(sample.encoder().shape) == 3
        name = sample.name if sample.name in found else "conv" if planes else "search"
    if name not in found:
        raise ValueError(f"unknown preset {name!r}: choose from {', '.join(sorted(found))}")
    flags = {"game": game, "workers": options.workers, "device": options.device}
    overrides = [
        f"{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in flags.items()
        if value is not None
    ]
    files = [found[name], *([options.config] if options.config else [])]
    base = {"search": dict(getattr(sample, "search_settings", {}))}
    return read_plan(files, [*overrides, *options.set], base)


def read_plan(
    files: Iterable[Path] = (), overrides: Iterable[str] = (), base: Table | None = None
) -> Plan:
    """Later files override earlier ones; `key=value` overrides hold in every stage."""
    table = dict(base or {})
    for path in files:
        try:
            text = read_text(path, 1 << 20)
            table = merged(table, tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ValueError(f"{path} is not valid TOML: {error}") from None
    last: Table = {}
    for override in overrides:
        last = merged(last, parse_override(override))
    stages = last.pop("stages", table.pop("stages", []))
    if not isinstance(stages, list) or not all(isinstance(stage, dict) for stage in stages):
        raise ValueError("config key stages must be a list of tables, written [[stages]]")

    configs = [(0.0, updated(Config(), merged(table, last)))]
    for stage in stages:
        changes = dict(stage)
        start = changes.pop("start", None)
        if not isinstance(start, float) or not configs[-1][0] < start < 1:
            raise ValueError("each stage needs a start between the last one's and 1, as in 0.7")
        table = merged(table, changes)
        configs.append((start, updated(Config(), merged(table, last))))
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
        if (config.loss.short_value or config.loss.error) and not config.targets.horizons:
            raise ValueError("loss.short_value and loss.error need targets.horizons")
        if config.search.uncertainty and not plan.trains("error"):
            raise ValueError("search.uncertainty needs loss.error above 0")
    if plan.trains("optimistic_policy") and not plan.trains("error"):
        raise ValueError("loss.optimistic_policy needs loss.error above 0")


def parse_override(text: str) -> Table:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key:
        raise ValueError(f"an override is written key=value, as in net.width=64, not {text!r}")
    try:
        found = tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        found = value  # a string needs no quotes
    *sections, name = key.split(".")
    table = {name: found}
    for section in reversed(sections):
        table = {section: table}
    return table


def merged(base: Table, changes: Table) -> Table:
    result = dict(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both else value
    return result


def updated(section: Section, table: Table, prefix: str = "") -> Section:
    """A copy of a config dataclass with the table's values, each checked."""
    fields = {field.name: field for field in dataclasses.fields(section)}  # type: ignore[arg-type]
    changes = {}
    for key, value in table.items():
        name = prefix + key
        if key not in fields:
            raise ValueError(f"unknown config key {name}{suggestion(name)}")
        if not dataclasses.is_dataclass(getattr(section, key)):
            changes[key] = checked(name, value, fields[key].type, fields[key].metadata)
        elif isinstance(value, dict):
            changes[key] = updated(getattr(section, key), value, f"{name}.")
        else:
            raise ValueError(f"config key {name} is a table of keys, not {value!r}")
    return dataclasses.replace(section, **changes)  # type: ignore[type-var]


def checked(name: str, value: Any, kind: Any, limits: Mapping[str, Any]) -> Any:
    if typing.get_origin(kind) is tuple:
        if not isinstance(value, list):
            raise ValueError(f"config key {name} must be a list in brackets, not {value!r}")
        return tuple(checked(name, item, typing.get_args(kind)[0], limits) for item in value)
    if kind is float and type(value) is int and abs(value) < 2**63:
        value = float(value)
    if type(value) is not kind or (kind is float and not math.isfinite(value)):
        raise ValueError(f"config key {name} must be {TYPE_NAMES[kind]}, not {value!r}")
    if "choices" in limits and value not in limits["choices"]:
        raise ValueError(f"config key {name} is {' or '.join(limits['choices'])}, not {value!r}")
    if "range" in limits:
        low, high = limits["range"]
        if not low <= value <= high:
            bound = f"at least {low}" if value < low else f"at most {high}"
            raise ValueError(f"config key {name} must be {bound}, not {value}")
    return value


def flattened(config: Config) -> Table:
    """Every key by its dotted name."""
    keys: Table = {}
    for name, value in dataclasses.asdict(config).items():
        inner = value.items() if isinstance(value, dict) else None
        keys |= {f"{name}.{key}": item for key, item in inner} if inner else {name: value}
    return keys


def as_toml(plan: Plan) -> str:
    """A file that gives this plan when laid over any preset."""
    lines = ["stages = []"] if len(plan.stages) == 1 else []
    before: Table = {}
    for start, config in plan.stages:
        keys = flattened(config)
        lines += ["", "[[stages]]", f"start = {start}"] if before else []
        lines += [
            f"{key} = {json.dumps(value, ensure_ascii=False)}"
            for key, value in keys.items()
            if before.get(key) != value
        ]
        before = keys
    return "\n".join(lines)


def suggestion(name: str) -> str:
    keys = list(flattened(Config()))
    misplaced = [key for key in keys if key.rpartition(".")[2] == name.rpartition(".")[2]]
    close = misplaced or difflib.get_close_matches(name, [*keys, *STAGED, "net", "stages"], 1)
    return f"; did you mean {' or '.join(close)}?" if close else ""
