"""One seat's view as a Position, with the cards counted from the bank and the deck."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from catan.engine import Card, Holdings, Phase, Position
from catan.engine.geometry import CORNER_EDGES, CORNER_NEIGHBOURS, NUM_CORNERS
from catan.engine.terms import CARDS_PER_RESOURCE, DECK, NOTHING, Counts
from catan.openhex.island import Island
from catan.openhex.schema import CARDS, View, counts

PHASES = {
    "placeInitialSettlement": Phase.SETUP_SETTLEMENT,
    "placeInitialRoad": Phase.SETUP_ROAD,
    "rollDice": Phase.ROLL,
    "": Phase.MAIN,
    "discardResources": Phase.DISCARD,
    "moveRobber": Phase.ROBBER,
    "stealFromPlayer": Phase.VICTIM,
    "placeFreeRoad": Phase.FREE_ROAD,
}


def position_of(view: View, island: Island, seat: int, earlier: View | None = None) -> Position:
    """What `seat` knows, with no offer open and no memory of the dice or of the cards' ages.

    Their client drops the sizes of the other hands, so these may come from an `earlier` view.
    """
    if view.pending.type not in PHASES:
        raise ValueError(f"nexus does not know the pending action {view.pending.type!r:.40}")
    phase, turn = PHASES[view.pending.type], view.seat(view.current_player)
    seats = [_public(view, island, each) for each in range(len(view.turn_order))]
    own = view.player(seat)
    seats[seat] = replace(
        seats[seat],
        hand=counts(own.hand),
        cards=counts(own.dev_cards, CARDS),
        new_cards=counts(own.dev_cards_bought_this_turn, CARDS) if seat == turn else NOTHING,
    )
    unseen = _count_cards(view, seats, seat, earlier or view)
    turns_done = 2 * len(seats) + max(view.turn_number - 1, 0)
    if phase <= Phase.SETUP_ROAD:
        order = [*range(len(seats)), *reversed(range(len(seats)))]
        turns_done = turn if not seats[turn].roads else len(order) - 1 - turn
        for gone in map(view.seat, view.left_players):
            _stand_in(seats, gone, order[:turns_done].count(gone))
    road, army = view.longest_road_player, view.largest_army_player
    return Position(
        board=island.board,
        rules=view.config.rules(len(seats)),
        seats=tuple(seats),
        phase=phase,
        turn=turn,
        turns_done=turns_done,
        rolled=view.dice is not None,
        card_played=view.played_dev_card_this_turn,
        free_roads=min(view.pending.remaining or 1, 2) if phase is Phase.FREE_ROAD else 0,
        robber=island.hex(view.board.robber) if view.board.robber else None,
        longest_road=None if road is None else view.seat(road),
        largest_army=None if army is None else view.seat(army),
        unseen_resources=unseen,
    )


def _public(view: View, island: Island, seat: int) -> Holdings:
    board, colour, player = view.board, view.turn_order[seat], view.player(seat)
    played = list(counts(player.played_dev_cards, CARDS))
    played[Card.KNIGHT] = max(played[Card.KNIGHT], player.knights_played)
    return Holdings(
        settlements=tuple(island.corner(b.vertex) for b in board.settlements if b.player == colour),
        cities=tuple(island.corner(b.vertex) for b in board.cities if b.player == colour),
        roads=tuple(island.edge(road.vertices) for road in board.roads if road.player == colour),
        played=tuple(played),
        discards_owed=(view.pending.players or {}).get(colour, 0),
    )


def _count_cards(view: View, seats: list[Holdings], seat: int, earlier: View) -> Counts:
    """Give the rivals all that is not in the bank, the deck or our hand. Returns what is unseen."""
    own, rivals = seats[seat], [each for each in range(len(seats)) if each != seat]
    pool = [CARDS_PER_RESOURCE - a - b for a, b in zip(counts(view.bank), own.hand, strict=True)]
    if min(pool) < 0:
        raise ValueError(f"the bank and the hand hold more than {CARDS_PER_RESOURCE} of a resource")
    cards = sum(DECK) - sum(view.dev_card_deck.values()) - sum(own.cards)
    cards -= sum(sum(held.played) for held in seats)
    hands, decks = (
        now if any(now.values()) else then
        for now, then in zip(_sizes(view, rivals), _sizes(earlier, rivals), strict=True)
    )
    for each, share in _shared(max(cards, 0), dict.fromkeys(rivals, 0), decks).items():
        seats[each] = replace(seats[each], unknown_cards=share)
    if len(rivals) == 1:
        seats[rivals[0]] = replace(seats[rivals[0]], hand=tuple(pool))
        return NOTHING
    shown, least = {}, {}
    for each in rivals:
        colour = view.turn_order[each]
        if colour not in view.left_players:
            shown[each] = tuple(map(min, _shown(view, colour), pool))
            pool = [left - own for left, own in zip(pool, shown[each], strict=True)]
            is_target = colour in (view.pending.targets or ())
            least[each] = max(sum(shown[each]), 2 * seats[each].discards_owed, is_target)
    for each, size in _shared(sum(pool) + sum(map(sum, shown.values())), least, hands).items():
        unknown = size - sum(shown[each])
        seats[each] = replace(seats[each], hand=shown[each], unknown_resources=unknown)
    return tuple(pool)


def _sizes(view: View, rivals: Sequence[int]) -> tuple[dict[int, int], dict[int, int]]:
    """How many resources and development cards the view says that each rival holds.

    Their client makes all of these 0. Their local runner shows whole hands, which are only counted.
    """
    players = {each: view.player(each) for each in rivals}
    return (
        {each: p.hand_size or sum(p.hand.values()) for each, p in players.items()},
        {each: p.dev_card_count or sum(p.dev_cards.values()) for each, p in players.items()},
    )


def _shown(view: View, colour: str) -> Counts:
    """The cards that its standing offers and its yeses prove a seat to hold."""
    sides = [trade.offering for trade in view.trades if trade.proposer == colour]
    sides += [trade.requesting for trade in view.trades if colour in trade.accepting]
    return tuple(map(max, NOTHING, NOTHING, *map(counts, sides)))


def _shared(total: int, least: Mapping[int, int], stated: Mapping[int, int]) -> dict[int, int]:
    """`total` cards, shared out as nearly as they can be to what is stated, or else evenly."""
    shares = dict(least)
    for _ in range(total - sum(least.values())):
        shares[min(shares, key=lambda each: shares[each] - stated[each])] += 1
    return shares


def _stand_in(seats: list[Holdings], gone: int, placed: int) -> None:
    """Our setup has no seat that left, so it is given the pieces that it would have placed."""
    while len(seats[gone].roads) < placed:
        held = seats[gone]
        built = {corner for each in seats for corner in each.settlements}
        paved = {edge for each in seats for edge in each.roads}
        if len(held.settlements) == len(held.roads):
            free = (
                corner
                for corner in range(NUM_CORNERS)
                if built.isdisjoint((corner, *CORNER_NEIGHBOURS[corner]))
                and paved.isdisjoint(CORNER_EDGES[corner])
            )
            corner = min(free, key=lambda corner: len(CORNER_EDGES[corner]))  # on the coast
            held = replace(held, settlements=(*held.settlements, corner))
        edge = min(set(CORNER_EDGES[held.settlements[-1]]) - paved)
        seats[gone] = replace(held, roads=(*held.roads, edge))
