"""A review's findings in words: the kind of each mistake, and what decided the game."""

from collections import Counter
from collections.abc import Sequence

from catan.analysis.records.words import event_words, line_words, listed, seat_words
from catan.analysis.review.grades import (
    THRESHOLDS,
    Chance,
    Decision,
    Ledger,
    PlayedOut,
    PlayerReview,
    Review,
    Severity,
    Trade,
)
from catan.engine import Board, Kind, Move, Phase, State
from catan.engine.terms import spell

NO_ERRORS = f"No move lost {THRESHOLDS[Severity.INACCURACY]:.0%} or more."
TRADES_TITLE = "Trades between players, and what each did to the win chances"
PLAYED_OUT_HEADINGS = ("wins", "behind the first by", "line")
_SLIGHT = 0.03  # neither luck nor play decided a game by less
_EVEN = 0.0005  # a smaller gain from a trade shows as 0.0%
_CARDS = (Kind.KNIGHT, Kind.MONOPOLY, Kind.ROAD_BUILDING, Kind.YEAR_OF_PLENTY)
_BY_PHASE = {
    Phase.SETUP_SETTLEMENT: "opening settlement",
    Phase.SETUP_ROAD: "opening road",
    Phase.ROBBER: "robber placement",
    Phase.VICTIM: "choice of victim",
    Phase.DISCARD: "discard",
    Phase.FREE_ROAD: "road placement",
}
_MISSED = {
    Kind.CITY: "missed city",
    Kind.SETTLEMENT: "missed settlement",
    **dict.fromkeys(_CARDS, "card held back"),
    Kind.BUY_CARD: "missed development card",
    Kind.ROAD: "missed road",
    Kind.TRADE: "missed bank trade",
}
_NEEDLESS = {
    **dict.fromkeys(_CARDS, "card played too soon"),
    Kind.ROAD: "needless road",
    Kind.BUY_CARD: "needless development card",
    Kind.SETTLEMENT: "settlement too soon",
    Kind.CITY: "city too soon",
    Kind.TRADE: "needless bank trade",
}
_MISPLACED = {
    Kind.SETTLEMENT: "settlement placement",
    Kind.CITY: "city placement",
    Kind.ROAD: "road placement",
    Kind.TRADE: "wrong bank trade",
    Kind.MONOPOLY: "wrong resource named",
    Kind.YEAR_OF_PLENTY: "wrong resource named",
}


def topic_of(
    state: State, played: Sequence[Move], plan: Sequence[Move], facts: Sequence[str]
) -> str:
    """The kind of mistake in `played`, a move and its best sequel, where `plan` was best.

    `facts` are the kinds of fact in its reason.
    """
    if "win" in facts:
        return "missed win"
    if "shelter" in facts:
        return "shelter given up"
    if state.phase in _BY_PHASE:
        return _BY_PHASE[state.phase]
    did, due = (Counter(move.kind for move in moves) for moves in (played, plan))
    missed, needless = due - did, did - due
    kind = played[0].kind
    for big in (Kind.CITY, Kind.SETTLEMENT):
        if big in missed:
            return _MISSED[big]
    if kind in _MISPLACED and did[kind] <= due[kind] and played[0] not in plan:
        return _MISPLACED[kind]
    suspects = [(needless, _NEEDLESS), (missed, _MISSED)]
    # A plan that stops at a draw or a steal may yet go on to what was played.
    for kinds, topics in suspects if Kind.END_TURN in due else reversed(suspects):
        for candidate, topic in topics.items():
            if candidate in kinds:
                return topic
    return _MISPLACED.get(kind, "order of play")


def sequel_words(board: Board, error: Decision, names: Sequence[str] = ()) -> str:
    """How the reason takes the played move to be followed up; "" if the turn just ends."""
    rest = error.compared[1][1:]
    if all(move.kind is Kind.END_TURN for move in rest):
        return ""
    return f"then at best: {line_words(board, rest, names)}"


def figures(player: PlayerReview) -> dict[str, str]:
    """A player's row of a report, by heading."""
    return {
        "luck": f"{player.luck:+.1%}",
        "loss": f"{player.loss:.1%}",
        "decisions": str(player.moves),
        "errors": str(player.errors),
        "loss a decision": f"{player.error_rate:.2%}",
        **({"played like": player.band or "-"} if player.seats == 2 else {}),
    }


def ledger_rows(ledger: Ledger, seats: int = 2) -> dict[str, str]:
    """One player's column of the ledger, by heading. The last row is the sum of the others."""
    steps = {
        "luck of the rolls": ledger.rolls,
        "luck of the draws": ledger.draws,
        "luck of the steals": ledger.steals,
        "luck of hidden cards": ledger.hidden_cards,
        "own mistakes" + ", trading aside" * (seats > 2): ledger.trading_loss - ledger.loss,
        "opponent's mistakes" if seats == 2 else "others' mistakes": ledger.opponent_loss,
        **({"trades between players": ledger.trades} if ledger.trades or seats > 2 else {}),
        "unexplained": ledger.unexplained,
    }
    return {
        "win chance at the start": f"{ledger.start:.1%}",
        **{heading: f"{step:+z.1%}" for heading, step in steps.items()},
        "win chance at the end": f"{ledger.end:.1%}",
    }


def played_out_rows(
    board: Board, found: PlayedOut, names: Sequence[str] = ()
) -> list[tuple[str, str, str]]:
    """To go under PLAYED_OUT_HEADINGS."""
    return [
        (str(chance), str(gap) if i else "", line_words(board, line, names))
        for i, (line, chance, gap) in enumerate(
            zip(found.lines, found.win_chances, found.gaps, strict=True)
        )
    ]


def played_out_words(found: PlayedOut) -> str:
    """What the rollouts make of the search's choice, against the other line that did best."""
    games = f"Played out {found.games} times"
    if len(found.gaps) == 1:
        return f"{games}, the one line wins {found.win_chances[0]}."
    gap = min(found.gaps[1:], key=lambda gap: gap.mean)
    size = f"{abs(gap.mean):.1%} ± {gap.margin:.1%}"
    result = f"{games}, the search's choice is {'ahead' if gap.mean >= 0 else 'behind'} by {size}"
    if abs(gap.mean) <= gap.margin:
        return f"{result}, which is too close to call."
    return f"{result}, which {'confirms' if gap.mean > 0 else 'overturns'} it."


def trade_words(trade: Trade, names: Sequence[str]) -> str:
    """For example "Ann gave Bo 1 ore for 1 wool"."""
    terms = f"{spell(trade.move.give)} for {spell(trade.move.take)}"
    return f"{names[trade.seat]} gave {seat_words(trade.partner, names)} {terms}"


def gain_words(trade: Trade, names: Sequence[str]) -> str:
    """Which of its two sides gained, the one that gained more first."""
    sides = sorted((trade.seat, trade.partner), key=lambda seat: -trade.gains[seat])
    ahead = [names[seat] for seat in sides if trade.gains[seat] >= _EVEN]
    return listed(ahead) if ahead else "neither"


def knowledge_words(review: Review) -> str:
    """On what the moves are judged."""
    if review.viewer is None:
        return "Each move is judged on what its player could see."
    name = seat_words(review.viewer, [player.name for player in review.players])
    return (
        f"This is a recording from one seat, so every figure rests on what {name} could see. "
        "The other players' moves are judged without their hidden cards."
    )


def swings(review: Review, count: int = 3) -> list[Chance]:
    return sorted(review.chances, key=lambda chance: -abs(most_affected(chance)[1]))[:count]


def most_affected(chance: Chance) -> tuple[int, float]:
    """The seat whose win chance it moved the most, and by how much. Of two, the one that acted."""
    if len(chance.lucks) <= 2:
        return chance.seat, chance.luck
    return max(enumerate(chance.lucks), key=lambda pair: abs(pair[1]))


def chance_words(state: State, chance: Chance, names: Sequence[str]) -> str:
    """What happened in `state`, and with more than two seats who did it."""
    words = event_words(state, chance.move, names)
    return words if len(names) == 2 else f"{names[chance.seat]} {words}"


def verdict(
    name: str,
    won: bool | None,
    forfeit: bool,
    luck: float,
    loss: float,
    other_loss: float,
    trades: float | None = None,
) -> str:
    """One sentence. `won` is None for a game that has no result, and `trades` with two seats."""

    def gave(change: float) -> str:
        return f"{'gave' if change >= 0 else 'cost'} {abs(change):.0%}"

    play = other_loss - loss + (trades or 0)
    figures = f"luck {gave(luck)}, and mistakes cost {loss:.0%} to the opponent's {other_loss:.0%}"
    if trades is not None:
        figures = (
            f"luck {gave(luck)}, trades {gave(trades)}, own mistakes cost {loss:.0%}, "
            f"and the others' {gave(other_loss)}"
        )
    if won is None:
        return f"{name} did not finish: {figures}."
    sign = 1 if won else -1
    by_luck, by_play = sign * luck > _SLIGHT, sign * play > _SLIGHT
    dice, moves = ("good luck", "better play") if won else ("bad luck", "weaker play")
    if forfeit:
        cause = "by forfeit"
    elif by_luck and by_play:
        major, minor = (dice, moves) if abs(luck) > abs(play) else (moves, dice)
        cause = f"mainly through {major}, and partly through {minor}"
    elif by_luck:
        cause = f"through {dice}" + (", in spite of the play" if sign * play < -_SLIGHT else "")
    elif by_play:
        cause = f"through {moves}" + (", in spite of the dice" if sign * luck < -_SLIGHT else "")
    else:
        cause = "with neither luck nor play to account for it"
    return f"{name} {'won' if won else 'lost'} {cause}: {figures}."
