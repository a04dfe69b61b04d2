"""Classes that a user names on a command line, as in `my_game:Nim,heap=21`."""

import ast
import importlib
import os
import sys
from typing import Any


class NoSuchModule(ValueError):
    """The module of a `module:Class` is nowhere to be found."""


def names_class(target: str) -> bool:
    """Whether `target` has the form `module:Class` or `path/to/module.py:Class`."""
    module, _, name = target.rpartition(":")
    module = os.path.basename(module) if module.endswith(".py") else module
    return all(part.isidentifier() for part in [*module.split("."), name])


def find_class(target: str) -> type:
    """Import `module:Class` from the Python path or the current folder, or by its file's path."""
    module, _, name = target.rpartition(":")
    folder = os.getcwd()  # `python -m` puts it on the path, but an installed command does not
    if module.endswith(".py"):
        if not os.path.isfile(file := os.path.abspath(os.path.expanduser(module))):
            raise NoSuchModule(f"no file {module}")
        folder, module = os.path.split(file.removesuffix(".py"))
    if folder not in sys.path:
        sys.path.append(folder)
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
