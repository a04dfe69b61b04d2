"""Nexus as a bot for OpenHex's client."""

import os
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from catan.agent import Limit, Thinker
from catan.engine import Kind, Move, Phase, Position, State
from catan.engine.terms import Counts
from catan.openhex.island import Island, is_open
from catan.openhex.memory import Memory
from catan.openhex.position import position_of
from catan.openhex.schema import RESOURCES, Trade, View, tally

Action = dict[str, Any]

MOST_SECONDS = 10  # the ladder gives 60 for a move, which may be two decisions and three offers
OVERRUN = 2  # thinking is cut off at so many times its limit
PLAIN = {
    Kind.ROLL: "rollDice",
    Kind.END_TURN: "endTurn",
    Kind.BUY_CARD: "buyDevCard",
    Kind.ROAD_BUILDING: "playRoadBuilding",
}
PIECES = {Kind.ROAD: "buildRoad", Kind.SETTLEMENT: "buildSettlement", Kind.CITY: "buildCity"}


class NexusBot:
    """Plays one OpenHex game at a time, of two to four seats on the standard island.

    Args:
        name: What their client calls it.
        seconds: The time for each decision, up to 10.
        simulations: The work for each decision, in place of the time. A seed then repeats a game.
        checkpoint: The net's file, or a training run's folder. The default is nexus.
        seed: Decides its random choices.
        threads: How many think. None is one for each core, up to eight.
    """

    def __init__(
        self,
        name: str = "nexus",
        *,
        seconds: float = 2.0,
        simulations: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        if not 0 < seconds <= MOST_SECONDS:
            raise ValueError(f"seconds must be above 0 and at most {MOST_SECONDS}, not {seconds}")
        self.name = name
        self._limit = Limit(seconds=seconds) if simulations is None else Limit(simulations)
        self._thinker = Thinker(checkpoint, seed=seed, threads=threads)
        self._game: _Game | None = None

    def pick_action(self, state: object, my_color: object) -> Action:
        """The next action of that seat: a move, a discard, an offer or an answer.

        Args:
            state: Their GameState, or a seat's view as JSON. Other seats' cards are not read.
            my_color: Their PlayerColor, or its name.
        """
        game = self._see(View.read(state), my_color)
        if (action := self._out_of_turn(game) or self._in_turn(game)) is None:
            raise ValueError(f"{game.colour} has nothing to decide here")
        return {"player": game.colour, **action}

    def watch(self, state: object, my_color: object) -> Action | None:
        """Learn from a view at any time. Returns the discard or the answer that is owed, if any."""
        view = View.read(state)
        if not view.board.tiles and not (self._game and self._game.goes_on(view, my_color)):
            return None
        game = self._see(view, my_color)
        game.watched = view
        action = self._out_of_turn(game)
        return action and {"player": game.colour, **action}

    def _see(self, view: View, colour: object) -> "_Game":
        if self._game is None or not self._game.goes_on(view, colour):
            self._game = _Game(view, colour)
            self._thinker.restart()
        self._game.see(view)
        return self._game

    def _out_of_turn(self, game: "_Game") -> Action | None:
        if game.view.winner or game.colour in game.view.left_players:
            return None
        if game.position.seats[game.seat].discards_owed:
            return {"type": "discardResources", "resources": tally(self._discards(game))}
        for trade in game.view.trades if game.position.turn != game.seat else ():
            if trade.counter_to is None and game.colour not in trade.accepting + trade.rejected:
                return self._answer(game, trade)
        return None

    def _in_turn(self, game: "_Game") -> Action | None:
        view, position = game.view, game.position
        if view.winner or position.turn != game.seat or position.phase is Phase.DISCARD:
            return None
        if targets := view.pending.targets:
            victims = [Move(Kind.VICTIM, view.seat(colour)) for colour in targets]
            if len(victims) > 1:
                victims = [self._best(State.from_position(position), game.seat, victims)]
            return {"type": "stealFromPlayer", "target": view.turn_order[victims[0].value or 0]}
        if view.trades:
            return self._close(game, view.trades[0])
        state = State.from_position(position)
        moves = [move for move in state.legal_moves() if _is_allowed(state, move)]
        move = self._best(state, game.seat, moves, offers=True)
        if move.kind is not Kind.KNIGHT:
            return _action(game, move)
        state.apply(move)
        if state.winner is not None:  # they want a hex even so
            state = State.from_position(_about_to_rob(state.position()))
        hexes = [move for move in state.legal_moves() if is_open(state, move.value or 0)]
        if not hexes:
            return {"type": "playKnight"}
        return _action(game, self._best(state, game.seat, hexes)) | {"type": "playKnight"}

    def _best(
        self,
        state: State,
        seat: int,
        moves: Collection[Move] | None = None,
        offers: bool = False,
        parts: int = 1,
    ) -> Move:
        thinker, limit = self._thinker, self._limit
        if limit.seconds:
            limit = replace(limit, seconds=limit.seconds / parts)
        thinker.set_position(state, seat, moves)
        thinker.start(limit, offers=offers)
        if not thinker.is_settled:
            thinker.step(OVERRUN * (limit.seconds or MOST_SECONDS / parts))
        move = thinker.best_move()
        thinker.note(state, move)
        return move

    def _discards(self, game: "_Game") -> Counts:
        state, seat = State.from_position(game.position), game.seat
        hand, owed = state.hand(seat), game.position.seats[seat].discards_owed
        for _ in range(owed):
            state = state.with_mover(seat)
            state.apply(self._best(state, seat, parts=owed))
        return tuple(had - left for had, left in zip(hand, state.hand(seat), strict=True))

    def _answer(self, game: "_Game", trade: Trade) -> Action:
        """After a counter-offer it rejects the offer, so that nobody waits for it."""
        state = game.with_offer(trade)
        if state and state.phase is Phase.ANSWER and not state.holdings(game.seat).offer:
            move = self._best(state.with_mover(game.seat), game.seat)
            if move.kind is Kind.ACCEPT:
                return {"type": "acceptTrade", "tradeId": trade.trade_id}
            standing = [each.terms for each in game.view.trades if each.proposer == game.colour]
            if move.kind is Kind.OFFER and (move.give, move.take) not in standing:
                return _action(game, move) | {"counterTo": trade.trade_id}
        return {"type": "rejectTrade", "tradeId": trade.trade_id}

    def _close(self, game: "_Game", trade: Trade) -> Action:
        """Take the best yes or counter-offer that has come. A silent seat has said no."""
        if state := game.with_offer(trade):
            while state.phase is Phase.ANSWER:
                state.apply(Move(Kind.DECLINE, seat=state.to_move))
            move = self._best(state, game.seat)
            if move.kind is Kind.PLAYER_TRADE:
                partner = game.view.turn_order[move.value or 0]
                counters = (
                    each
                    for each in game.view.trades
                    if (each.proposer, each.terms) == (partner, (move.take, move.give))
                )
                chosen = next(counters, trade).trade_id
                return {"type": "confirmTrade", "tradeId": chosen, "partner": partner}
        kind = "cancelTrade" if trade.proposer == game.colour else "rejectTrade"
        return {"type": kind, "tradeId": trade.trade_id}


class _Game:
    """The game in progress, as of its last view."""

    def __init__(self, view: View, colour: object) -> None:
        if not view.board.tiles:
            raise ValueError("this state has no tiles, and the bot has not seen its game's setup")
        self.seat, self.island = view.seat(colour), Island(view.board)
        self.colour, self.view = view.turn_order[self.seat], view
        self.watched: View | None = None
        self._memory = Memory(self.seat)

    def goes_on(self, view: View, colour: object) -> bool:
        board, last = view.board, self.view
        return (
            (not board.tiles or (board.tiles, board.ports) == self.island.source)
            and (view.turn_order, view.config) == (last.turn_order, last.config)
            and view.seat(colour) == self.seat
            and view.turn_number >= last.turn_number
            and set(board.roads) >= set(last.board.roads)
        )

    def see(self, view: View) -> None:
        position = position_of(view, self.island, self.seat, self.watched)
        total = view.dice.die1 + view.dice.die2 if view.dice else None
        self.view, self.position = view, self._memory.recall(position, total)

    def with_offer(self, trade: Trade) -> State | None:
        """The position with that offer open, and its answers. None if there can be no such trade.

        Between two seats there is none, since what helps one hurts the other.
        """
        view, state = self.view, State.from_position(self.position)
        is_counter = trade.counter_to is not None  # which has outlived the offer that it answered
        counters = [each for each in view.trades if each.counter_to == trade.trade_id]
        try:
            terms = trade.terms[::-1] if is_counter else trade.terms
            state.apply(Move(Kind.OFFER, None, terms[0], terms[1], state.turn))
            for each in [trade] if is_counter else counters:
                state.apply(Move(Kind.OFFER, None, *each.terms, view.seat(each.proposer)))
            for colour in trade.accepting:
                state.apply(Move(Kind.ACCEPT, seat=view.seat(colour)))
        except ValueError:
            return None
        return state


def _is_allowed(state: State, move: Move) -> bool:
    """They refuse Road Building unless a road can be placed."""
    if move.kind is not Kind.ROAD_BUILDING:
        return True
    return state.after(move).phase is Phase.FREE_ROAD


def _about_to_rob(won: Position) -> Position:
    return replace(won, phase=Phase.ROBBER, rules=replace(won.rules, points=22))


def _action(game: _Game, move: Move) -> Action:
    kind, place, island = move.kind, move.value or 0, game.island
    if kind in PLAIN:
        return {"type": PLAIN[kind]}
    if kind in PIECES:
        name = game.view.pending.type or PIECES[kind]
        if kind is Kind.ROAD:
            return {"type": name, "vertices": island.vertices(place)}
        return {"type": name, "vertex": island.vertex(place)}
    if kind is Kind.ROBBER:
        return {"type": "moveRobber", "location": island.location(place)}
    if kind is Kind.MONOPOLY:
        return {"type": "playMonopoly", "resource": RESOURCES[place]}
    if kind is Kind.YEAR_OF_PLENTY:
        taken = [name for name, count in tally(move.take).items() for _ in range(count)]
        return {"type": "playYearOfPlenty", "resources": taken}
    name = "tradeWithBank" if kind is Kind.TRADE else "proposeTrade"
    return {"type": name, "offering": tally(move.give), "requesting": tally(move.take)}
