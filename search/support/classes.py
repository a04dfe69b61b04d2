"""Classes that a user names on a command line, as in `my_game:Nim,heap=21`."""

import ast
import importlib
import os
import sys
from typing import Any


class NoSuchModule(ValueError):
    """The module of a `module:Class` is nowhere to be found."""


def names_class(target: str) -> bool:
    """Whether `target` has the form `module:Class`."""
    module, _, name = target.partition(":")
    return all(part.isidentifier() for part in [*module.split("."), name])


def find_class(target: str) -> type:
    """Import `module:Class` from the Python path or the current folder."""
    module, _, name = target.partition(":")
    module = module.removesuffix(".py") if os.path.isfile(module) else module
    if os.getcwd() not in sys.path:  # `python -m` puts it there, but an installed command does not
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise  # the module is there, and lacks something itself
        raise NoSuchModule(f"no module {module!r} in this folder or on the Python path") from None
    if not isinstance(found, type):
        raise ValueError(f"the module {module} has no class {name}")
    return found


def parse_option(word: str) -> tuple[str, Any]:
    """A keyword argument written `name=value`. A value that is no Python literal is a string."""
    key, equals, text = (part.strip() for part in word.partition("="))
    if not equals or not key.isidentifier():
        raise ValueError(f"an option is written name=value, not {word!r}")
    try:
        return key, ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return key, {"true": True, "false": False}.get(text, text)
