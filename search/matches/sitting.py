"""One game at the terminal, told step by step, in which a person may take moves back."""

from collections.abc import Sequence

from search.game import CHANCE_TURN, Game
from search.matches import console
from search.matches.referee import play_game
from search.players import Player


class Sitting:
    """An undo plays the game again from its seed, silently, so the same move meets the same dice.

    Args:
        game: The game, which play() resets.
        players: One for each seat. The game is told as the first Person among them may see it.
        names: What each seat's player is called.
    """

    def __init__(self, game: Game, players: Sequence[Player], names: Sequence[str]) -> None:
        self.game, self.players, self.names = game, players, names
        self.people = [n for n, player in enumerate(players) if isinstance(player, console.Person)]
        self.steps: list[int] = []
        self.choices: list[int] = []  # the steps at which a person had a choice
        self.taken = 0  # below len(steps) while the game is played again

    def play(self, seed: int) -> None:
        """Play to the end. Raises console.Quit if a person leaves."""
        seats = [_Seat(self, player) for player in self.players]
        while True:
            self.taken = 0
            try:
                play_game(self.game, seats, seed, watch=self.tell)
                return
            except console.Undo:
                print("taken back" if self.choices else "you have no move to take back")
                if self.choices:
                    del self.steps[self.choices.pop() :]

    def tell(self, game: Game, step: int) -> None:
        self.taken += 1
        if self.taken <= len(self.steps):
            return
        if game.turn() in self.people and len(game.actions()) > 1:
            self.choices.append(len(self.steps))
        self.steps.append(step)
        if not self.people and game.turn() != CHANCE_TURN:
            print(f"\n{console.picture(game)}\n")
        viewer = self.people[0] if self.people else None
        print(console.step_words(game, step, self.names, viewer), flush=True)


class _Seat(Player):
    """Repeats the moves that stand, and then lets its player choose."""

    def __init__(self, sitting: Sitting, player: Player) -> None:
        super().__init__()
        self.sitting, self.player = sitting, player

    def start(self, seed: int) -> None:
        self.player.start(seed)

    def choose(self, game: Game) -> int:
        steps, taken = self.sitting.steps, self.sitting.taken
        return steps[taken] if taken < len(steps) else self.player.choose(game)

    def decide(self, view: Game, actions: list[int]) -> int:
        return self.choose(view)
