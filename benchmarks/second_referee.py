"""Check our rules against Catanatron's, by playing the same games through both.

Before every decision the two lists of legal moves are compared, and after it the two positions. A
difference counts as explained only if it is of a known kind, which is checked without the engine.
Catanatron is then brought into line and the game goes on. Any other difference exits 1.

This needs Catanatron from its git repository, since the PyPI release has no trades between players.
"""

import functools
import json
import random
from collections import Counter
from collections.abc import Iterable
from typing import Any

from catan.agent import Player
from catan.agent.catanatron_view import CARDS, RESOURCES, Island
from catan.engine import Kind, Move, Phase, Resource, Rules, State
from catan.engine.geometry import CORNER_EDGES, CORNER_HEXES, EDGE_CORNERS
from catan.engine.terms import MAX_ROADS, count_up
from search.support import cli

EXAMPLES = [("--games 1000", "games of four"), ("--seats 3 --games 200", "games of three")]
KEENNESS = {Kind.CITY: 300, Kind.SETTLEMENT: 300, Kind.ROAD: 8, Kind.BUY_CARD: 8, Kind.TRADE: 0.3}
SENSE = 0.7  # the odds that the heuristic chooses what to build, and not chance
OFFERING = 0.1  # the odds of an offer, at a decision that allows one
MOST_TURNS = 1000


class Unexplained(Exception):
    pass


# The rule book, without the engine


def buildings(state: State, seats: Iterable[int]) -> set[int]:
    holdings = map(state.holdings, seats)
    return {corner for held in holdings for corner in held.settlements + held.cities}


def rival_corners(state: State, seat: int) -> set[int]:
    return buildings(state, (other for other in range(state.rules.seats) if other != seat))


def road_length(roads: Iterable[int], barred: set[int]) -> int:
    """By trying every walk. One may start or end on a barred corner, but not pass it."""

    def onward(corner: int, left: frozenset[int]) -> int:
        steps = ((e, sum(EDGE_CORNERS[e]) - corner) for e in left if corner in EDGE_CORNERS[e])
        walks = (1 + (0 if far in barred else onward(far, left - {e})) for e, far in steps)
        return max(walks, default=0)

    edges = frozenset(roads)
    return max((onward(corner, edges) for e in edges for corner in EDGE_CORNERS[e]), default=0)


def road_holder(lengths: list[int], before: int | None) -> int | None:
    leaders = [seat for seat, length in enumerate(lengths) if length == max(5, *lengths)]
    return before if before in leaders else leaders[0] if len(leaders) == 1 else None


def may_start_a_road(state: State, seat: int) -> set[int]:
    ends = {corner for edge in state.holdings(seat).roads for corner in EDGE_CORNERS[edge]}
    return (ends | buildings(state, [seat])) - rival_corners(state, seat)


def can_place_a_road(state: State, seat: int) -> bool:
    taken = {edge for held in state.position().seats for edge in held.roads}
    near = {edge for corner in may_start_a_road(state, seat) for edge in CORNER_EDGES[corner]}
    return len(state.holdings(seat).roads) < MAX_ROADS and bool(near - taken)


def owed_by_a_roll(state: State, total: int, resource: int) -> list[int]:
    board, holdings = state.board, state.position().seats
    return [
        sum(
            (board.terrain[h], board.numbers[h]) == (resource, total) and h != state.robber
            for corner in held.settlements + 2 * held.cities
            for h in CORNER_HEXES[corner]
        )
        for held in holdings
    ]


class Comparison:
    """One game in both engines, between players that build a lot and trade at random."""

    def __init__(self, seats: int, seed: int) -> None:
        from catanatron import Color, Game, RandomPlayer

        self.game = Game([RandomPlayer(colour) for colour in list(Color)[:seats]], seed=seed)
        self.theirs, self.seats, self.rng = self.game.state, range(seats), random.Random(seed)
        self.facts, self.island = self.theirs.player_state, Island(self.theirs.board.map)
        self.ours = State(self.island.board, Rules(seats=seats))
        self.builder = Player("heuristic:lookahead,trades=false", seed)
        self.translate = functools.cache(self.island.move)
        self.found, self.played = Counter[str](), Counter[str]()

    def play(self) -> None:
        while self.ours.winner is None and self.ours.turns_done < MOST_TURNS:
            before, moves = self.ours, self.step()
            self.played.update(["decisions", *(move.kind.value for move in moves)])
            self.compare_roads(before, moves[-1])
            self.compare_hands(before, moves[-1])
            self.compare_the_rest()
        self.played["won"] += self.ours.winner is not None

    # Moves

    def step(self) -> list[Move]:
        """Make a move that both allow, and return it with all that followed from it."""
        seat = self.theirs.current_player_index
        if self.ours.phase is Phase.DISCARD:  # any order is legal, and each engine has its own
            self.ours = self.ours.with_mover(seat)
        may_offer = self.ours.phase is Phase.MAIN and any(self.ours.hand(seat))
        if may_offer and self.rng.random() < OFFERING:
            return self.offer(seat)
        offered = {self.reading(action, seat): action for action in self.game.playable_actions}
        legal = self.legal_readings(seat)
        for reading in offered.keys() ^ set(legal):
            self.found[self.explain_move(reading[0], seat, is_ours=reading in legal)] += 1
        both = [reading for reading in legal if reading in offered]
        reading = self.choose(both)
        return self.make(list(reading), offered[reading])

    def choose(self, readings: list[tuple[Move, ...]]) -> tuple[Move, ...]:
        may_build = self.ours.phase in (Phase.MAIN, Phase.FREE_ROAD, Phase.SETUP_SETTLEMENT)
        if may_build and len(readings) > 1 and self.rng.random() < SENSE:
            planned = (self.builder.choose(self.ours),)
            if planned in readings:
                return planned
        weights = [KEENNESS.get(moves[0].kind, 1) for moves in readings]
        return self.rng.choices(readings, weights)[0]

    def offer(self, seat: int) -> list[Move]:
        from catanatron import Action, ActionType

        hand = self.ours.hand(seat)
        given = self.rng.sample(range(5), min(sum(hand), self.rng.randint(1, 2)), counts=hand)
        wanted = [kind for kind in range(5) if kind not in given]
        give, take = count_up(*given), count_up(*self.rng.choices(wanted, k=self.rng.randint(1, 2)))
        action = Action(self.theirs.colors[seat], ActionType.OFFER_TRADE, give + take)
        return self.make([Move(Kind.OFFER, None, give, take, seat)], action)

    def reading(self, action: Any, seat: int) -> tuple[Move, ...]:
        """Our moves for one of Catanatron's actions."""
        kind, value, seats = action.action_type.name, action.value, self.theirs.color_to_index
        if kind in ("ACCEPT_TRADE", "REJECT_TRADE"):
            return (Move(Kind.ACCEPT if kind == "ACCEPT_TRADE" else Kind.DECLINE, seat=seat),)
        if kind == "CONFIRM_TRADE":
            return (Move(Kind.PLAYER_TRADE, seats[value[10]], value[:5], value[5:10]),)
        move = self.translate(action, seat) or Move(Kind.WITHDRAW)
        if kind == "MOVE_ROBBER" and value[1] is not None:
            return move, Move(Kind.VICTIM, seats[value[1]])
        return (move,)

    def legal_readings(self, seat: int) -> list[tuple[Move, ...]]:
        ours = self.ours
        if ours.phase is Phase.ANSWER:  # seats may answer in any order, which only apply() shows
            answers = (Move(kind, seat=seat) for kind in (Kind.DECLINE, Kind.ACCEPT))
            return [(move,) for move in answers if allows(ours, move)]
        if ours.to_move != seat:
            raise Unexplained(f"seat {ours.to_move} is to move, and not seat {seat}")
        if ours.phase is not Phase.ROBBER:
            return [(move,) for move in ours.legal_moves()]
        readings: list[tuple[Move, ...]] = []
        for move in ours.legal_moves():
            after = ours.after(move)
            if after.phase is Phase.VICTIM:
                readings += [(move, victim) for victim in after.legal_moves()]
            elif after.phase is Phase.STEAL:
                readings.append((move, Move(Kind.VICTIM, after.position().victim)))
            else:
                readings.append((move,))
        return readings

    def make(self, moves: list[Move], action: Any) -> list[Move]:
        result, kind = self.game.execute(action).result, moves[-1].kind
        if kind is Kind.ROLL:
            moves.append(Move(Kind.DICE, sum(result)))
        elif kind is Kind.BUY_CARD:
            moves.append(Move(Kind.DRAW, CARDS.index(result)))
        elif kind is Kind.VICTIM:
            moves.append(Move(Kind.STEAL, RESOURCES.index(result)))
        for move in moves:
            if move.kind is not Kind.VICTIM or self.ours.phase is Phase.VICTIM:
                self.ours = self.ours.after(move)
        asked = self.theirs.current_prompt.name == "DECIDE_TRADE"
        if asked and self.theirs.current_player_index == self.ours.turn:
            self.found["Catanatron asks a seat to answer its own offer"] += 1
            self.game.execute(self.game.playable_actions[0])  # which declines
        if self.ours.phase is Phase.PARTNER and not self.theirs.is_resolving_trade:
            (withdrawal,) = self.ours.legal_moves()  # there, an offer that nobody takes just ends
            self.ours = self.ours.after(withdrawal)
        return moves

    def explain_move(self, move: Move, seat: int, is_ours: bool) -> str:
        ours = self.ours
        if move.kind is Kind.ROAD and not is_ours:
            corners = set(EDGE_CORNERS[move.value or 0])
            if not corners & may_start_a_road(ours, seat) and corners & rival_corners(ours, seat):
                return "Catanatron allows a road that goes on past a rival's building"
        if move.kind is Kind.YEAR_OF_PLENTY and sum(move.take) == 1 and min(ours.bank) < 2:
            return "Catanatron allows Year of Plenty for one card when the bank is short"
        if move.kind is Kind.ROAD_BUILDING and is_ours and not can_place_a_road(ours, seat):
            return "Catanatron refuses Road Building when no road can be placed"
        raise Unexplained(f"{move} is legal only {'here' if is_ours else 'in Catanatron'}")

    # Positions

    def compare_roads(self, before: State, move: Move) -> None:
        if move.kind not in (Kind.ROAD, Kind.SETTLEMENT) or before.phase <= Phase.SETUP_ROAD:
            return
        ours, board, colours = self.ours, self.theirs.board, self.theirs.colors
        lengths, miscounted = [ours.road_length(seat) for seat in self.seats], False
        for seat in self.seats:
            if (counted := board.road_lengths[colours[seat]]) != lengths[seat]:
                miscounted, board.road_lengths[colours[seat]] = True, lengths[seat]
                self.found[self.explain_length(seat, counted)] += 1
        holder = ours.longest_road
        if holder != road_holder(lengths, before.longest_road):
            raise Unexplained("Longest Road is with the wrong seat here")
        if [self.facts[f"P{seat}_HAS_ROAD"] for seat in self.seats] != [
            seat == holder for seat in self.seats
        ]:
            if miscounted:
                self.found["Longest Road differs because of such a miscount"] += 1
            elif move.kind is Kind.SETTLEMENT and (
                max(lengths) < 5 or lengths.count(max(lengths)) > 1
            ):
                self.found["after a cut, Catanatron awards Longest Road on a tie or below 5"] += 1
            else:
                raise Unexplained("Longest Road is with another seat")
        self.give_longest_road(holder, max(lengths))

    def explain_length(self, seat: int, counted: int) -> str:
        roads, barred = self.ours.holdings(seat).roads, rival_corners(self.ours, seat)
        if (length := road_length(roads, barred)) == self.ours.road_length(seat):
            clear = [edge for edge in roads if barred.isdisjoint(EDGE_CORNERS[edge])]
            if road_length(clear, barred) <= counted < length:
                return "Catanatron does not count a road that ends at a rival's building"
        raise Unexplained(f"seat {seat}'s road is {counted} long there, and {length} by the book")

    def give_longest_road(self, holder: int | None, length: int) -> None:
        board = self.theirs.board
        board.road_color = None if holder is None else self.theirs.colors[holder]
        board.road_length = length
        for seat in self.seats:
            change = 2 * ((seat == holder) - self.facts[f"P{seat}_HAS_ROAD"])
            self.facts[f"P{seat}_HAS_ROAD"] = seat == holder
            self.facts[f"P{seat}_VICTORY_POINTS"] += change
            self.facts[f"P{seat}_ACTUAL_VICTORY_POINTS"] += change

    def compare_hands(self, before: State, move: Move) -> None:
        for seat in self.seats:
            hand = self.ours.hand(seat)
            for kind, name in zip(Resource, RESOURCES, strict=True):
                if missing := hand[kind] - self.facts[f"P{seat}_{name}_IN_HAND"]:
                    owed = (
                        owed_by_a_roll(before, move.value, kind) if move.kind is Kind.DICE else []
                    )
                    if not (owed and sum(owed) == owed[seat] > before.bank[kind] == missing):
                        raise Unexplained(f"seat {seat} has other cards after {move}")
                    self.found["Catanatron pays a lone claimant nothing from a short bank"] += 1
                    self.facts[f"P{seat}_{name}_IN_HAND"] += missing
                    self.theirs.resource_freqdeck[kind] -= missing
                    self.list_actions_again()

    def list_actions_again(self) -> None:
        from catanatron.models.actions import generate_playable_actions

        self.game.playable_actions = generate_playable_actions(self.theirs)

    def compare_the_rest(self) -> None:
        ours, theirs = self.ours, self.theirs

        def by_seat(name: str) -> list[int]:
            return [self.facts[f"P{seat}_{name}"] for seat in self.seats]

        pairs = {
            "the bank": (list(ours.bank), theirs.resource_freqdeck),
            "the deck": (ours.deck_size, len(theirs.development_listdeck)),
            "the turn": (ours.turn, theirs.current_turn_index),
            "the robber": (ours.robber, self.island.hexes[theirs.board.robber_coordinate]),
            "Largest Army": ([s == ours.largest_army for s in self.seats], by_seat("HAS_ARMY")),
            "the points": ([*map(ours.points, self.seats)], by_seat("ACTUAL_VICTORY_POINTS")),
            "the open points": ([*map(ours.visible_points, self.seats)], by_seat("VICTORY_POINTS")),
        }
        for name, (here, there) in pairs.items():
            if here != there:
                raise Unexplained(f"{name}: {here} here, and {there} there")
        winner = theirs.color_to_index.get(self.game.winning_color())
        if winner != ours.winner:
            if winner in (None, ours.turn) or ours.points(winner) < ours.rules.points:
                raise Unexplained(f"the winner: {ours.winner} here, and {winner} there")
            self.found["Catanatron ends the game for a seat that is not on turn"] = 1


def allows(state: State, move: Move) -> bool:
    try:
        state.after(move)
    except ValueError:
        return False
    return True


def main() -> int:
    parser = cli.Parser("benchmarks.second_referee", __doc__, EXAMPLES)
    parser.add_argument("--seats", type=cli.whole(3, 4), default=4)
    parser.add_argument("--games", type=cli.whole(1), default=1000)
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first game")
    options = parser.parse_args()
    from catanatron import ActionType

    if not hasattr(ActionType, "DISCARD_RESOURCE"):
        raise ValueError("this Catanatron is too old: install it from its git repository")
    played, times, games, unexplained = Counter[str](), Counter[str](), Counter[str](), []
    for seed in range(options.seed, options.seed + options.games):
        comparison = Comparison(options.seats, seed)
        try:
            comparison.play()
        except Unexplained as error:
            unexplained.append(f"seed {seed}, turn {comparison.ours.turns_done}: {error}")
        played += comparison.played
        times += comparison.found
        games.update(comparison.found.keys())
    differences = {
        kind: {"times": count, "games": games[kind]} for kind, count in times.most_common()
    }
    report = {"played": played, "differences": differences, "unexplained": unexplained}
    print(json.dumps({"games": options.games} | report, indent=2))
    return int(bool(unexplained))


if __name__ == "__main__":
    cli.run(main)
