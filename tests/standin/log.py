"""The log entries that the site writes for a move."""

from catan.engine import Kind, Phase
from catan.engine.geometry import HEX_CORNERS
from tests.standin.view import ids, terrain

PIECES = {Kind.ROAD: 0, Kind.SETTLEMENT: 2, Kind.CITY: 3}
CARDS = {Kind.KNIGHT: 11, Kind.MONOPOLY: 13, Kind.ROAD_BUILDING: 14, Kind.YEAR_OF_PLENTY: 15}
SEPARATOR = {"text": {"type": 44}}


def entry(kind, colour, **fields):
    return {"text": {"type": kind, "playerColor": colour, **fields}, "from": colour}


def entries(game, before, move):
    """`game` is in the state after `move`."""
    after, seat = game.state, before.turn if move.seat is None else move.seat
    me, others = game.colours[seat], [other for other in game.seats if other != seat]
    if move.kind in CARDS and not game.announced:
        yield entry(20, me, cardEnum=CARDS[move.kind])
    match move.kind:
        case Kind.ROAD | Kind.SETTLEMENT | Kind.CITY if before.phase is Phase.MAIN:
            yield entry(5, me, pieceEnum=PIECES[move.kind], isVp=move.kind is not Kind.ROAD)
        case Kind.ROAD | Kind.SETTLEMENT:
            yield entry(4, me, pieceEnum=PIECES[move.kind])
            yield from payouts(game, before, 0)
        case Kind.DICE:
            yield entry(10, me, firstDice=game.dice[0], secondDice=game.dice[1])
            protected = min(map(after.visible_points, game.seats)) <= 2
            if move.value == 7 and after.rules.friendly_robber and protected:
                yield {"text": {"type": 60, "all": False}}
            if move.value == after.board.numbers[after.robber]:
                yield {"text": {"type": 49, "tileInfo": tile(after)}}
            yield from payouts(game, before, 1)
        case Kind.DRAW:
            yield entry(1, me)
        case Kind.ROBBER:
            yield entry(11, me, pieceEnum=5, tileInfo=tile(after))
            built = (held.settlements + held.cities for held in map(after.holdings, others))
            neighbours = sum(not set(HEX_CORNERS[move.value]).isdisjoint(at) for at in built)
            if not neighbours:
                yield {"text": {"type": 74}, "from": me}
            elif after.phase not in (Phase.VICTIM, Phase.STEAL):
                yield {"text": {"type": 139, "playerCount": neighbours}, "from": me}
        case Kind.STEAL:
            victim = others[0] if len(others) == 1 else before.position().victim
            yield from steal(game, me, game.colours[victim], [move.value + 1])
        case Kind.MONOPOLY:
            haul = sum(before.hand(other)[move.value] for other in others)
            yield entry(86, me, cardEnum=move.value + 1, amountStolen=haul)
        case Kind.YEAR_OF_PLENTY:
            yield entry(21, me, cardEnums=ids(move.take))
        case Kind.DISCARD:
            yield entry(55, me, cardEnums=ids(move.give), areResourceCards=True)
        case Kind.TRADE | Kind.PLAYER_TRADE:
            cards = {"givenCardEnums": ids(move.give), "receivedCardEnums": ids(move.take)}
            other = game.colours[others[0] if move.value is None else move.value]
            with_bank = move.kind is Kind.TRADE
            yield (
                entry(116, me, **cards)
                if with_bank
                else entry(115, me, acceptingPlayerColor=other, **cards)
            )
    yield from awards(game, before, me)
    if after.turns_done > before.turns_done:
        yield SEPARATOR


def steal(game, thief, victim, cards):
    private = {"from": thief, "toSpectators": False}
    yield entry(14, victim, cardEnums=cards) | private | {"specificRecipients": [thief]}
    yield entry(15, thief, cardEnums=cards) | private | {"specificRecipients": [victim]}
    text = {"type": 16, "playerColorThief": thief, "playerColorVictim": victim, "cardBacks": [0]}
    rest = [colour for colour in game.colours if colour not in (thief, victim)]
    yield {"text": text, "from": thief, "specificRecipients": rest}


def payouts(game, before, source):
    for seat, colour in enumerate(game.colours):
        gain = [
            new - old for new, old in zip(game.state.hand(seat), before.hand(seat), strict=True)
        ]
        if any(gain):
            yield entry(47, colour, cardsToBroadcast=ids(gain), distributionType=source)


def awards(game, before, mover):
    for award, name in enumerate(("longest_road", "largest_army")):
        old, new = getattr(before, name), getattr(game.state, name)
        if old is None and new is not None:
            yield entry(66, game.colours[new], achievementEnum=award)
        elif new is None and old is not None:
            yield entry(67, game.colours[old], achievementEnum=award)
        elif old != new:
            colours = {"playerColorOld": game.colours[old], "playerColorNew": game.colours[new]}
            yield {"text": {"type": 68, **colours, "achievementEnum": award}, "from": mover}


def tile(state):
    kind = terrain(state.board, state.robber)
    return {"tileType": kind, "diceNumber": state.board.numbers[state.robber], "resourceType": kind}
