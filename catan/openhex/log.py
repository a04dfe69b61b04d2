"""An OpenHex game log as a Record. Where their rules differ, it jumps to their position."""

from collections.abc import Iterator
from dataclasses import replace

from catan.analysis.records.found import Found
from catan.analysis.records.record import (
    SEAT_NAMES,
    Ending,
    Reason,
    Record,
    Resync,
    ending_at,
    state_after,
)
from catan.analysis.records.words import safe_text
from catan.engine import Card, IllegalMove, Kind, Move, Phase, Position, State
from catan.engine.terms import NOTHING, Counts, count_up
from catan.openhex.island import Island, index_of, is_open, named
from catan.openhex.schema import CARDS, Event, Log, counts

CORNERS = {
    "setupSettlementPlaced": Kind.SETTLEMENT,
    "settlementBuilt": Kind.SETTLEMENT,
    "cityBuilt": Kind.CITY,
}
ROADS = ("setupRoadPlaced", "roadBuilt", "freeRoadPlaced")
AWARDS = {"longestRoadAwarded": "longest_road", "largestArmyAwarded": "largest_army"}
ANSWERS = {
    "tradeAccepted": Kind.ACCEPT,
    "tradeRejected": Kind.DECLINE,
    "tradeAnswerWithdrawn": Kind.DECLINE,
}
FOLLOW_FROM_MOVES = ("setupResourcesGranted", "nothingToSteal")


def read_log(value: object) -> Found:
    try:
        log = Log.read(value)
        if not str(log.openhex).startswith("0."):
            raise ValueError(f"OpenHex {log.openhex!s:.20} is newer than this program knows")
        return _Reader(log).read()
    except ValueError as error:
        return Found(error)


class _Reader:
    def __init__(self, log: Log) -> None:
        self.log, self.island = log, Island(log.board)
        robber = self.island.hex(log.board.robber) if log.board.robber else None
        rules = log.config.rules(len(log.turn_order))
        self.state = State.from_position(
            Position(board=self.island.board, rules=rules, robber=robber)
        )
        self.start = self.state.position()
        self.events: list[Move | Resync] = []
        self.offer: int | None = None  # of all that stand, the one that is open by our rules
        self.gone: set[int] = set()
        self.awards: dict[str, int | None] = dict.fromkeys(AWARDS.values())
        self.before_roll = self.state

    def read(self) -> Found:
        notes, events = list[str](), self.log.events
        for number, event in enumerate(events, 1):
            if event.type == "playerLeft" and self.state.phase <= Phase.SETUP_ROAD:
                notes.append("a seat left during the setup: opened up to there")
                break
            try:
                self.take(event)
                if self.gone and not (number < len(events) and events[number].type in AWARDS):
                    self.play_without_the_gone()
            except ValueError as error:
                kind = IllegalMove if isinstance(error, IllegalMove) else ValueError
                raise kind(f"event {number} ({safe_text(event.type, 40)}): {error}") from None
        entrants = {each.color: each for each in self.log.players}
        seated = [entrants.get(colour) for colour in self.log.turn_order]
        # Not their colours, since a seat is drawn in one of ours.
        names = ((e and e.name) or name for e, name in zip(seated, SEAT_NAMES, strict=False))
        ending = ending_at(self.state)
        winners = [
            i for i, e in enumerate(seated) if e and e.bot_id == (self.log.winner_bot_id or 0)
        ]
        if self.state.winner is None and self.log.status == "aborted" and winners and not notes:
            ending = Ending(Reason.FORFEIT, winners[0])
        elif ending is None:
            ending = Ending(Reason.INTERRUPTION)
            notes = notes or ["the log stops before the end of the game"]
        info = {"source": "OpenHex log"}
        return Found(Record(self.start, tuple(names), tuple(self.events), ending, info), (*notes,))

    def play(self, event: Move | Resync) -> None:
        self.state = state_after(self.state, event)
        self.events.append(event)

    def take(self, event: Event) -> None:
        if event.type in AWARDS:
            self.awards[AWARDS[event.type]] = self.log.seat(event.player) if event.player else None
        elif event.type == "resourcesProduced":
            self.check_production(event)
        elif event.type.startswith("trade"):
            self.trade(event)
        elif event.type == "playerLeft":
            self.close_offer()
            self.gone.add(self.log.seat(event.player))
        elif event.type == "gameWon":
            self.win(self.log.seat(event.player))
        elif event.type not in FOLLOW_FROM_MOVES:
            seat = self.log.seat(event.player)
            if seat in self.gone and event.type == "turnEnded":
                return
            if seat != self.state.turn and event.type != "resourcesDiscarded":
                raise IllegalMove(f"it is not the turn of {safe_text(str(event.player), 20)}")
            self.close_offer()
            for move in self.moves(event, seat):
                self.play(move)
            self.leave_robber()

    def moves(self, event: Event, seat: int) -> Iterator[Move]:
        """Each is made before the next is asked for."""
        kind, island = event.type, self.island
        if kind in CORNERS:
            yield Move(CORNERS[kind], island.corner(event.vertex))
        elif kind in ROADS:
            yield Move(Kind.ROAD, island.edge(event.vertices))
        elif kind == "diceRolled":
            if not (event.die1 and event.die2):
                raise ValueError("a die is missing")
            self.before_roll = self.state
            yield from (Move(Kind.ROLL), Move(Kind.DICE, event.die1 + event.die2))
        elif kind == "devCardBought":
            card = None if event.card is None else index_of(event.card, CARDS)
            yield from (Move(Kind.BUY_CARD), Move(Kind.DRAW, card))
        elif kind == "knightPlayed":
            yield Move(Kind.KNIGHT)
            if event.location and self.state.winner is None:
                yield Move(Kind.ROBBER, island.hex(event.location))
        elif kind == "robberMoved":
            yield Move(Kind.ROBBER, island.hex(event.location))
        elif kind == "resourceStolen":
            if (victim := self.log.seat(event.target)) != self.state.victim:
                yield Move(Kind.VICTIM, victim)
            yield Move(Kind.STEAL, None if event.resource is None else named(event.resource))
        elif kind == "roadBuildingPlayed":
            yield Move(Kind.ROAD_BUILDING)
        elif kind == "yearOfPlentyPlayed":
            yield Move(Kind.YEAR_OF_PLENTY, take=_resources(event))
        elif kind == "monopolyPlayed":
            resource, haul = named(event.resource), NOTHING
            if any(len(self.state.hand_odds(i)) > 1 for i in range(self.state.rules.seats)):
                held = {
                    **event.collected,
                    self.log.turn_order[seat]: self.state.hand(seat)[resource],
                }
                haul = (*(held.get(colour, 0) for colour in self.log.turn_order), *NOTHING)[:5]
            yield Move(Kind.MONOPOLY, resource, take=haul)
        elif kind == "bankTradeExecuted":
            yield Move(Kind.TRADE, give=counts(event.offering), take=counts(event.requesting))
        elif kind == "resourcesDiscarded":
            yield Move(Kind.DISCARD, give=_resources(event), seat=seat)
        elif kind == "turnEnded":
            yield Move(Kind.END_TURN)
        else:
            raise ValueError("OpenHex 0.1 has no such event")

    def check_production(self, event: Event) -> None:
        for seat, colour in enumerate(self.log.turn_order if not self.gone else ()):
            before, after = self.before_roll.hand(seat), self.state.hand(seat)
            due = tuple(now - then for then, now in zip(before, after, strict=True))
            if due != counts(event.production.get(colour, {})):
                raise IllegalMove(f"the roll pays {safe_text(colour, 20)} other cards than these")

    def trade(self, event: Event) -> None:
        """We keep one offer open, the newest, and with two seats only the trades that are made."""
        seat, state = self.log.seat(event.player), self.state
        give, take = counts(event.offering), counts(event.requesting)
        is_open = self.offer is not None and self.offer in (event.trade_id, event.counter_to)
        if event.type == "tradeExecuted":
            partner = self.log.seat(event.partner)
            if partner == state.turn:
                seat, partner, give, take = partner, seat, take, give
            if seat != state.turn:
                raise IllegalMove("one side of a trade must be the seat on turn")
            if state.holdings(partner).offer != (take, give):
                self.close_offer()
            self.offer = None
            self.play(
                Move(Kind.PLAYER_TRADE, partner if state.rules.seats > 2 else None, give, take)
            )
        elif event.type == "tradeProposed":
            if event.counter_to is None and state.rules.seats > 2:
                self.close_offer()
                self.offer, is_open = event.trade_id, True
            if is_open:
                self.play(Move(Kind.OFFER, None, give, take, seat))
        elif event.type in ANSWERS:
            # A seat that counters an offer may reject it too, and its counter-offer still stands.
            stands = state.holdings(seat).offer
            is_counter = stands and stands[::-1] != state.holdings(state.turn).offer
            if is_open and not (is_counter and event.type == "tradeRejected"):
                self.play(Move(ANSWERS[event.type], seat=seat))
        elif event.type != "tradeCancelled":
            raise ValueError("OpenHex 0.1 has no such event")

    def close_offer(self) -> None:
        if self.offer is not None:
            self.offer = None
            self.play(Move(Kind.WITHDRAW))

    def leave_robber(self) -> None:
        """A friendly robber with nowhere to go stays where it is."""
        state = self.state
        if state.phase is Phase.ROBBER and not is_open(state, state.legal_moves()[0].value or 0):
            position = state.position()
            self.play(
                Resync(replace(position, phase=Phase.MAIN if position.rolled else Phase.ROLL))
            )

    def play_without_the_gone(self) -> None:
        """A seat that has left holds no card and no award, and its turns are skipped."""
        position = ours = self.state.position()
        if ours.phase in (Phase.ANSWER, Phase.PARTNER):
            return
        seats, turn, phase = list(ours.seats), ours.turn, ours.phase
        for seat in self.gone:
            seats[seat] = replace(seats[seat], hand=NOTHING, discards_owed=0, new_cards=NOTHING)
            seats[seat] = replace(seats[seat], new_unknown_cards=0)
        if turn in self.gone:
            turn = min(set(range(len(seats))) - self.gone, key=lambda i: (i - turn) % len(seats))
            seats, phase = [replace(held, discards_owed=0) for held in seats], Phase.ROLL
            position = replace(ours, turn=turn, rolled=False, card_played=False, free_roads=0)
        elif phase is Phase.DISCARD and not any(held.discards_owed for held in seats):
            phase = Phase.ROBBER
        elif phase is Phase.STEAL and ours.victim in self.gone:
            phase = Phase.MAIN if ours.rolled else Phase.ROLL
        victim = ours.victim if phase is Phase.STEAL else None
        road, army = self.awards.values()
        position = replace(position, seats=tuple(seats), phase=phase, victim=victim)
        position = replace(position, longest_road=road, largest_army=army)
        won = replace(position, phase=Phase.OVER, free_roads=0, victim=None)
        if position != ours:
            is_won = State.from_position(won).points(turn) >= ours.rules.points
            self.play(Resync(won if is_won else position))

    def win(self, seat: int) -> None:
        state = self.state
        lacking = state.rules.points - state.points(seat)
        if 0 < lacking <= state.holdings(seat).unknown_cards:
            self.play(Move(Kind.REVEAL, take=count_up(*[Card.POINT] * lacking), seat=seat))
        if self.state.winner != seat:
            raise IllegalMove(f"that seat has {state.points(seat)} points, and has not won")


def _resources(event: Event) -> Counts:
    if event.resources is None:
        raise ValueError("its resources are left out, so this is not the full log")
    if isinstance(event.resources, tuple):
        return count_up(*map(named, event.resources))
    return counts(event.resources)
