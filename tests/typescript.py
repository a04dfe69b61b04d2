"""The board's messages as TypeScript declarations. `python -m tests.typescript` writes them."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from catan.web import protocol as catan
from search.web import protocol as board
from search.web.boards import protocol as boards

PLAIN = {int: "number", float: "number", str: "string", bool: "boolean", Any: "any"}
GENERIC = "<G extends Game = Game>"


class Declarations:
    """Collects each class that it meets. One that holds a game's own data takes that game as G."""

    def __init__(self):
        self.classes = {}
        self.bodies = {}

    def name(self, kind):
        origin, parts = get_origin(kind), get_args(kind)
        if kind in (None, NoneType):
            return "null"
        if origin is Annotated:
            return f'G["{parts[1]}"]'
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(map(self.name, parts))
        if origin is tuple and ... not in parts:
            return f"[{', '.join(map(self.name, parts))}]"
        if origin in (Sequence, list, tuple):
            return f"Array<{self.name(parts[0])}>"
        if origin in (Mapping, dict):
            return f"Record<{'number' if parts[0] is int else 'string'}, {self.name(parts[1])}>"
        return PLAIN.get(kind) or self.declare(kind)

    def declare(self, kind):
        name = kind.__name__
        if issubclass(kind, Enum) and issubclass(kind, int):
            return "number"
        assert self.classes.setdefault(name, kind) is kind, f"two classes are called {name}"
        if name not in self.bodies:
            self.bodies[name] = 'G["move"]'  # for a class that holds more of its own kind
            if issubclass(kind, Enum):
                self.bodies[name] = "".join(f"\n    | {json.dumps(each.value)}" for each in kind)
            else:
                self.bodies[name] = " {\n" + "".join(self.fields(kind)) + "  }"
        return name + "<G>" * is_generic(self.bodies[name])

    def fields(self, kind):
        """A command's field with a default may be left out. The server leaves none out."""
        defaults = dataclasses.fields(kind) if kind in get_args(board.Command) else ()
        optional = {field.name for field in defaults if field.default is not dataclasses.MISSING}
        for field, hint in get_type_hints(kind, include_extras=True).items():
            if get_origin(hint) is NotRequired:
                optional.add(field)
                (hint,) = get_args(hint)
            yield f"    {field}{'?' * (field in optional)}: {self.name(hint)};\n"


def is_generic(body):
    return 'G["' in body or "<G>" in body


def declarations(namespace, module, *names):
    found, aliases = Declarations(), {}
    for name in names:
        if (text := found.name(getattr(module, name))) != name:
            aliases[name] = f" {text}"
    services = (
        f"    {topic}: {{ details: {found.name(details)}; answer: {found.name(answer)} }};\n"
        for topic, (details, answer) in getattr(module, "SERVICES", {}).items()
    )
    if listed := "".join(services):
        aliases["Services"] = f" {{\n{listed}  }}"
    types = "".join(
        f"  type {name}{GENERIC * is_generic(body)} ={body};\n"
        for name, body in (found.bodies | aliases).items()
    )
    head = f"// Made from {module.__name__} by `python -m tests.typescript`. Do not edit.\n"
    return f"{head}\ndeclare namespace {namespace} {{\n{types}}}\n"


def files():
    for namespace, module, names in (
        ("Board", board, ["Message", "Command"]),
        (
            "Boards",
            boards,
            [name for name in vars(boards) if name.endswith(("Scene", "Constants"))],
        ),
        ("Catan", catan, ["Constants", "Move", "Scene", "MistakeDetails", "VerdictDetails"]),
    ):
        path = Path(module.__file__).with_name("static") / "protocol.d.ts"
        yield path, declarations(namespace, module, *names)


if __name__ == "__main__":
    for path, text in files():
        path.write_text(text, encoding="utf-8")
