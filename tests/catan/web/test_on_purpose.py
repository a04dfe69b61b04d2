"""Whatever is clicked, the real game changes only as the page said that it would."""

import random
from contextlib import ExitStack
from dataclasses import replace

import pytest

from catan.engine import Kind
from tests.catan.web.pages import store, stored
from tests.catan.web.positions import AT_A_TABLE, FOUR, ScriptedBots, random_game, serve
from tests.search.web.client import connect

ACTIONS = 250
LOOKS = ("first", "last", "previous_turn", "next_turn", "game")


def totals(events):
    return [event.value for event in events if event.kind is Kind.DICE]


class Person:
    """Each action returns whether it may leave the game `new`, which was `self.game`."""

    def __init__(self, rng, stack):
        self.rng, self.stack, self.game = rng, stack, stored()[0]
        self.came_by_undo = False
        self.slip = None  # in a correction: how many moves stay, and the later rolls
        self.outcomes = set()
        self.tab = None
        self.restart()
        self.words = self.tab.words  # of the real game

    @property
    def ply(self):
        position = self.tab.position
        return [position["game"], *(s["node"] for s in position["history"])].index(position["node"])

    @property
    def is_at_end(self):
        return self.tab.words[: self.ply] == self.words

    def unchanged(self, new):
        return new == self.game.events

    def restart(self):
        undone = self.came_by_undo and not self.tab.position["astray"] and self.ply
        self.stack.close()
        server = self.stack.enter_context(serve(bots=ScriptedBots()))
        self.tab, self.slip = self.stack.enter_context(connect(server)), None
        self.tab.ready()
        assert not undone or self.ply == undone
        return self.unchanged

    def undo(self):
        for _ in range(self.rng.choice((1, 1, 2, 6))):
            self.came_by_undo |= self.is_at_end
            self.tab.do("step", way=self.rng.choice(("back", "back", "back", "forward")))
        return self.unchanged

    def look(self):
        self.came_by_undo, steps = False, self.tab.position["history"]
        nodes = [step["node"] for step in steps] + [
            o["node"] for s in steps for o in s.get("others", ())
        ]
        if self.rng.random() < 0.5:
            self.tab.do("step", way=self.rng.choice(LOOKS))
        else:
            self.tab.do("go", node=self.rng.choice(nodes), pick=self.rng.random() < 0.5)
        return self.unchanged

    def go_back(self):
        self.came_by_undo = False
        assert self.tab.do("step", way="game")["detour"] is None and self.is_at_end
        return self.unchanged

    def move(self):
        old, ply, detour = self.game.events, self.ply, self.tab.position["detour"]
        assert self.slip or (detour is None) == self.is_at_end
        if self.tab.moves:
            self.tab.play(self.rng.choice(self.tab.moves))
        if self.slip or (detour and detour["kind"] != "undo"):
            self.came_by_undo = False
            self.outcomes.add("variation")
            return self.unchanged
        if detour is None:
            return lambda new: new[: len(old)] == old and len(new) > len(old)
        # At most one turn of each bot follows the person's, who may have ended the one before.
        seats, states = len(self.game.names), self.game.states()
        reach = 1 if self.tab.position["engine"] is None else 2 * seats - 2
        assert self.came_by_undo and states[-2].turns_done - states[ply].turns_done <= reach
        self.outcomes.add("undo")
        return lambda new: new[:ply] == old[:ply]

    def say_yes(self):
        if not self.tab.position["astray"]:
            return self.unchanged
        line = self.tab.words
        assert not self.tab.do("promote")["astray"]
        self.outcomes.add("yes")
        return lambda new: self.tab.words[: len(line)] == line and len(new) == len(self.tab.words)

    def correct(self):
        old, ply = self.game.events, self.ply
        if not self.slip and not self.tab.position["can_correct"]:
            return self.unchanged
        if self.slip:
            way = self.rng.choice(("resume", "resume", "skip", "cancel"))
            if way == "skip" and self.tab.position["correction"]["next"].startswith("rolled"):
                self.slip[1] -= 1
        else:
            way = self.rng.choice(("change", "remove", "add"))
            self.slip, self.came_by_undo = [max(ply - 3, 0), len(totals(old[ply:]))], False
            self.slip[1] -= way != "add" and old[ply - 1].kind is Kind.ROLL
        if self.tab.do("correct", way=way)["correction"]:
            return self.unchanged
        (kept, later), self.slip = self.slip, None
        if way == "cancel":
            return self.unchanged
        self.outcomes.add("correction")
        return lambda new: new[:kept] == old[:kept] and len(totals(new[kept:])) >= later

    def stray(self):
        """In a correction, nothing leads away from it."""
        command = self.rng.choice(({"type": "promote"}, {"type": "step", "way": "game"}))
        assert "finish the correction" in self.tab.refused(command)
        return self.unchanged

    def act(self):
        usual = {self.move: 12, self.undo: 4, self.look: 3, self.go_back: 3, self.correct: 4}
        odds = {self.move: 2, self.correct: 8, self.stray: 1} if self.slip else usual
        odds |= {self.restart: 0.7} | ({} if self.slip else {self.say_yes: 1})
        (action,) = self.rng.choices(list(odds), list(odds.values()))
        fits = action()
        (new,), old = stored(), self.game.events
        assert fits(new.events), action.__name__
        assert any(line[: len(old)] == old for line in (new.events, *new.variations))
        if new.events != old:
            self.words = self.tab.words
        self.game = new


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("is_entered", [False, True])
def test_the_real_game_changes_only_as_the_person_confirmed(seats, is_entered):
    game = random_game(60, FOUR[:seats])
    length = max(n for n, state in enumerate(game.states()) if state.to_move == 0 == state.turn)
    store(replace(game, events=game.events[:length]), **(AT_A_TABLE if is_entered else {}))
    with ExitStack() as stack:
        person = Person(random.Random(seats), stack)
        for _ in range(ACTIONS):
            person.act()
    assert person.outcomes == {"variation", "undo", "yes", *["correction"] * is_entered}
