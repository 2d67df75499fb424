# cython: language_level=3
"""Connects Python to the C++ search of a game's states. _states.pyi describes the interface."""

from libc.stdint cimport uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector

ctypedef vector[int] Facts


cdef extern from "graph.hpp" namespace "everyway::states":
    cdef cppclass System:
        vector[int] sizes, labels, estimates
        vector[vector[Facts]] needs, goals
        vector[Facts] sets, followers, symmetries
        int rotations

    cdef struct LayerOptions:
        bool shortest, reduces, graded, paths
        int bound

    cdef struct LayerTotals:
        uint64_t all, rotations, distinct
        bool is_graded
        int next_bound

    cdef cppclass Distances:
        vector[uint64_t] counts
        uint64_t dead
        vector[Facts] farthest

    cdef cppclass CGraph "everyway::states::Graph":
        size_t size()
        LayerTotals totals()
        vector[int] clash()
        bool expand() except +
        vector[Facts] path_to_final(size_t) except +
        void count_plays() except +
        vector[uint64_t] plays(Facts, size_t) except +
        vector[Facts] successors(Facts) except +
        Distances measure(size_t) except +

    CGraph* new_graph(System&, Facts, LayerOptions, size_t, int (*)(void*) except -1, void*) except +


cdef int call(void* function) except -1:
    (<object>function)()
    return 0


cdef list as_tuples(vector[Facts] states):
    return [tuple(state) for state in <list>states]


cdef class Graph:
    cdef unique_ptr[CGraph] graph
    cdef object poll

    def __init__(self, game, start, options, size_t memory, poll, int bound):
        cdef System system
        system.sizes = game.sizes
        system.needs = game.needs
        system.goals = game.goals
        system.sets = game.sets
        system.labels = game.labels
        system.followers = game.followers
        system.symmetries = game.symmetries
        system.rotations = game.rotations
        system.estimates = game.estimates
        options = {**options, "bound": bound}
        self.poll = poll  # kept alive here, as the C++ search refers to it
        self.graph.reset(new_graph(system, start, options, memory, call, <void*>poll))

    @property
    def size(self):
        return self.graph.get().size()

    @property
    def finals(self):
        cdef LayerTotals totals = self.graph.get().totals()
        return totals.all, totals.rotations, totals.distinct

    @property
    def is_graded(self):
        return self.graph.get().totals().is_graded

    @property
    def next_bound(self):
        return self.graph.get().totals().next_bound

    @property
    def clash(self):
        return self.graph.get().clash()

    def expand(self):
        return self.graph.get().expand()

    def path_to_final(self, size_t number):
        return as_tuples(self.graph.get().path_to_final(number))

    def count_plays(self):
        self.graph.get().count_plays()

    def plays(self, Facts state, size_t depth):
        cdef vector[uint64_t] limbs = self.graph.get().plays(state, depth)
        return sum([int(limbs[i]) << 64 * int(i) for i in range(limbs.size())])

    def successors(self, Facts state):
        return as_tuples(self.graph.get().successors(state))

    def measure(self, size_t wanted):
        cdef Distances found = self.graph.get().measure(wanted)
        return found.counts, found.dead, as_tuples(found.farthest)
