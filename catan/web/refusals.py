"""Why something is not allowed now, in words for the player to move."""

from collections.abc import Sequence

from catan.analysis.records.words import seat_words
from catan.engine import IllegalMove, Kind, Move, State
from catan.engine.moves import CARD_PLAYS, COSTS
from catan.engine.refusals import why_not_any


def reason_words(state: State, error: IllegalMove, names: Sequence[str] = ()) -> str:
    """Why `state` refused a move. Without `names`, the seat to move is "you"."""
    if (refusal := error.refusal) is None:
        return str(error)
    if names:
        return refusal.words(seat_words(refusal.seat or 0, names))
    return refusal.words("you" if refusal.seat == state.to_move else "the other player")


def why_not(state: State, move: Move, names: Sequence[str] = ()) -> str:
    """Nothing if the move is legal."""
    try:
        state.after(move)
    except IllegalMove as error:
        return reason_words(state, error, names)
    return ""


def refusals(state: State, names: Sequence[str] = ()) -> dict[str, str]:
    """The reason for each kind of move that has a button, and is not legal now."""
    if state.is_over:
        return {}
    legal = {move.kind for move in state.legal_moves()}
    who = seat_words(state.turn, names) if names else "you"
    kinds = (*COSTS, *CARD_PLAYS, Kind.TRADE, Kind.ROLL, Kind.END_TURN)
    return {kind.value: why_not_any(state, kind).words(who) for kind in kinds if kind not in legal}
