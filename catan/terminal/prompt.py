"""Asking for a move, through as many menus as it takes."""

from collections.abc import Sequence
from dataclasses import replace

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.engine import Move
from catan.terminal.drawing import palette
from catan.terminal.menu import Menu
from catan.terminal.offers import OfferForm
from catan.terminal.screen import Screen
from catan.terminal.view import GameView

_LEAST_MENU = 5  # rows that a long note must leave


class Noted:
    """A line or two of text over a menu."""

    def __init__(self, note: Text, menu: Menu) -> None:
        self._note, self._menu = note, menu

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = palette.hanging(self._note, options.max_width) if self._note else []
        if options.height and len(lines) > (room := max(options.height - _LEAST_MENU, 2)):
            lines = [*lines[: room - 1], lines[room - 1][: options.max_width - 1].append("…")]
        yield from lines
        height = options.height and max(options.height - len(lines), 2)
        yield from console.render(self._menu, options.update(height=height))


def ask(
    screen: Screen,
    view: GameView,
    menu: Menu,
    commands: Sequence[tuple[str, str]],
    note: Text | None = None,
) -> Move | str:
    """The move chosen, or the key of one of `commands`, or "escape" from the first menu."""
    menus = [menu]
    while True:
        menu = menus[-1]
        back = [("esc" if screen.interactive else "escape", "back")] * (len(menus) > 1)
        keys = [("enter", "choose"), *back, *commands]
        panel = Noted(note or Text(), menu)
        screen.show(replace(view, marks=menu.marks, chosen=menu.chosen, panel=panel, keys=keys))
        key = screen.key()
        if key in dict(commands):
            return key
        if key == "escape" or (key == "backspace" and not menu.typed):
            if len(menus) == 1:
                return "escape"
            menus.pop()
        elif isinstance(result := menu.press(key), Menu):
            menus.append(result)
        elif isinstance(result, OfferForm):
            if offer := _fill_in(screen, view, replace(result)):
                return offer
        elif result is not None:
            return result


def _fill_in(screen: Screen, view: GameView, form: OfferForm) -> Move | None:
    """None if the person goes back."""
    while True:
        keys = [("enter", "send"), ("esc" if screen.interactive else "escape", "back")]
        screen.show(replace(view, panel=form, keys=keys))
        if screen.interactive:
            key = screen.key()
            if key == "escape" or (key == "backspace" and not form.typed):
                return None
        else:
            form.typed, key = screen.text(), "enter"
            if form.typed in ("", "escape"):
                return None
        if offer := form.press(key):
            return offer
