"""Catan as a Game for the search."""

import dataclasses
import random

cimport cython
from libc.stdint cimport uint64_t

from catan.agent.pruning cimport IDLE_CARDS, IDLE_ROBBER, IDLE_TRADES, list_pruned
from catan.agent.secrets cimport depends_on_deal, hide_rivals, knowledge_key, list_possible
from catan.agent.wins cimport find_win
from catan.engine cimport core as native
from catan.engine cimport playout
from catan.engine.ages cimport deal_cards
from catan.engine.belief cimport Beliefs
from catan.engine.bits cimport count, total
from catan.engine.core cimport ACTIONS, ALL_ACTIONS, NOBODY, OUTCOMES, UNKNOWN, Core, Seat
from catan.engine.draws cimport is_drawn
from catan.engine.grid cimport GENERIC, HEXES, Layout
from catan.engine.numbering cimport action_of, move_of
from catan.engine.state cimport State
from catan.engine.witness cimport sees_outcome
from catan.engine.worlds cimport Belief, typical_haul
from search.game cimport CANNOT_TELL, CHANCE, TERMINAL, Game, award
from search.rng cimport Rng, mix, uniform

from catan.engine import Board, IllegalMove, Rules

DEFAULT_PRUNING = ("trades", "robber", "cards")
cdef list RULES = [field.name for field in dataclasses.fields(Rules)]
cdef dict PRUNING = {"trades": IDLE_TRADES, "robber": IDLE_ROBBER, "cards": IDLE_CARDS}

cdef double SHUFFLED = 0.75  # boards with shuffled numbers, for each game with other rules

cdef enum:
    MAX_MOVES_WITH_OFFERS = 10000


cdef with_shuffled_numbers(board, rng):
    numbers = [number for number in board.numbers if number]
    rng.shuffle(numbers)
    numbers.insert(board.desert, 0)
    return dataclasses.replace(board, numbers=numbers)


cdef inline int card_played_by(int action) noexcept nogil:
    if action < native.DO_MONOPOLY:
        return native.KNIGHT if action == native.DO_KNIGHT else native.ROAD_BUILDING
    return native.MONOPOLY if action < native.DO_YEAR_OF_PLENTY else native.YEAR_OF_PLENTY


@cython.final
@cython.auto_pickle(False)
cdef class CatanGame(Game):
    """Catan as a Game for the search and the other generic tools. reset() deals a new board.

    Args:
        state: The State to start from. The default is an empty board.
        rules: The Rules, if no state is given.
        pruning: The sorts of dominated moves that actions() leaves out.
        variety: The share of games for which reset() also draws other rules, so that one net
            learns to play by all of them. With two seats it shuffles the numbers nearly as often.
        seats: How many play, by the default rules for that number, if no state or rules are given.
        changes: Other fields of those default Rules, such as `points`.
    """

    name = "catan"

    def __cinit__(
        self, state=None, rules=None, *, pruning=DEFAULT_PRUNING, variety=0.0, seats=None,
        **changes,
    ):
        self.num_outcomes = OUTCOMES
        cdef CatanGame other
        if type(state) is CatanGame:  # from copy()
            other = state
            self.origin, self.rules, self.variety = other.origin, other.rules, other.variety
            self.setting, self.pruning = other.setting, other.pruning
            self.num_seats, self.num_actions = other.num_seats, other.num_actions
            self.max_moves = other.max_moves
            self.beliefs = None if other.beliefs is None else Beliefs.__new__(Beliefs)
            self.copy_from(other)
            return
        if state is not None and rules is not None:
            raise ValueError("a state has its own rules: give one or the other")
        if seats is not None:
            changes["seats"] = seats
        for name in changes:
            if name not in RULES:
                raise ValueError(f"Catan has no rule {name!r}: its rules are {', '.join(RULES)}")
            if state is not None or rules is not None:
                raise ValueError(f"the rules already say what {name} is: give one or the other")
        rules = Rules(**changes) if changes else rules
        for sort in pruning:
            if sort not in PRUNING:
                raise ValueError(f"cannot prune {sort!r}: the sorts are {', '.join(PRUNING)}")
            self.pruning |= PRUNING[sort]
        self.variety = variety
        self.take(State(Board.generate(0), rules) if state is None else state)
        self.rules = self.origin.rules

    def __init__(self, *args, **kwargs):
        pass

    cdef take(self, State state):
        if state is None:
            raise TypeError("expected a State")
        self.origin, self.core, self.drawn = state, state.core, False
        self.num_seats, self.num_actions = state.core.num_seats, ACTIONS
        self.max_moves = playout.MAX_MOVES
        if self.num_seats > 2:
            self.num_actions, self.max_moves = ALL_ACTIONS, MAX_MOVES_WITH_OFFERS
            self.beliefs, self.dealt_for = Beliefs.__new__(Beliefs), NOBODY
            self.beliefs.copy_from(state.beliefs)
        cdef const Layout* layout = self.core.layout
        cdef int i
        self.setting = (
            self.core.target | self.core.discard_limit << 8
            | self.core.friendly_robber << 16 | self.core.balanced_dice << 17
        )
        for i in range(HEXES):
            self.setting = fold(self.setting, layout.resource[i] << 8 | layout.number[i])
        for i in range(GENERIC + 1):
            self.setting = fold(self.setting, layout.ports[i])

    def copy(self):
        """An independent copy of this position."""
        return CatanGame.__new__(CatanGame, self)

    def reset(self, seed):
        """Start a new game on the board that `seed` generates."""
        rules, board = self.rules, Board.generate(seed)
        if self.variety:
            rng = random.Random(f"rules {seed}")
            varied = rng.random() < self.variety
            if varied and rules.seats > 2:
                rules = Rules(
                    points=rng.choice((8, 10, 10, 12, 13, 15)),
                    discard_limit=rng.choice((7, 7, 7, 9)),
                    friendly_robber=rng.random() < 0.5,
                    balanced_dice=rng.random() < 0.25,
                    seats=rules.seats,
                )
            elif varied:
                rules = Rules(
                    points=rng.choice((10, 10, 12, 13, 15, 15, 15, 15, 15, 18)),
                    discard_limit=rng.choice((7, 7, 7, 9, 9, 9, 9, 9, 9, 13)),
                    friendly_robber=rng.random() < 0.75,
                    balanced_dice=rng.random() < 0.25,
                )
            if rules.seats == 2 and rng.random() < self.variety * SHUFFLED:
                board = with_shuffled_numbers(board, rng)
        self.take(State(board, rules))

    def variant(self, seed):
        """The game for a batch of self-play. With `variety`, three and four seats may swap."""
        if self.num_seats == 2 or random.Random(f"seats {seed}").random() >= self.variety:
            return self
        sorts = [sort for sort, flag in PRUNING.items() if self.pruning & flag]
        rules = dataclasses.replace(self.rules, seats=7 - self.num_seats)
        return CatanGame(rules=rules, pruning=sorts, variety=self.variety)

    def trader(self, evaluator):
        """With more than two seats, a Trader that judges with `evaluator`."""
        from catan.agent.trading import CatanTrader

        return CatanTrader(evaluator) if self.num_seats > 2 else None

    def offers(self):
        """The offers, or the counter-offers, that the mover can pay for."""
        if self.turn() >= CHANCE:
            return []
        cdef int action
        return [
            action for action in range(native.DO_OFFER, self.num_actions)
            if native.may_offer(
                &self.core, self.core.mover, native.offered(action), native.asked(action)
            )
        ]

    def offer_blocks(self):
        """The nets judge a trade by the position after it, and are never shown its terms."""
        return ["places"] if self.num_seats > 2 else None

    def winning_action(self):
        """The first move of the shortest certain win within this turn, or None."""
        cdef const Belief* belief = NULL
        if self.turn() != self.core.turn:
            return None
        if self.beliefs is not None:
            belief = self.beliefs.of(self.core.turn)
        cdef int action = find_win(&self.core, belief)
        return None if action < 0 else action

    def encoder(self, blocks=None):
        """The Encoder that shows this game to a net.

        Args:
            blocks: The names of the feature blocks to write, by default the usual ones.
                ["places"] gives the observation that names each hex, corner and edge instead.
        """
        from catan.agent.features.encoder import CatanEncoder
        from catan.agent.features.places import PlacesEncoder
        from catan.agent.features.seats_encoder import SeatsEncoder

        if blocks is not None and list(blocks) == ["places"]:
            return PlacesEncoder(self)
        return SeatsEncoder(self, blocks) if self.num_seats > 2 else CatanEncoder(self, blocks)

    def roster(self):
        """Catan's own players, which the tools for any game offer beside theirs."""
        from catan.agent.players import ROSTER

        return ROSTER

    cdef play_checked(self, int action):
        """Any legal move may be made, even a pruned one."""
        cdef int pruning = self.pruning
        cdef State state
        if self.beliefs is not None and (self.beliefs.partial or action >= native.DO_OFFER):
            state = self.state.after(self.move(action))
            self.drawn = state.core.turns_done != self.core.turns_done and is_drawn(&state.core)
            self.core, self.beliefs = state.core, state.beliefs
            return
        self.pruning = 0
        try:
            Game.play_checked(self, action)
        finally:
            self.pruning = pruning

    @property
    def state(self):
        """A copy of the position."""
        cdef State state = self.origin.copy()
        native.copy_core(&state.core, &self.core)
        if self.beliefs is not None:
            state.beliefs.copy_from(self.beliefs)
        return state

    def move(self, int action):
        """The Move that `action`, or at a chance node the outcome, stands for here."""
        if not 0 <= action < (OUTCOMES if self.turn() == CHANCE else self.num_actions):
            raise ValueError(f"there is no action {action}")
        return move_of(&self.core, action)

    def action(self, move):
        """The number of `move`, which is a single legal Move or an outcome of chance."""
        if move.is_chance and self.turn() == CHANCE:
            return UNKNOWN if move.value is None else move.value
        cdef int action = action_of(&self.core, move)
        if action < 0:
            raise IllegalMove(f"{move} is not one of the single moves that are legal here")
        return action

    def moves_along(self, actions):
        """The Moves of a line of actions and outcomes, as far as they can follow each other."""
        cdef State state = self.state
        moves = []
        for action in actions:
            if not 0 <= action < self.num_actions:
                break
            try:
                move = move_of(&state.core, action)
                state.apply(move)
            except ValueError:
                break
            moves.append(move)
        return moves

    def action_name(self, int action):
        """The Move that `action` stands for here, as text."""
        return str(self.move(action))

    def describe(self, viewer):
        """The island and the seats in text, without what `viewer` cannot see."""
        return str(self.state.view(viewer))

    def __str__(self):
        return str(self.state)

    def __reduce__(self):
        sorts = tuple([sort for sort, flag in PRUNING.items() if self.pruning & flag])
        return restore, (self.state, sorts, self.variety, self.rules)

    cdef int turn(self) except -1 nogil:
        if native.is_decision(&self.core):
            return TERMINAL if self.drawn else self.core.mover
        return TERMINAL if self.core.phase == native.OVER else CHANCE

    cdef int actions(self, int* out) except -1 nogil:
        return list_pruned(&self.core, self.pruning, out)

    cdef int play(self, int action) except -1 nogil:
        cdef bint is_chance = native.is_chance(&self.core)
        if self.num_seats > 2:
            self.play_for_seats(action)
        elif is_chance:
            native.apply_outcome(&self.core, action)
        else:
            native.apply_action(&self.core, action)
        if action == native.DO_END_TURN and not is_chance:
            self.drawn = is_drawn(&self.core)
        return 0

    cdef int play_for_seats(self, int step) except -1 nogil:
        cdef int viewer = self.dealt_for, resource = step - native.DO_MONOPOLY
        if viewer != NOBODY and native.is_decision(&self.core) and 0 <= resource < native.RESOURCES:
            # In the tree a move has one child, so an imagined Monopoly always has its typical haul.
            self.beliefs.adopt(
                &self.core, viewer, typical_haul(self.beliefs.of(viewer), self.core.mover, resource)
            )
        return self.beliefs.apply(&self.core, step)

    cdef int copy_from(self, Game other) except -1 nogil:
        if other is self:
            return 0
        native.copy_core(&self.core, &(<CatanGame>other).core)
        self.drawn, self.face_up = (<CatanGame>other).drawn, (<CatanGame>other).face_up
        if self.num_seats > 2:
            self.dealt_for = (<CatanGame>other).dealt_for
            self.beliefs.copy_from((<CatanGame>other).beliefs)
        return 0

    cdef int shares(self, float* out) except -1 nogil:
        return award(self, self.core.turn if self.core.phase == native.OVER else -1, out)

    cdef int outcomes(self, int* outcomes, float* odds) except -1 nogil:
        return native.list_outcomes(&self.core, outcomes, odds)

    cdef int sample_outcome(self, Rng* rng) except -1 nogil:
        return playout.sample_outcome(&self.core, rng)

    cdef int chance_stream(self) except -1 nogil:
        return self.num_seats * self.core.phase + self.core.turn

    cdef bint is_roll(self) except -1 nogil:
        return self.core.phase == native.ROLLING

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        cdef const Core* core = &self.core
        if self.num_seats > 2:
            return knowledge_key(
                core, self.beliefs.of(viewer), viewer, fold(self.setting, self.pruning)
            )
        cdef const Seat* me = &core.seats[viewer]
        cdef const Seat* other = &core.seats[1 - viewer]
        # Tallies leave their top lanes free, and small numbers ride there.
        cdef uint64_t first = fold(
            fold(1 + viewer, me.hand | <uint64_t>me.owed << 40 | <uint64_t>core.robber << 48),
            me.cards | <uint64_t>total(other.cards) << 48 | <uint64_t>total(other.new_cards) << 56,
        )
        cdef uint64_t second = fold(
            fold(3, other.hand | <uint64_t>other.owed << 40 | <uint64_t>core.phase << 48),
            me.new_cards | <uint64_t>(core.longest_road + 1 + 4 * (core.largest_army + 1)) << 48,
        )
        cdef uint64_t flags = (
            core.turn | core.mover << 1 | core.rolled << 2 | core.card_played << 3
            | core.free_roads << 4 | self.pruning << 9
        )
        first = fold(first, me.played | other.played << 4 | flags << 40)
        if self.face_up:
            first = fold(first, other.cards | other.new_cards << 4)
        second = fold(
            fold(second, core.dice.deck),
            core.dice.recent | <uint64_t>(core.dice.streak & 0xFFF) << 20
            | <uint64_t>core.dice.sevens[0] << 32 | <uint64_t>core.dice.sevens[1] << 48,
        )
        return mix(fold(fold(pieces_key(core, self.setting), first), second)) | <uint64_t>1 << 31

    cdef int redeal(self, int viewer, Rng* rng) except -1 nogil:
        cdef int seat
        if self.num_seats > 2:
            self.beliefs.deal(&self.core, viewer, uniform(rng))
            self.dealt_for = viewer
            if self.core.phase != native.OVER:
                hide_rivals(&self.core, viewer)
                for seat in range(self.num_seats):
                    if seat != viewer and self.core.seats[seat].cards:
                        deal_cards(&self.core, seat, rng)
        elif self.core.seats[1 - viewer].cards and self.core.phase != native.OVER:
            native.hide_cards(&self.core, 1 - viewer)
            deal_cards(&self.core, 1 - viewer, rng)
        return 0

    cdef bint private(self, int viewer) except -1 nogil:
        if self.num_seats > 2:
            return depends_on_deal(&self.core, self.beliefs.of(viewer), viewer)
        if self.face_up:
            return False
        cdef const Seat* other = &self.core.seats[1 - viewer]
        if self.core.phase == native.DRAWING:
            return self.core.turn != viewer or other.cards != 0
        return (
            (self.core.phase == native.MAIN or self.core.phase == native.PRE_ROLL)
            and self.core.turn != viewer
            and not self.core.card_played
            and other.cards != other.new_cards
        )

    cdef int possible_actions(self, int viewer, int* out) except -1 nogil:
        if not self.private(viewer):
            return self.actions(out)
        if self.num_seats > 2:
            return list_possible(&self.core, self.beliefs.of(viewer), viewer, self.pruning, out)
        cdef Core view
        native.copy_core(&view, &self.core)
        native.hide_cards(&view, 1 - viewer)
        return list_pruned(&view, self.pruning, out)

    cdef int allows(self, int action) except -1 nogil:
        if self.num_seats > 2:
            return CANNOT_TELL
        if not native.DO_KNIGHT <= action < native.DO_DISCARD:
            return True
        cdef const Seat* mover = &self.core.seats[self.core.mover]
        return count(mover.cards - mover.new_cards, card_played_by(action)) != 0

    cdef int observed(self, int outcome, int viewer) except -1 nogil:
        return outcome if self.face_up or sees_outcome(&self.core, viewer) else UNKNOWN

    cdef bint is_certain(self, int viewer) except -1 nogil:
        cdef const Core* core = &self.core
        if self.drawn:  # it may rest on the points that were dealt
            return False
        return core.turn == viewer or core.seats[core.turn].points >= core.target

    cdef int show_deal(self, bint shown) except -1 nogil:
        self.face_up = shown and self.num_seats == 2
        return 0


def restore(state, pruning, variety, rules):
    cdef CatanGame game = CatanGame(state, pruning=pruning, variety=variety)
    game.rules = rules
    return game
