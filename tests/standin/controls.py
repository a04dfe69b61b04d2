"""What the stand-in's page offers the person: a button for each step that the site would take."""

from catan.analysis.records.words import listed, move_words
from catan.engine import Kind, Phase
from tests.standin import view
from tests.standin.game import CHOICES, OPENERS, PLACERS, PLAIN
from tests.standin.log import CARDS
from tests.standin.trades import ANY, SIDES, UNDECIDED, YES

RESOURCES = ("lumber", "brick", "wool", "grain", "ore")
CARD_NAMES = dict(enumerate(RESOURCES, 1)) | {ANY: "any card"}
PLACING = {kind: action for action, (_, kind) in PLACERS.items()} | {Kind.ROBBER: 3}
SINGLE = {kind: [action, True] for action, kind in PLAIN.items()}
SINGLE |= {kind: [action, True] for action, (_, kind) in OPENERS.items()}
SINGLE |= {kind: [48, card] for kind, card in CARDS.items()}


def controls(host):
    """`buttons` are [label, what to send]. `pick` asks for `count` of `cards` instead."""
    game, seat = host.game, host.seat
    if game is None:
        return {"status": ["Waiting for a game."], "buttons": []}
    state = game.state
    hand = ", ".join(f"{n} {name}" for n, name in zip(state.hand(seat), RESOURCES, strict=True))
    shown = listed([f"Secret{other} shows {state.visible_points(other)}" for other in host.others])
    status = [
        f"You have {state.points(seat)} points. {shown}. The game is to {state.rules.points}.",
        f"Your hand: {hand}.",
    ]
    if game.winner is not None:
        return {
            "status": [*status, "You won." if game.winner == seat else "You lost."],
            "buttons": [],
        }
    if not game.awaits(seat):
        return {"status": [*status, "A bot is moving."], **trading(game, seat)}
    if state.position().rolled:
        status.append(f"The roll was {sum(game.dice)}.")
    offer = {"status": status, **trading(game, seat)}
    offer["buttons"] += buttons(game, seat)
    forms = [load["selectCardFormat"] for kind, load in game.prompts(seat) if kind in (13, 18)]
    if forms:
        cards, discard = forms[0]["validCardsToSelect"], state.phase is Phase.DISCARD
        names = [[RESOURCES[card - 1], card] for card in cards]
        offer["pick"] = {
            "count": forms[0]["amountOfCardsToSelect"],
            "cards": names,
            "once": discard,
        }
    return offer


def buttons(game, seat):
    state, moves = game.state, game.state.legal_moves()
    if state.phase is Phase.DISCARD:
        return []
    if state.phase is Phase.VICTIM:
        return [[f"rob Secret{move.value}", [[5, game.colours[move.value]]]] for move in moves]
    cancel = [["cancel", [[47, True]]]] if game.opened else []
    if game.opened in dict(CHOICES.values()):
        return cancel
    if game.opened or state.phase not in (Phase.ROLL, Phase.MAIN):
        kind = dict(OPENERS.values()).get(game.opened) if game.opened else moves[0].kind
        places = [move for move in moves if move.kind is kind]
        return [[move_words(state.board, m), [[PLACING[kind], m.value]]] for m in places] + cancel
    kinds = dict.fromkeys(move.kind for move in moves if move.kind in SINGLE)
    trades = [move for move in moves if move.kind is Kind.TRADE]
    return [
        *([kind.value.replace("_", " "), [SINGLE[kind]]] for kind in kinds),
        *([move_words(state.board, m), [[47, True], [49, trade(game, seat, m)]]] for m in trades),
        ["resign", [[56, True]]],
    ]


def trading(game, seat):
    """The buttons for the open offers. `drafts` are [label, the id to counter], for one's own."""
    colour, on_turn, found, drafts = game.colours[seat], game.state.turn == seat, [], []
    for key, offer in game.trades.open.items():
        give, take = (", ".join(CARD_NAMES[card] for card in offer[side]) for side in SIDES)
        words = f"Secret{game.colours.index(offer['creator'])}'s offer of {give} for {take}"
        answers = offer["playerResponses"]
        if on_turn:
            for other in (int(other) for other, answer in answers.items() if answer == YES):
                deal = {"tradeId": key, "playerToExecuteTradeWith": other}
                found.append(
                    [f"deal with Secret{game.colours.index(other)} on {words}", [[51, deal]]]
                )
        elif answers[str(colour)] not in (UNDECIDED, YES):
            continue
        elif answers[str(colour)] == UNDECIDED:
            drafts.append([f"counter {words}", key])
            accept = [f"accept {words}", [[50, {"id": key, "response": 0}]]]
            found += [accept] * game.trades.can_pay(colour, offer)
        found.append(
            [f"{'close' if on_turn else 'decline'} {words}", [[50, {"id": key, "response": 1}]]]
        )
    may_offer = on_turn and game.state.phase is Phase.MAIN and len(game.seats) > 2
    return {"buttons": found, "drafts": drafts + [["offer", None]] * may_offer, "colour": colour}


def trade(game, seat, move):
    cards = {"offeredResources": view.ids(move.give), "wantedResources": view.ids(move.take)}
    return {"creator": game.colours[seat], "isBankTrade": True, **cards}
