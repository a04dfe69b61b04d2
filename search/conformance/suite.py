"""The checks that apply at every position of some random games."""

import math
import operator
import random
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from search.conformance.overwrite import overwrite
from search.conformance.results import check_results
from search.conformance.symmetries import TurnedGame, mirrors
from search.conformance.walk import Fault, after, random_step
from search.encoder import Encoder
from search.evaluator import Uniform
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search

AT_EACH_POSITION = ("copying", "keys", "determinization", "encoder", "search")
CHECKS = ("reset", "moves", "odds", *AT_EACH_POSITION, "symmetries", "result")
SAMPLES = 2000  # per chance node whose sampling is compared with its odds
SIBLINGS = 4  # positions one step away, in which a key that forgets something soon shows

Facts = dict[str, Any]


@dataclass
class Findings:
    """By check: the positions that it applied to, and the first fault that it found."""

    positions: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)


def check(game: Game, games: int = 10, seed: int = 0) -> Findings:
    """Play random games on a copy of `game`. It conforms if the findings have no faults.

    Args:
        game: the game to check, as search.games.load gives it.
        games: how many games are tested position by position.
        seed: decides those games.
    """
    seed = operator.index(seed)
    suite = _Suite(game, seed)
    for number in range(games):
        suite.play(seed + number)
    suite.compare_results()
    return suite.findings


class _Suite:
    """Each check returns whether it had anything to check, or raises."""

    def __init__(self, game: Game, seed: int) -> None:
        self.start = self.game = self.earlier = game
        self.rng, self.findings = random.Random(seed), Findings()
        self.encoder: Encoder | None = None
        self.mirrors: list[TurnedGame] = []
        self.keyed: dict[tuple[int, int], dict[str, int]] = {}
        self.seed, self.steps = seed, list[int]()

    def play(self, seed: int) -> None:
        self.seed, self.steps, moves = seed, [], 0
        if not self.attempt("reset", self.check_reset):
            return
        self.attempt("symmetries", self.find_mirrors)
        while self.attempt("moves", self.check_moves) and self.attempt("odds", self.check_odds):
            if self.game.turn() == GAME_OVER or moves >= self.game.max_moves:
                return
            moves += self.game.turn() != CHANCE_TURN
            for name in AT_EACH_POSITION:
                self.attempt(name, getattr(self, f"check_{name}"))
            if not self.attempt("moves", self.advance):
                return

    def attempt(self, name: str, test: Callable[[], bool]) -> bool:
        if name not in self.findings.faults:
            try:
                self.findings.positions[name] += test()
            except Exception as error:
                place = f"after reset({self.seed}) and the steps {self.steps}"
                self.findings.faults[name] = f"{_described(error)}, {place}"
        return name not in self.findings.faults

    def compare_results(self) -> None:
        if self.findings.faults.keys() & {"reset", "moves", "odds", "copying"}:
            return  # whole games cannot be trusted yet
        try:
            self.findings.positions["result"] = check_results(self.start, self.rng)
        except Exception as error:
            self.findings.faults["result"] = _described(error)

    def advance(self) -> bool:
        step = self.some_step()
        before = self.game.copy() if self.mirrors else self.game
        self.game.play(step)
        self.attempt("symmetries", lambda: self.check_symmetries(before, step))
        self.steps.append(step)
        _require(len(self.steps) < 100 * self.game.max_moves + 1000, "chance never ends")
        return False

    def some_step(self) -> int:
        return random_step(self.game, self.rng)

    def known(self, game: Game, viewer: int) -> Facts:
        """What must follow from the viewer's information alone."""
        facts: Facts = {"turn": game.turn()}
        if facts["turn"] == GAME_OVER:
            return facts | {"shares": game.shares()}
        facts |= {"key": game.position_key(viewer), "private flag": game.private(viewer)}
        facts["possible actions"] = possible = tuple(sorted(game.possible_actions(viewer)))
        if facts["turn"] == viewer or not facts["private flag"]:
            facts["actions"] = tuple(sorted(game.actions()))
            facts["odds"] = tuple(sorted(game.outcomes()))
        if self.encoder and "encoder" not in self.findings.faults:
            facts["observation"] = self.encoder.observation(game, viewer)[0].tobytes()
            if game.num_seats > 2:
                facts["observations of all sides"] = self.encoder.sides(game, viewer).tobytes()
            facts["move features"] = self.encoder.moves(game, viewer, possible)[1].tobytes()
        return facts

    def everything(self, game: Game) -> Facts:
        facts: Facts = {"actions": game.actions(), "odds": game.outcomes(), "shares": game.shares()}
        for seat in range(game.num_seats):
            facts |= {f"{name} for seat {seat}": x for name, x in self.known(game, seat).items()}
        return facts

    def check_reset(self) -> bool:
        fresh = self.start.copy()
        fresh.reset(self.seed)
        if self.encoder is None:
            self.attempt("encoder", lambda: self.find_encoder(fresh))
        self.game = self.game.copy()
        self.game.reset(self.seed)
        self.earlier = self.game.copy()
        _same(self.everything(fresh), self.everything(self.game), "two resets with one seed")
        return True

    def find_encoder(self, game: Game) -> bool:
        try:
            encoder = game.encoder()
        except NotImplementedError:
            return False
        for pair in encoder.symmetries():
            for order, size in zip(pair, (encoder.size, game.num_actions), strict=True):
                _require(sorted(order) == list(range(size)), "a symmetry is not a reordering")
        self.encoder = encoder
        return False

    def find_mirrors(self) -> bool:
        self.mirrors = mirrors(self.game, self.encoder) if self.encoder else []
        return False

    def check_symmetries(self, before: Game, step: int) -> bool:
        if self.findings.faults.keys() & {"copying", "encoder"}:
            return False
        return sum(mirror.follow(before, step) for mirror in self.mirrors) > 0

    def check_moves(self) -> bool:
        game, turn = self.game, self.game.turn()
        _require(turn in (*range(game.num_seats), CHANCE_TURN, GAME_OVER), f"the turn is {turn}")
        shares = game.shares()
        whole = min(shares) >= 0 and (len(shares) > 1) - 1e-4 < sum(shares) < 1 + 1e-4
        _require(whole, f"the shares {shares} do not divide one win")
        if turn < CHANCE_TURN:
            _distinct(game.actions(), game.num_actions, "actions")
            for seat in range(game.num_seats):
                possible = game.possible_actions(seat)
                _distinct(possible, game.num_actions, "possible actions")
                _require(set(game.actions()) <= set(possible), "a legal action is not possible")
            game.action_name(self.some_step())
        return True

    def check_odds(self) -> bool:
        game = self.game
        if game.turn() != CHANCE_TURN:
            return False
        seed = self.rng.getrandbits(63)
        _require(
            game.sample_outcome(seed) == game.sample_outcome(seed), "sampling ignores its seed"
        )
        if odds := dict(listed := game.outcomes()):
            _distinct([outcome for outcome, _ in listed], game.num_outcomes, "outcomes")
            _require(min(odds.values()) > 0, "an outcome is listed with no chance")
            _require(abs(sum(odds.values()) - 1) < 1e-4, f"the odds sum to {sum(odds.values()):g}")
        count = SAMPLES if self.findings.positions["odds"] % 100 == 0 else 1
        drawn = Counter(game.sample_outcome(seed + i) for i in range(count))
        _require(
            all(n in (odds or range(game.num_outcomes)) for n in drawn), "a sample is unlisted"
        )
        for outcome, chance in odds.items():
            fair = abs(drawn[outcome] - count * chance) < 5 + 6 * math.sqrt(count * chance)
            _require(fair, f"outcome {outcome} is not sampled as often as its odds say")
        return True

    def check_copying(self) -> bool:
        before, step = self.everything(self.game), self.some_step()
        twin = self.game.copy()
        _same(before, self.everything(twin), "a game and its copy")
        overwrite(self.earlier, self.game)
        _same(before, self.everything(self.earlier), "a game and one that copied it by copy_from")
        for copied in (twin, self.earlier):
            copied.play(step)
            _same(before, self.everything(self.game), "a game before and after its copy moved")
        _same(self.everything(twin), self.everything(self.earlier), "two copies after one step")
        return True

    def check_keys(self) -> bool:
        if not self.game.position_key(0):
            return False
        steps = {self.some_step() for _ in range(SIBLINGS)}
        children = {step: after(self.game, step) for step in steps}
        for viewer in range(self.game.num_seats):
            seen: dict[int, int] = {}
            for step, game in [(None, self.game), *children.items()]:
                if game.turn() == GAME_OVER:
                    continue
                key = game.position_key(viewer)
                facts = {name: hash(fact) for name, fact in self.known(game, viewer).items()}
                _same(self.keyed.setdefault((viewer, key), facts), facts, "positions with one key")
                if step is not None and self.game.turn() == CHANCE_TURN:
                    alike = seen.setdefault(self.game.observed(step, viewer), key) == key
                    _require(alike, f"seat {viewer}'s key gives away an outcome that it cannot see")
        return True

    def check_determinization(self) -> bool:
        changed, truth = False, self.everything(self.game)
        for viewer in range(self.game.num_seats):
            one, other = self.game.copy(), self.game.copy()
            one.redeal(viewer, self.rng.getrandbits(64))
            sides = f"what seat {viewer} knows before and after a new deal"
            _same(self.known(self.game, viewer), self.known(one, viewer), sides)
            allowed = set(one.actions()) <= set(self.game.possible_actions(viewer))
            _require(allowed, f"a deal allows an action that seat {viewer} holds impossible")
            changed |= self.everything(one) != truth
            one.redeal(viewer, seed := self.rng.getrandbits(64))
            other.redeal(viewer, seed)
            _same(self.everything(one), self.everything(other), "deals from one seed")
        return changed

    def check_encoder(self) -> bool:
        game = self.game
        if self.encoder is None:
            return False
        for viewer in range(game.num_seats):
            features, side = self.encoder.observation(game, viewer)
            if game.num_seats > 2:
                own, features = features, self.encoder.sides(game, viewer)
                _require(np.array_equal(own, features[side]), "a side's features vary")
            slots, moves = self.encoder.moves(game, viewer, game.possible_actions(viewer))
            finite = np.isfinite(features).all() and np.isfinite(moves).all()
            _require(bool(finite), "a feature is not finite")
            _require(0 <= side < game.num_seats, f"the features are for seat {side}")
            in_range = set(slots.tolist()) <= set(range(len(self.encoder.scorers)))
            _require(in_range, "a move's slot is out of range")
        return True

    def check_search(self) -> bool:
        if self.game.turn() == CHANCE_TURN or self.rng.random() > 0.2:
            return False
        search = Search(Uniform(), seed=self.seed)
        search.set_root(self.game)
        search.run(50)
        _require(search.best_action() in self.game.actions(), "the search chose an illegal move")
        return True


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise Fault(fault)


def _distinct(numbers: Sequence[int], end: int, what: str) -> None:
    fits = len(set(numbers)) == len(numbers) > 0 and min(numbers) >= 0 and max(numbers) < end
    if not fits:
        raise Fault(f"the {what} {numbers} are not one or more different numbers below {end}")


def _same(one: Facts, other: Facts, sides: str) -> None:
    for name, fact in one.items():
        if other.get(name, fact) != fact:
            raise Fault(f"{sides} differ in the {name}")


def _described(error: Exception) -> str:
    if isinstance(error, Fault):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
