# The memory that the kernels of a swarm work on. games.py allocates it.
#
# A node is a position that the net values in this step: each game's own, and then one for each of
# its moves or outcomes. A study holds what follows from the pieces, for one side. Each game keeps
# two, and each move that builds gets one for the step. A row is a position kept for training.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from catan.agent.features.corners cimport Survey
from catan.agent.features.encoder cimport AUX_SIZE, Entry
from catan.engine.core cimport ACTIONS, OUTCOMES, Core
from catan.engine.grid cimport Layout
from search.rng cimport Rng


cdef enum:
    FEATURES = 608         # all blocks but "corners"
    VALUES = 1 + AUX_SIZE  # the result, and how each seat ends the game
    OUTPUTS = 16           # of the net: the same from one side, with a logit first
    ROW_MOVES = 12         # the most that a row's policy target covers
    NO_STEP = -1


cdef struct Play:
    Core core
    Layout layout
    Rng rng
    Rng chance[3]   # by phase, so that a card drawn does not shift the dice
    int32_t viewer  # the seat whose view gives the rows and their targets
    int32_t chosen  # the step that is about to be made
    int32_t count   # of `steps`
    uint8_t stale   # its studies are out of date
    uint8_t decided
    uint8_t last    # this step is its last
    uint8_t steps[ACTIONS]
    float odds[OUTCOMES]


cdef struct Study:
    Core core
    Entry entry
    Survey survey
    int32_t side


cdef struct Task:  # a node to encode, or a study to make
    int32_t game
    int32_t step
    int32_t study
    int32_t side  # of a node, once it is encoded; -1 if the game is over there


cdef struct Manner:  # as settings.Manner
    float td_lambda, temperature, opening_temperature, epsilon, opening_epsilon
    float policy_temperature, margin, cut, give_up, opening_rows, other_rules, other_numbers
    float restart


cdef struct Tables:  # in the order of games.TABLES
    const Manner* manner
    const Core* start
    const uint8_t* tokens  # the spiral of numbers, the terrain and the ports
    Play* plays
    Study* studies
    int32_t* counts        # [2, games] of nodes and of new studies
    const int32_t* ends    # their running totals
    Task* nodes
    Task* jobs
    uint8_t* corners       # [jobs, CORNERS, CORNER_SIZE]
    void* features         # [nodes, stride]
    float* outputs         # [nodes, OUTPUTS]
    float* endings         # [nodes, VALUES] of those that are over
    float* appeal          # [games] how much each is wanted as a row
    float* values          # [games, VALUES] for seat 0
    float* shifts          # [games, VALUES] what takes luck and exploration out of the return
    float* decays          # [games] lambda, 1 for a forced move, or 0 at the end
    const int32_t* row_of  # [games] or -1
    const int32_t* row_games
    uint8_t* row_corners
    int32_t* row_slots     # [rows, ROW_MOVES] first the actions, and then their slots
    float* row_logits      # [rows, ROW_MOVES]
    void* row_moves        # [rows, ROW_MOVES, MOVE_SIZE]
    int64_t games, stride
