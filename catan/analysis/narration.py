"""What happened, in words. The terminal's log and the board's recap both tell it from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from catan.analysis.records.record import Event
from catan.analysis.records.words import card_words, move_words, seat_words
from catan.engine import Kind, Move, Position, Resource, State
from catan.engine.events import Effects, effects_of
from catan.engine.moves import spell_discard
from catan.engine.terms import NOTHING, Counts, name_of, spell

Step = tuple[State, Event, State]  # an event, between the states before and after it
Words = tuple[str | int, ...]  # a number stands for that seat's name
Result = tuple[int | None, str]  # the seat that it befell, if any, and words that follow its name

BUILDING = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY)
# What follows them says it all: the dice, the draw, the steal, or how the offer ended.
_UNTOLD = (
    Kind.ROLL, Kind.END_TURN, Kind.BUY_CARD, Kind.VICTIM, Kind.OFFER, Kind.ACCEPT, Kind.DECLINE,
)  # fmt: skip
_SUMMED = (Kind.DISCARD, Kind.TRADE)


@dataclass(frozen=True)
class Passage:
    """One thing that a seat did.

    Args:
        seat: The subject of `words`.
        kind: The kind of the move, or None for a jump to a position. That has no subject.
        words: If brief, they can follow the seat's name in a sentence. If not, they suit a log.
        results: Who got or lost what by it.
        state: The one before it.
    """

    seat: int
    kind: Kind | None
    words: Words
    results: tuple[Result, ...]
    state: State

    def text(self, names: Sequence[str] = ()) -> str:
        return "".join(w if isinstance(w, str) else seat_words(w, names) for w in self.words)


def narrate(steps: Iterable[Step], viewer: int | None, brief: bool = False) -> Iterator[Passage]:
    """`steps` as `viewer` saw them. If `brief`, pieces and cards are counted, with no places."""
    summed = (*_SUMMED, *BUILDING, Kind.DRAW) if brief else _SUMMED

    def sort_of(step: Step) -> object:
        move = step[1]
        return (
            (move.kind, move.seat) if isinstance(move, Move) and move.kind in summed else object()
        )

    told = (step for step in steps if not (isinstance(step[1], Move) and step[1].kind in _UNTOLD))
    for _, group in groupby(told, sort_of):
        run = list(group)
        state, _, after = run[0]
        done = [effects_of(a, move, b, viewer) for a, move, b in run if isinstance(move, Move)]
        if not done:
            yield Passage(state.turn, None, (jump_words(state, after.position()),), (), state)
        elif words := _words(state, done, brief):
            results = tuple(result for each in done for result in results_of(each))
            yield Passage(done[0].actor, done[0].move.kind, words, results, state)


def results_of(effects: Effects) -> list[Result]:
    """What everyone saw come of a move, in order of play from the seat that made it."""
    told: list[Result] = []
    seats = len(effects.payouts)
    for seat in [(effects.actor + later) % seats for later in range(seats)]:
        if any(paid := effects.payouts[seat]):
            verb = "got" if max(paid) > 0 else "lost"
            told.append((seat, f"{verb} {spell(tuple(map(abs, paid)))}"))
        if any(blocked := effects.blocked[seat]):
            told.append((seat, f"lost {spell(blocked)} to the robber"))
    if not told and (effects.move.kind is Kind.MONOPOLY or _should_pay(effects.move)):
        told.append((None, "nobody got anything"))
    told += [(s, f"countered in vain with {terms_words(*terms)}") for s, terms in effects.rejected]
    awards = {"longest road": effects.longest_road, "largest army": effects.largest_army}
    return told + [(s, f"took the {award}") for award, s in awards.items() if s is not None]


def jump_words(state: State, new: Position) -> str:
    """For a jump from `state` to the position `new`."""

    def course(position: Position) -> object:
        pieces = [(held.roads, held.settlements, held.cities) for held in position.seats]
        return position.turns_done, position.phase, pieces

    is_recount = course(state.position()) == course(new)
    return "the cards were set anew" if is_recount else "some moves were not seen"


def answer_words(state: State, seat: int) -> str | None:
    """What `seat` has said to the open offer, if anything."""
    own, offer = state.holdings(seat), state.holdings(state.turn).offer
    if own.offer is None:
        return "declines" if own.declined else None
    return "accepts" if own.offer[::-1] == offer else f"would give {terms_words(*own.offer)}"


def terms_words(give: Counts, take: Counts) -> str:
    return f"{spell(give)} for {spell(take)}"


def _should_pay(move: Move) -> bool:
    return move.kind is Kind.DICE and move.value != 7


def _words(state: State, run: Sequence[Effects], brief: bool) -> Words:
    """Empty if the viewer saw nothing of it."""
    first, move, count = run[0], run[0].move, len(run)
    give = tuple(map(sum, zip(*(each.move.give for each in run), strict=True)))
    take = tuple(map(sum, zip(*(each.move.take for each in run), strict=True)))
    named = move_words(state.board, move)
    match move.kind:
        case Kind.ROAD | Kind.SETTLEMENT | Kind.CITY if count > 1:
            return (f"built {count} {'cities' if move.kind is Kind.CITY else f'{move.kind}s'}",)
        case Kind.ROAD | Kind.SETTLEMENT | Kind.CITY:
            return (f"built a {move.kind}" if brief else named,)
        case Kind.DRAW if move.value is not None:
            cards = " and ".join(f"a {card_words(each.move.value or 0)} card" for each in run)
            return (f"bought {cards}",)
        case Kind.DRAW:
            return (
                f"bought {count} development cards" if count > 1 else "bought a development card",
            )
        case Kind.STEAL:
            card = "a card" if move.value is None else name_of(Resource(move.value))
            return f"stole {card} from ", first.other or 0
        case Kind.ROBBER:
            return (f"moved the {named}",)
        case Kind.DISCARD:
            return (f"discarded {spell_discard(give, sum(each.move.value or 0 for each in run))}",)
        case Kind.TRADE:
            return (f"traded {terms_words(give, take)}",)
        case Kind.PLAYER_TRADE:
            return "gave ", first.other or 0, f" {terms_words(give, take)}"
        case Kind.WITHDRAW:
            terms = terms_words(*first.offer or (NOTHING, NOTHING))
            return (f"offered {terms}, with no trade" if brief else f"no deal: {terms}",)
        case Kind.REVEAL:
            return (named,) if any(move.take) else ()
        case Kind.DICE:
            return (named,)
    return (f"played {named.removeprefix('play ')}",)
