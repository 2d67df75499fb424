# cython: language_level=3
"""Connects Python to the C++ search of a game's states. _states.pyi describes the interface."""

from libc.stdint cimport uint32_t, uint64_t
from libcpp cimport bool
from libcpp.map cimport map
from libcpp.memory cimport unique_ptr
from libcpp.set cimport set as ordered_set
from libcpp.string cimport string
from libcpp.utility cimport pair
from libcpp.vector cimport vector

ctypedef vector[int] Facts
ctypedef uint64_t Word


cdef extern from "graph.hpp" namespace "everyway::states":
    const int C_SHARDS "everyway::states::SHARDS"
    const Word C_UNBOUNDED "everyway::states::UNBOUNDED"

    cdef cppclass Action:
        vector[Facts] needs
        Facts sets, followers
        vector[pair[int, int]] copies
        Word cost

    cdef cppclass System:
        vector[int] sizes, values, labels
        vector[Action] actions
        vector[vector[Facts]] goals
        vector[Facts] symmetries
        int rotations

    cdef struct Spent:
        Word cost, free, moves

    cdef struct LayerOptions:
        bool shortest, weighs, graded, paths
        Word most_moves, bound

    cdef struct GraphSettings:
        bool reduces
        int jobs
        size_t memory

    cdef struct LayerTotals:
        Word all, rotations, distinct
        bool is_graded, is_cut
        Word next_bound

    cdef cppclass Distances:
        map[Word, Word] counts
        Word states
        ordered_set[Facts] farthest

    cdef cppclass CGraph "everyway::states::Graph":
        vector[int] clash
        void restart(Word) except +
        void add_start(Facts) except +
        bool expand() except +
        size_t layers()
        size_t size_before(size_t)
        Spent spent(size_t)
        Word next_cost()
        LayerTotals& totals()
        void use_undo(vector[Action]) except +
        void use_patterns(vector[vector[vector[Facts]]], bool) except +
        void search_back(vector[Facts], size_t) except +
        string records(size_t, int) except +
        void restore(Spent, vector[string]) except +
        vector[Facts] path_to_final(size_t, Facts) except +
        void count_plays() except +
        pair[vector[Word], uint32_t] plays(Facts, Spent) except +
        vector[pair[Facts, Word]] successors(Facts) except +
        Distances measure(size_t, bool) except +

    CGraph* new_graph(System&, LayerOptions, GraphSettings, int (*)(void*) except -1, void*) except +


UNBOUNDED = C_UNBOUNDED


cdef int call(void* function) except -1:
    (<object>function)()
    return 0


cdef vector[Action] actions_of(rows) except *:
    cdef vector[Action] actions
    cdef Action action
    for action.needs, action.sets, action.copies, action.cost, action.followers in rows:
        actions.push_back(action)
    return actions


cdef Spent spent_of(spent) except *:
    return Spent(spent[0], spent[1], spent[2])


cdef class Graph:
    cdef unique_ptr[CGraph] graph
    cdef object poll

    def __init__(self, game, options, poll):
        cdef System system
        system.sizes = game.sizes
        system.values = game.values
        system.actions = actions_of(game.actions)
        system.goals = game.goals
        system.labels = game.labels
        system.symmetries = game.symmetries
        system.rotations = game.rotations
        options = {**options, "bound": UNBOUNDED}
        self.poll = poll  # kept alive here, as the C++ search refers to it
        self.graph.reset(new_graph(system, options, options, call, <void*>poll))

    @property
    def layers(self):
        return self.graph.get().layers()

    @property
    def next_cost(self):
        return self.graph.get().next_cost()

    @property
    def totals(self):
        cdef LayerTotals totals = self.graph.get().totals()
        return totals

    @totals.setter
    def totals(self, LayerTotals totals):
        cdef LayerTotals* own = &self.graph.get().totals()
        own[0] = totals

    @property
    def clash(self):
        return self.graph.get().clash

    def restart(self, Word bound):
        self.graph.get().restart(bound)

    def add_start(self, Facts state):
        self.graph.get().add_start(state)

    def expand(self):
        return self.graph.get().expand()

    def size_before(self, size_t layer):
        return self.graph.get().size_before(layer)

    def spent(self, size_t layer):
        cdef Spent spent = self.graph.get().spent(layer)
        return spent.cost, spent.free, spent.moves

    def use_undo(self, actions):
        self.graph.get().use_undo(actions_of(actions))

    def use_patterns(self, vector[vector[vector[Facts]]] divisions, bool is_additive):
        self.graph.get().use_patterns(divisions, is_additive)

    def search_back(self, vector[Facts] goals, size_t states):
        self.graph.get().search_back(goals, states)

    def records(self, size_t layer):
        return (self.graph.get().records(layer, shard) for shard in range(C_SHARDS))

    def restore(self, spent, vector[string] shards):
        self.graph.get().restore(spent_of(spent), shards)

    def path_to_final(self, size_t number, Facts start):
        return [tuple(state) for state in <list>self.graph.get().path_to_final(number, start)]

    def count_plays(self):
        self.graph.get().count_plays()

    def plays(self, Facts state, spent):
        limbs, longest = <object>self.graph.get().plays(state, spent_of(spent))
        return sum([limb << 64 * i for i, limb in enumerate(limbs)]), longest

    def successors(self, Facts state):
        return [(tuple(after), cost) for after, cost in <list>self.graph.get().successors(state)]

    def measure(self, size_t wanted, bool began_at_goals):
        cdef Distances found = self.graph.get().measure(wanted, began_at_goals)
        farthest = []
        for state in found.farthest:
            farthest.append(tuple(<list>state))
        return found.counts, found.states, farthest
