"""The offers of one game, as the server keeps them. It also holds a seat to the page's limits."""

from catan.engine import Kind, Move, Phase
from tests.standin import log

SIDES = ("offeredResources", "wantedResources")
UNDECIDED, YES, NO, SHUT_OUT = range(4)
ANY = 9


class Trades:
    """Each action returns False if it is wrong, and then changes nothing."""

    def __init__(self, game):
        self.game = game
        self.open, self.of_this_turn = {}, {}
        self.embargoes = {colour: [] for colour in game.colours}
        self._ever_open, self._ever_willing = set(), set()

    @property
    def turn(self):
        return self.game.colours[self.game.state.turn]

    def shown(self):
        def copied(offer):
            return {k: dict(v) if isinstance(v, dict) else v for k, v in offer.items()}

        return {
            "activeOffers": {key: copied(offer) for key, offer in self.open.items()},
            "closedOffers": dict(self.of_this_turn),
            "embargoState": {
                str(colour): {"activeEmbargosAgainst": list(others)}
                for colour, others in self.embargoes.items()
            },
        }

    def offer(self, colour, payload):
        give, take = (payload[side] for side in SIDES)
        countered, on_turn = payload.get("counterOfferInResponseToTradeId"), colour == self.turn
        if self.game.state.phase is not Phase.MAIN or not (on_turn or countered in self.open):
            return False
        terms = self._terms(colour, payload)
        twin = next((o for o in self.open.values() if self._terms(o["creator"], o) == terms), None)
        if not self._page_sends(colour, give, take, terms) or (twin and on_turn):
            return False
        if twin:
            agreed = twin["playerResponses"][str(colour)] == YES
            return agreed or self.answer(colour, {"id": twin["id"], "response": 0})
        key = self.game.chance.offer_id()
        answers = {str(c): self._default(c) for c in self.game.colours if c != self.turn}
        if not on_turn:
            answers[str(colour)] = UNDECIDED if ANY in give + take else YES
            self._ever_willing.add((key, colour))
        self.open[key] = {
            "id": key,
            "creator": colour,
            **dict(zip(SIDES, (give, take), strict=True)),
            "playerResponses": answers,
            "playersCreatingCounterOffer": dict.fromkeys(map(str, self.game.colours), False),
            **({"counterOfferInResponseToTradeId": countered} if countered else {}),
        }
        self.of_this_turn[key] = dict(zip(SIDES, terms, strict=True))
        self._ever_open.add(key)
        cards = {"offeredCardEnums": give, "wantedCardEnums": take}
        parties = {"playerColorCreator": colour, "playerColorOffered": self.turn}
        counter = {"text": {"type": 117, **parties, **cards}, "from": colour}
        self.game.note(log.entry(118, colour, **cards) if on_turn else counter)
        return True

    def answer(self, colour, payload):
        """An answer given twice is taken back."""
        offer, response = self.open[payload["id"]], payload["response"]
        answers = offer["playerResponses"]
        if response in (2, 3):
            offer["playersCreatingCounterOffer"][str(colour)] = response == 2
        elif colour == self.turn:
            return response == 1 and self.close(payload["id"])
        elif answers[str(colour)] == SHUT_OUT or not (response or self.can_pay(colour, offer)):
            return False
        else:
            stored = {0: YES, 1: NO}[response]
            answers[str(colour)] = UNDECIDED if answers[str(colour)] == stored else stored
            self._ever_willing |= {(payload["id"], colour)} if stored == YES else set()
        self.game.note()
        return True

    def close(self, key):
        del self.open[key]
        self.game.note()
        return True

    def deal(self, colour, payload):
        offer, partner = self.open[payload["tradeId"]], payload["playerToExecuteTradeWith"]
        if colour != self.turn or offer["playerResponses"][str(partner)] != YES:
            return False
        give, take = map(counts, self._terms(offer["creator"], offer))
        seat = self.game.colours.index(partner) if len(self.game.colours) > 2 else None
        return self.game.play(Move(Kind.PLAYER_TRADE, seat, give, take))

    def embargo(self, colour, other):
        """Starts one, or ends it."""
        starts = other not in self.embargoes[colour]
        (self.embargoes[colour].append if starts else self.embargoes[colour].remove)(other)
        for answers in (offer["playerResponses"] for offer in self.open.values()):
            if colour == self.turn:
                answers[str(other)] = SHUT_OUT if starts else UNDECIDED
            elif starts:  # whoever it is against, as in the recording
                answers[str(colour)] = NO
        self.game.note(log.entry(114 - starts, colour, embargoedPlayerColor=other))
        return True

    def can_pay(self, colour, offer):
        """Whether a seat that is not on turn has what the offer asks of it."""
        given, asked = self._terms(offer["creator"], offer)
        return ANY not in given + asked and self.holds(colour, asked)

    def holds(self, colour, cards):
        hand = self.game.state.hand(self.game.colours.index(colour))
        return all(cards.count(kind + 1) <= count for kind, count in enumerate(hand))

    def undoes(self, colour, action, payload):
        """Whether an action would take back the same answer."""
        offer = self.open.get(payload["id"]) if action == 50 else None
        stored = offer and {0: YES, 1: NO}.get(payload["response"])
        return bool(stored) and offer["playerResponses"].get(str(colour)) == stored

    def has_crossed(self, action, payload):
        """Whether an action was right when it was sent, but its offer or its partner has gone."""
        name = {49: "counterOfferInResponseToTradeId", 50: "id", 51: "tradeId"}.get(action)
        key = payload.get(name) if isinstance(payload, dict) else None
        if action == 51:
            return (key, payload.get("playerToExecuteTradeWith")) in self._ever_willing
        return key in self._ever_open and key not in self.open

    def _terms(self, colour, offer):
        """As the seat on turn sees them."""
        return [sorted(offer[side]) for side in SIDES][:: 1 if colour == self.turn else -1]

    def _default(self, colour):
        if colour in self.embargoes[self.turn]:
            return SHUT_OUT
        return NO if self.turn in self.embargoes[colour] else UNDECIDED

    def _page_sends(self, colour, give, take, terms):
        on_turn, others = colour == self.turn, set(self.game.colours) - {colour}
        cut_off = {c for c in others if c in self.embargoes[colour] or colour in self.embargoes[c]}
        repeats = sum([*past.values()] == terms for past in self.of_this_turn.values())
        return (
            give
            and 0 < len(take) <= 5
            and not set(give) & set(take) - {ANY}
            and self.holds(colour, give)
            and sum(offer["creator"] == colour for offer in self.open.values()) < 3 + 2 * on_turn
            and repeats < 2 + on_turn
            and (cut_off != others if on_turn else self._default(colour) != SHUT_OUT)
        )


def counts(cards):
    if not set(cards) <= {1, 2, 3, 4, 5}:
        raise ValueError(cards)
    return tuple(cards.count(card) for card in range(1, 6))
