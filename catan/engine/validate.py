"""Checks that the rules can go on from a position, before native code reads it."""

from itertools import chain

from catan.engine.belief import Beliefs
from catan.engine.board import Board
from catan.engine.geometry import CORNER_NEIGHBOURS, NUM_CORNERS, NUM_EDGES, NUM_HEXES
from catan.engine.position import FULL_DICE_DECK, DiceState, Holdings, Position
from catan.engine.terms import (
    CARDS_PER_RESOURCE,
    DECK,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    Card,
    Counts,
    Phase,
    Resource,
    Rules,
    check_counts,
    check_int,
    name_of,
)

_NUMBERS = {2: "two", 3: "three", 4: "four", 6: "six", 8: "eight"}


def check_position(position: Position) -> None:
    """Raise ValueError, naming the cause, unless the position is coherent."""
    _require(isinstance(position, Position), "expected a Position")
    _require(isinstance(position.board, Board), "a position's board must be a Board")
    _require(isinstance(position.rules, Rules), "a position's rules must be Rules")
    seats = position.rules.seats
    _require(
        _is_tuple(position.seats, seats, seats),
        f"by its rules, the position has {_NUMBERS[seats]} seats",
    )
    for seat, holdings in enumerate(position.seats):
        _check_holdings(f"seat {seat}'s", holdings)
    check_int("the phase", position.phase, min(Phase), max(Phase) if seats > 2 else Phase.OVER)
    check_int("the seat whose turn it is", position.turn, 0, seats - 1)
    check_int("the number of turns done", position.turns_done, 0, 10**9)
    check_int("the number of free roads", position.free_roads, 0, 2)
    for name in ("robber", "longest_road", "largest_army", "victim"):
        high = (NUM_HEXES if name == "robber" else seats) - 1
        if getattr(position, name) is not None:
            check_int(name, getattr(position, name), 0, high)
    for name in ("rolled", "card_played"):
        _require(isinstance(getattr(position, name), bool), f"{name} must be true or false")
    _require(isinstance(position.beliefs, Beliefs | None), "beliefs must be a position's, or None")
    _check_supply(position)
    _check_phase(position)
    _check_talk(position)
    _check_setup(position)
    _check_dice(position.dice, seats)


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _is_tuple(items: object, shortest: int, longest: int) -> bool:
    return isinstance(items, tuple) and shortest <= len(items) <= longest


def _check_holdings(whose: str, held: Holdings) -> None:
    _require(isinstance(held, Holdings), f"{whose} holdings must be Holdings")
    for name, most, places in (
        ("settlements", MAX_SETTLEMENTS, NUM_CORNERS),
        ("cities", MAX_CITIES, NUM_CORNERS),
        ("roads", MAX_ROADS, NUM_EDGES),
    ):
        pieces = getattr(held, name)
        _require(_is_tuple(pieces, 0, most), f"{whose} {name} must be a tuple of at most {most}")
        for place in pieces:
            check_int(f"the place of each of {whose} {name}", place, 0, places - 1)
    for name in ("hand", "cards", "new_cards", "played"):
        check_counts(f"{whose} {name}", getattr(held, name), CARDS_PER_RESOURCE)
    check_int(f"{whose} unknown cards", held.unknown_cards, 0, sum(DECK))
    check_int(f"{whose} new unknown cards", held.new_unknown_cards, 0, held.unknown_cards)
    check_int(f"{whose} unknown resources", held.unknown_resources, 0, 5 * CARDS_PER_RESOURCE)
    check_int(f"{whose} discards owed", held.discards_owed, 0, _hand_size(held))
    ages = () if held.card_ages is None else held.card_ages
    _require(isinstance(ages, tuple), f"{whose} card ages must be a tuple, or None")
    for age in ages:
        check_int(f"the age of one of {whose} cards", age, 0, 10**6)
    _require(
        all(held.new_cards[card] <= held.cards[card] for card in Card),
        f"{whose} new cards must be among its cards",
    )
    _require(not held.played[Card.POINT], "point cards are never played")


def _hand_size(held: Holdings) -> int:
    return sum(held.hand) + held.unknown_resources


def _deck_size(*seats: Holdings) -> int:
    return sum(DECK) - sum(sum(s.cards) + sum(s.played) + s.unknown_cards for s in seats)


def _check_supply(position: Position) -> None:
    seats = position.seats
    unseen = check_counts("the unseen resources", position.unseen_resources, CARDS_PER_RESOURCE)
    _require(
        sum(unseen) >= sum(held.unknown_resources for held in seats),
        "the unseen resources must be at least as many as the seats' unknown ones",
    )
    _require(len(seats) > 2 or not any(unseen), "with two seats, no resource is unknown")
    built = [*chain.from_iterable(held.settlements + held.cities for held in seats)]
    for corner in built:
        _require(built.count(corner) == 1, f"corner {corner} holds two buildings")
        _require(
            set(built).isdisjoint(CORNER_NEIGHBOURS[corner]),
            f"the building on corner {corner} is next to another",
        )
    roads = [*chain.from_iterable(held.roads for held in seats)]
    for edge in roads:
        _require(roads.count(edge) == 1, f"edge {edge} holds two roads")
    for resource in Resource:
        _require(
            unseen[resource] + sum(held.hand[resource] for held in seats) <= CARDS_PER_RESOURCE,
            f"the hands hold more than {CARDS_PER_RESOURCE} {name_of(resource)}",
        )
    for card in Card:
        _require(
            sum(s.cards[card] + s.played[card] for s in seats) <= DECK[card],
            f"the deck has only {DECK[card]} {name_of(card)} cards",
        )
    _require(_deck_size(*seats) >= 0, f"the deck has only {sum(DECK)} cards")


def _check_phase(position: Position) -> None:
    phase = position.phase
    waiting = {seat: held for seat, held in enumerate(position.seats) if seat != position.turn}
    _require(
        any(seat.discards_owed for seat in position.seats) == (phase == Phase.DISCARD),
        "discards are owed in the discard phase, and only then",
    )
    _require(
        bool(position.free_roads) == (phase == Phase.FREE_ROAD),
        "free roads are left in the free road phase, and only then",
    )
    _require(phase != Phase.DRAW or _deck_size(*position.seats), "there is no card left to draw")
    _require(
        (position.victim in waiting) == (phase == Phase.STEAL and len(waiting) > 1)
        and position.victim != position.turn,
        "another seat is the victim in the steal phase of more than two seats, and only then",
    )
    if phase == Phase.STEAL:
        victim = 1 - position.turn if position.victim is None else position.victim
        _require(_hand_size(waiting[victim]), "there is no card to steal")
    _require(
        not any(any(held.new_cards) or held.new_unknown_cards for held in waiting.values()),
        "only the seat whose turn it is can have new cards",
    )


def _check_talk(position: Position) -> None:
    for seat, held in enumerate(position.seats):
        _require(isinstance(held.declined, bool), "declined must be true or false")
        _require(
            not held.declined or (held.offer is None and seat != position.turn),
            f"seat {seat} cannot have declined, since the offer is its own or it has made one",
        )
        if held.offer is not None:
            _require(_is_tuple(held.offer, 2, 2), "an offer is what is given and what is taken")
            give, take = (check_counts("an offer", side, CARDS_PER_RESOURCE) for side in held.offer)
            _require(not (fault := fault_in_terms(give, take)), fault)
            _require(all(map(int.__le__, give, held.hand)), f"seat {seat} offers cards it lacks")
    spoken = [held.declined or held.offer is not None for held in position.seats]
    phase = Phase.PARTNER if all(spoken) else Phase.ANSWER
    _require(
        (spoken[position.turn] and position.phase == phase)
        or (not any(spoken) and position.phase < Phase.ANSWER),
        "an offer of the seat on turn is open in the answer phase, and once all have answered "
        "in the partner phase, and only then",
    )


def fault_in_terms(give: Counts, take: Counts) -> str:
    """Why no two seats may trade these cards, or "" if they may."""
    if not any(give) or not any(take):
        return "a trade needs cards on both sides"
    if any(given and taken for given, taken in zip(give, take, strict=True)):
        return "the same resource cannot be on both sides of a trade"
    return ""


def _check_setup(position: Position) -> None:
    done, there = position.turns_done, range(position.rules.seats)
    order = (*there, *reversed(there))
    turns = _NUMBERS[len(order)]
    if position.phase > Phase.SETUP_ROAD:
        _require(done >= len(order), f"after the setup at least {turns} turns are done")
        return
    _require(done < len(order), f"the setup ends after {turns} turns")
    _require(position.turn == order[done], f"seat {order[done]} places next")
    for seat, held in enumerate(position.seats):
        roads = order[:done].count(seat)
        settlements = roads + (position.phase == Phase.SETUP_ROAD and seat == position.turn)
        _require(
            (len(held.settlements), len(held.roads), held.cities) == (settlements, roads, ()),
            f"at this point of the setup seat {seat} has {settlements} settlements "
            f"and {roads} roads",
        )
        _require(
            not any(held.cards + held.played) and not held.unknown_cards,
            "nobody has development cards during the setup",
        )
    _require(
        position.longest_road is None and position.largest_army is None,
        "nobody holds an award during the setup",
    )


def _check_dice(dice: DiceState, seats: int) -> None:
    _require(isinstance(dice, DiceState), "a position's dice must be a DiceState")
    _require(_is_tuple(dice.deck, 11, 11), "the dice deck has a count for each total, 2 to 12")
    for total, (pairs, most) in enumerate(zip(dice.deck, FULL_DICE_DECK, strict=True), 2):
        check_int(f"the pairs left for a total of {total}", pairs, 0, most)
    _require(sum(dice.deck) >= 13, "the dice deck is refilled before it falls below 13 pairs")
    _require(_is_tuple(dice.recent, 0, 5), "the dice remember at most five rolls")
    for total in dice.recent:
        check_int("a recent roll", total, 2, 12)
    _require(
        dice.sevens == (0, 0) or _is_tuple(dice.sevens, seats, seats),
        f"7s are counted for {_NUMBERS[seats]} seats",
    )
    for sevens in dice.sevens:
        check_int("the number of 7s", sevens, 0, 30000)
    check_int("the run of 7s", dice.streak, -30000, 30000)
    check_int("the seat with the run of 7s", dice.streak_seat, 1, seats - 1)
