"""Any game in the terminal: a person as a player, a running commentary, and replays."""

import sys
import textwrap
from collections.abc import Sequence

from search.game import CHANCE_TURN, GAME_OVER, Game
from search.players import Player, ThinkerPlayer
from search.results import scores_of

SHORT_LIST = 24  # longer lists of moves are shown on request
HINTED_MOVES = 3
COMMANDS = "hint suggests a move, undo takes back your last one, and quit leaves the game"


class Quit(Exception):
    """The person has left the game."""


class Undo(Exception):
    """The person wants their last move back."""


class Person(Player):
    """Asks for each move by name. Case and spaces do not matter, and a clear part will do.

    The `adviser` gives the hints. Like any player, it sees only what the person's seat may see.
    """

    def __init__(self, adviser: Player) -> None:
        super().__init__()
        self.adviser = adviser

    def start(self, seed: int) -> None:
        super().start(seed)
        self.adviser.start(seed)

    def hint(self, view: Game, names: dict[int, str]) -> str:
        if not isinstance(self.adviser, ThinkerPlayer):
            return f"hint: {names[self.adviser.choose(view)]}"
        thinker, figure = (
            self.adviser.thinker,
            "{:.0%} to win" if view.num_seats > 1 else "rated {:.0%}",
        )
        thinker.set_position(view)
        thinker.think(self.adviser.limit, HINTED_MOVES)
        return "hint: " + ", then ".join(
            f"{names.get(b.action) or view.action_name(b.action)} "
            f"({figure.format(b.chances[view.turn()])})"
            for b in thinker.branches()[:HINTED_MOVES]
        )

    def decide(self, view: Game, actions: list[int]) -> int:
        names = {action: view.action_name(action) for action in actions}
        if len(set(names.values())) < len(names):
            names = {action: f"{name} #{action}" for action, name in names.items()}
        listed = _wrapped("moves: ", list(names.values()))
        hint = f"type a move such as {names[actions[len(actions) // 2]]}; ? lists them"
        print(f"\n{picture(view, view.turn())}\n\n{hint if len(names) > SHORT_LIST else listed}")
        while True:
            typed = _ask(f"seat {view.turn()}> ")
            found = _matches(typed, names)
            command = typed in ("q", "hint", "undo")
            if len(found) == 1 and (not command or names[found[0]].lower() == typed):
                return found[0]
            if typed in ("q", "quit", "exit"):
                raise Quit
            if typed == "undo":
                raise Undo
            if typed == "hint":
                print(self.hint(view, names))
            elif typed in ("", "?", "help"):
                print(f"{listed}\n{COMMANDS}")
            elif found:
                print(_wrapped("which one? ", [names[action] for action in found]))
            else:
                print(f"{typed!r} is not a legal move; ? lists them, and quit leaves the game")


def picture(game: Game, viewer: int | None = None) -> str:
    """The position in text, without what `viewer` cannot see."""
    return str(game) if viewer is None else game.describe(viewer)


def step_words(game: Game, step: int, names: Sequence[str], viewer: int | None = None) -> str:
    """A step that is about to be taken, as far as `viewer` may see it."""
    if (turn := game.turn()) != CHANCE_TURN:
        return f"{_who(turn, names)}: {game.action_name(step)}"
    return f"  {outcome_words(game, step, viewer)}"


def outcome_words(game: Game, outcome: int, viewer: int | None) -> str:
    outcomes = [each for each, _ in game.outcomes()] or range(game.num_outcomes)
    if viewer is not None and any(game.observed(each, viewer) != each for each in outcomes):
        return "(hidden from you)"
    return game.action_name(outcome)


def figures(game: Game) -> str:
    """How a finished one-seat game went."""
    found = game.summary() or {"value": game.value()}
    return ", ".join(f"{name} {x:g}" for name, x in found.items())


def result_words(game: Game, names: Sequence[str]) -> str:
    limit = "" if game.turn() == GAME_OVER else " at the move limit"
    if game.num_seats == 1:
        return f"game over{limit}: {figures(game)}"
    scores = scores_of(game.shares())
    return f"{_who(scores.index(1), names)} wins{limit}" if 1 in scores else f"a draw{limit}"


def replay(positions: Sequence[Game], steps: Sequence[int], names: Sequence[str], end: str) -> None:
    """Step through a game at a terminal, or else print all of it."""
    asking, at = sys.stdin.isatty() and sys.stdout.isatty(), 0
    while at <= len(steps):
        words = step_words(positions[at - 1], steps[at - 1], names).strip() if at else "start"
        print(f"\nstep {at} of {len(steps)}, {words}\n{picture(positions[at])}")
        if at == len(steps):
            print(end)
        try:
            typed = _ask("Enter next, b back, a step's number, q quit> ") if asking else ""
        except Quit:
            return
        if typed in ("q", "quit"):
            return
        if typed.isdecimal():
            at = min(int(typed[:9]), len(steps))
        else:
            at = max(0, at + {"": 1, "n": 1, "b": -1}.get(typed, 0))


def _who(seat: int, names: Sequence[str]) -> str:
    name = "".join(filter(str.isprintable, names[seat]))  # a log's names may hold escape codes
    return f"{name} (seat {seat})" if len(names) > 1 else name


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except EOFError:
        print()
        raise Quit from None


def _matches(typed: str, names: dict[int, str]) -> list[int]:
    def squeezed(text: str) -> str:
        return "".join(text.lower().split())

    typed = squeezed(typed)
    exact = [action for action, name in names.items() if squeezed(name) == typed]
    # A start that ends in a digit is no abbreviation: h1 must not play h10.
    return exact or [
        action
        for action, name in names.items()
        if typed in name.lower().split() or (typed.isalpha() and squeezed(name).startswith(typed))
    ]


def _wrapped(lead: str, names: list[str]) -> str:
    unbroken = ", ".join(name.replace(" ", "\xa0") for name in names)
    return textwrap.fill(lead + unbroken, 79, subsequent_indent="  ").replace("\xa0", " ")
