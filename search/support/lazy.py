"""Names that a package imports on first use, so that a command's --help need not load them."""

import contextlib
import gc
import importlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any


def exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for `package`. `homes` gives the submodule that defines each name."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{homes[name]}"), name)

    return find


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """For a command's imports. What they make is there to stay, so no garbage is sought in it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
