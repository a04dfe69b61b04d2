"""How the stand-in's players trade: at random, and in every way that the site allows."""

from catan.engine import Phase
from tests.standin.trades import ANY, NO, UNDECIDED, YES
from tests.standin.view import ids

OFFERS = 0.15  # the chance of an offer, at each move after the roll


def speak(game, seats, rng):
    """Let one of `seats` make an offer or answer one. False if none has anything to say."""
    trades, turn = game.trades, game.state.turn
    if len(game.colours) == 2 or game.winner is not None or game.state.phase is not Phase.MAIN:
        return False
    if (
        turn in seats
        and len(trades.open) < 3
        and rng.random() < OFFERS / (1 + 2 * bool(trades.open))
    ):
        return _offer(game, turn, rng) or speak(game, seats, rng)
    owed = [
        (seat, offer)
        for offer in trades.open.values()
        for seat in seats
        if offer["playerResponses"].get(str(game.colours[seat])) == UNDECIDED
        if offer["creator"] != game.colours[seat]
    ]
    if owed:
        _answer(game, *rng.choice(owed), rng)
    return bool(owed)


def is_waiting(game):
    """Whether an answer is still to come."""
    return any(
        answer == UNDECIDED and colour != str(offer["creator"])
        for offer in game.trades.open.values()
        for colour, answer in offer["playerResponses"].items()
    )


def settle(game, rng):
    """The seat on turn makes a deal, or withdraws an offer. False if it just plays on."""
    deals = [
        {"tradeId": key, "playerToExecuteTradeWith": int(colour)}
        for key, offer in game.trades.open.items()
        for colour, answer in offer["playerResponses"].items()
        if answer == YES
    ]
    if deals and rng.random() < 0.8 and game.act(game.state.turn, 51, rng.choice(deals)):
        return True
    return (
        bool(game.trades.open) and rng.random() < 0.6 and game.trades.close(min(game.trades.open))
    )


def _offer(game, seat, rng, countered=None):
    hand = ids(game.state.hand(seat))
    give = rng.sample(hand, min(len(hand), rng.choice((1, 1, 2, 3))))
    payload = {
        "creator": game.colours[seat],
        "isBankTrade": False,
        "counterOfferInResponseToTradeId": countered,
        "offeredResources": give,
        "wantedResources": [
            rng.choice([card for card in (1, 2, 3, 4, 5, ANY) if card not in give])
        ],
    }
    return game.act(seat, 49, payload)


def _answer(game, seat, offer, rng):
    key, colour, whim = offer["id"], game.colours[seat], rng.random()

    def respond(*responses):
        return all(game.act(seat, 50, {"id": key, "response": each}) for each in responses)

    if whim < 0.06:
        respond(2)
        _offer(game, seat, rng, key)
        respond(3)
    elif whim < 0.08 or (game.trades.embargoes[colour] and whim < 0.4):
        game.act(seat, 52, [*game.trades.embargoes[colour], game.trades.turn][0])
    elif whim < 0.11:
        respond(*[1 - game.trades.can_pay(colour, offer)] * 2)  # and so takes it back
    elif not (whim > 0.6 and respond(0)) and offer["playerResponses"][str(colour)] != NO:
        respond(1)
