"""A review's findings in words: the kind of each mistake, and what decided the game."""

from collections import Counter
from collections.abc import Sequence

from catan.analysis.records.words import event_words, line_words, listed, seat_words
from catan.analysis.review.grades import (
    LEAST_ERROR,
    NOISE,
    Chance,
    Decision,
    GameReview,
    Ledger,
    MadeTrade,
    PlayedOut,
    PlayerReview,
)
from catan.engine import Board, Kind, Move, Phase, State
from catan.engine.moves import CARD_PLAYS
from catan.engine.terms import spell

NO_ERRORS = f"No move lost {LEAST_ERROR:.0%} or more."
TRADES_TITLE = "Trades between players, and what each did to the win chances"
PLAYED_OUT_HEADINGS = ("wins", "behind the first by", "line")
_SLIGHT = 0.03  # neither luck nor play decided a game by less
_EVEN = 0.0005  # a smaller gain from a trade shows as 0.0%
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
    **dict.fromkeys(CARD_PLAYS, "card held back"),
    Kind.BUY_CARD: "missed development card",
    Kind.ROAD: "missed road",
    Kind.TRADE: "missed bank trade",
}
_NEEDLESS = {
    **dict.fromkeys(CARD_PLAYS, "card played too soon"),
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
    state: State, played: Sequence[Move], better: Sequence[Move], facts: Sequence[str]
) -> str:
    """The kind of mistake in the run `played`, where `better` was best.

    `facts` are the kinds of fact in its reason.
    """
    if "win" in facts:
        return "missed win"
    if "shelter" in facts:
        return "shelter given up"
    if state.phase in _BY_PHASE:
        return _BY_PHASE[state.phase]
    did, due = (Counter(move.kind for move in moves) for moves in (played, better))
    missed, needless = due - did, did - due
    kind = played[0].kind
    for big in (Kind.CITY, Kind.SETTLEMENT):
        if big in missed:
            return _MISSED[big]
    if kind in _MISPLACED and did[kind] <= due[kind] and played[0] not in better:
        return _MISPLACED[kind]
    suspects = [(needless, _NEEDLESS), (missed, _MISSED)]
    # A run that stops at a draw or a steal may yet go on to what was played.
    for kinds, topics in suspects if Kind.END_TURN in due else reversed(suspects):
        for candidate, topic in topics.items():
            if candidate in kinds:
                return topic
    return _MISPLACED.get(kind, "order of play")


def played_words(state: State, error: Decision, names: Sequence[str] = ()) -> str:
    """The run as it was played in `state`, and the placement that the reason takes to follow."""
    if error.is_trading:
        return event_words(state, error.move, names)
    lines = error.played, error.sequels[1][: error.own_sequel]
    words, sequel = (line_words(state.board, line, names) for line in lines)
    return words + f"; then at best: {sequel}" * bool(sequel)


def figures(player: PlayerReview) -> dict[str, str]:
    """A player's row of a report, by heading."""
    return {
        "luck": f"{player.luck:+.1%}",
        "loss": f"{player.loss:.1%}",
        "decisions": str(player.rate.moves),
        "errors": str(player.errors),
        "loss a decision": player.rate.with_margin,
    }


def ledger_columns(review: GameReview) -> list[dict[str, str]]:
    """Each player's column of the ledger, by heading. The last row is the sum of the others."""
    ledgers = [player.ledger for player in review.players]
    aside = ", trading aside" * any(ledger.trading_loss for ledger in ledgers)
    has_trades = any(ledger.trades for ledger in ledgers)
    has_others = any(ledger.other_trades for ledger in ledgers)

    def column(ledger: Ledger) -> dict[str, str]:
        steps = {
            "luck of the rolls": ledger.rolls,
            "luck of the draws": ledger.draws,
            "luck of the steals": ledger.steals,
            "luck of hidden cards": ledger.hidden_cards,
            f"own mistakes{aside}": ledger.trading_loss - ledger.loss,
            "others' mistakes": ledger.opponent_loss,
            **({"own trades": ledger.trades} if has_trades else {}),
            **({"trades between others": ledger.other_trades} if has_others else {}),
            "unexplained": ledger.unexplained,
        }
        return {
            "win chance at the start": f"{ledger.start:.1%}",
            **{heading: f"{step:+z.1%}" for heading, step in steps.items()},
            "win chance at the end": f"{ledger.end:.1%}",
        }

    return list(map(column, ledgers))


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
    """What the rollouts make of the best line, against the other line that did best."""
    games = f"Played out {found.games} times"
    if len(found.gaps) == 1:
        return f"{games}, the one line wins {found.win_chances[0]}."
    gap = min(found.gaps[1:], key=lambda gap: gap.mean)
    size = f"{abs(gap.mean):.1%} ± {gap.margin:.1%}"
    result = f"{games}, the best line is {'ahead' if gap.mean >= 0 else 'behind'} by {size}"
    if abs(gap.mean) <= gap.margin:
        return f"{result}, which is too close to call."
    return f"{result}, which {'confirms' if gap.mean > 0 else 'overturns'} it."


def trade_words(trade: MadeTrade, names: Sequence[str]) -> str:
    """For example "Ann gave Bo 1 ore for 1 wool"."""
    terms = f"{spell(trade.move.give)} for {spell(trade.move.take)}"
    return f"{names[trade.seat]} gave {seat_words(trade.partner, names)} {terms}"


def gain_words(trade: MadeTrade, names: Sequence[str]) -> str:
    """Which of its two sides gained, the one that gained more first."""
    sides = sorted((trade.seat, trade.partner), key=lambda seat: -trade.gains[seat])
    ahead = [names[seat] for seat in sides if trade.gains[seat] >= _EVEN]
    return listed(ahead) if ahead else "neither"


def basis_words(review: GameReview) -> str:
    """What the review leaves out or cannot know, if anything."""
    words = []
    if review.first:
        words.append(f"The first {review.first} moves are from another game, and do not count.")
    if review.viewer is not None:
        name = seat_words(review.viewer, [player.name for player in review.players])
        words.append(
            f"This is a recording from one seat, so every figure rests on what {name} could see. "
            "The others' moves are judged without their hidden cards."
        )
    return " ".join(words)


def swings(review: GameReview, count: int = 3) -> list[Chance]:
    return sorted(review.chances, key=lambda chance: -abs(most_affected(chance)[1]))[:count]


def most_affected(chance: Chance) -> tuple[int, float]:
    """The seat whose win chance it moved the most, and by how much. A tie goes to the actor."""
    sizes = {s: (round(abs(luck), 4), s == chance.seat) for s, luck in enumerate(chance.luck)}
    seat = max(sizes, key=sizes.__getitem__)
    return seat, chance.luck[seat]


def chance_words(state: State, chance: Chance, names: Sequence[str]) -> str:
    """What happened in `state`, and to whom."""
    return f"{names[chance.seat]} {event_words(state, chance.move, names)}"


def verdict(name: str, result: str, forfeit: bool, ledger: Ledger) -> str:
    """One sentence. `result` is as Record.result_for() gives it."""

    def gave(change: float) -> str:
        return f"{'gave' if change >= 0 else 'cost'} {abs(change):.0%}"

    luck, play = ledger.luck, ledger.play
    parts = [f"luck {gave(luck)}"]
    trades = {"own trades": ledger.trades, "trades between others": ledger.other_trades}
    parts += [f"{whose} {gave(change)}" for whose, change in trades.items() if abs(change) >= NOISE]
    parts += [f"own mistakes cost {ledger.loss - ledger.trading_loss:.0%}"]
    figures = f"{', '.join(parts)}, and the others' {gave(ledger.opponent_loss)}"
    if result == "unfinished":
        return f"{name} did not finish: {figures}."
    if result == "drawn":
        return f"{name} drew, since nobody could reach the points: {figures}."
    sign = 1 if result == "won" else -1
    by_luck, by_play = sign * luck > _SLIGHT, sign * play > _SLIGHT
    dice, moves = ("good luck", "better play") if sign > 0 else ("bad luck", "weaker play")
    if forfeit:
        cause = "by forfeit"
    elif by_luck and by_play:
        major, minor = (dice, moves) if abs(luck) > abs(play) else (moves, dice)
        cause = f"mainly through {major}, and partly through {minor}"
    elif by_luck:
        cause = f"through {dice}" + (", in spite of the play" if sign * play < -_SLIGHT else "")
    elif by_play:
        cause = f"through {moves}" + (", in spite of the dice" if sign * luck < -_SLIGHT else "")
    elif sign * ledger.other_trades > _SLIGHT:
        cause = "through trades between the others"
    else:
        cause = "with neither luck nor play to account for it"
    return f"{name} {result} {cause}: {figures}."
