"""The one or two facts that matter most, as sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from catan.analysis.review.reasons import hands, island, races
from catan.analysis.review.reasons.lines import Fact, Line
from catan.engine import Move, State

_SOURCES = (
    races.victory,
    races.shelter,
    races.awards,
    races.road_race,
    races.army_race,
    island.production,
    island.ports,
    island.blocking,
    island.contested_site,
    island.next_site,
    hands.starting_hand,
    hands.discard_risk,
    hands.spending,
    hands.cards_taken,
    hands.victim,
    hands.card_bought,
    hands.card_kept,
    hands.resources_kept,
)
_SLIGHT = 0.25  # a lighter fact is not worth a sentence
_SECOND = 0.35  # nor is a second one that weighs less than this share of the first


@dataclass(frozen=True)
class Explanation:
    facts: tuple[Fact, ...]  # the weightiest first; none if nothing simple tells the lines apart

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(fact.kind for fact in self.facts)

    def words(self, subject: str) -> str:
        """One or two sentences about `subject`, such as "The best line"."""
        if not self.facts:
            return f"{subject} comes out ahead, but no simple fact shows why."
        first, others = self.facts[0], []
        for fact in self.facts[1:]:
            again = fact.site and fact.site == first.site
            others.append(fact.clause.replace(fact.site, "that site") if again else fact.clause)
        return " ".join(
            [f"{subject} {first.clause}.", *(f"It also {clause}." for clause in others)]
        )


def explain(
    state: State,
    better: Sequence[Move],
    other: Sequence[Move],
    most: int = 2,
    searched: Sequence[Fact] = (),
    names: Sequence[str] = (),
) -> Explanation:
    """What speaks for `better` against `other`, two runs of the seat that is to move in `state`.

    `searched` are facts that the caller found beyond the ends of the runs.
    """
    facts = sorted(all_facts(state, better, other, names), key=lambda fact: -fact.weight)
    least = max(_SLIGHT, _SECOND * facts[0].weight) if facts else 0
    hauls = [fact for fact in facts if fact.kind == "monopoly"][:1]  # always worth telling
    facts = [fact for fact in facts if fact.weight >= least or fact in hauls]
    if hauls and facts.index(hauls[0]) > 1:
        facts[1] = hauls[0]
    if not any(fact.kind == "winning draw" for fact in facts):  # which says the same, and how
        facts[:0] = searched
    return Explanation(tuple(facts[:most]))


def all_facts(
    state: State, better: Sequence[Move], other: Sequence[Move], names: Sequence[str] = ()
) -> list[Fact]:
    seat = state.turn if state.to_move is None else state.to_move
    view = state.view(seat)
    lines = Line(view, seat, better, names), Line(view, seat, other, names)
    return [fact for source in _SOURCES for fact in source(*lines)]
