"""Slow work that a program without threads hands to other processes, as the static site does.

Anywhere else there is no dispatcher, and an errand is a plain call.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Progress = Callable[[int, int], object]


class Errand(NamedTuple):
    """One call of a function that errand() has marked."""

    function: Callable[..., Any]
    arguments: Mapping[str, Any]

    def run(self, progress: Progress | None) -> Any:
        return inspect.unwrap(self.function)(**self.arguments, progress=progress)


class Dispatcher(Protocol):
    def call(self, errand: Errand, progress: Progress | None) -> Any:
        """The errand's result."""

    def map(self, tasks: Sequence[Callable[[], T]], progress: Progress | None) -> list[T]:
        """The results of tasks that do not depend on each other, in order."""


dispatcher: Dispatcher | None = None


def errand(function: Callable[P, T]) -> Callable[P, T]:
    """Marks a slow function with a parameter `progress`.

    It must change nothing, and do the same for equal arguments. Those, its result and the results
    of the tasks that it maps must be fit for pickle.
    """

    @functools.wraps(function)
    def call(*positional: P.args, **named: P.kwargs) -> T:
        if dispatcher is None:
            return function(*positional, **named)
        arguments = inspect.signature(function).bind(*positional, **named).arguments
        progress = arguments.pop("progress", None)
        result: T = dispatcher.call(Errand(call, arguments), progress)
        return result

    return call
