# cython: language_level=3
"""The bridge to the C++ search of states. _states.pyi describes it."""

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

    cdef struct Options:
        bool shortest, reduces, graded, paths
        int bound

    cdef struct Tally:
        uint64_t all, rotations, distinct
        bool is_graded
        int next_bound

    cdef cppclass Distances:
        vector[uint64_t] counts
        uint64_t dead
        vector[Facts] farthest

    cdef cppclass CGraph "everyway::states::Graph":
        size_t size()
        Tally tally()
        vector[int] clash()
        bool expand() except +
        vector[Facts] path_to_final(size_t) except +
        void count_plays() except +
        vector[uint64_t] plays(Facts, size_t) except +
        vector[Facts] successors(Facts) except +
        Distances measure(size_t) except +

    CGraph* new_graph(System&, Facts, Options, size_t, int (*)(void*) except -1, void*) except +


cdef int call(void* function) except -1:
    (<object>function)()
    return 0


cdef list keys(vector[Facts] states):
    return [tuple(state) for state in <list>states]


cdef class Graph:
    cdef unique_ptr[CGraph] graph
    cdef object poll

    def __init__(self, game, start, options, size_t memory, poll, int bound):
        cdef System system
        options, system.estimates = {**options, "bound": bound}, game.estimates
        system.sizes, system.needs, system.sets = game.sizes, game.needs, game.sets
        system.goals, system.labels, system.followers = game.goals, game.labels, game.followers
        system.symmetries, system.rotations = game.symmetries, game.rotations
        self.poll = poll
        self.graph.reset(new_graph(system, start, options, memory, call, <void*>poll))

    @property
    def size(self):
        return self.graph.get().size()

    @property
    def finals(self):
        cdef Tally tally = self.graph.get().tally()
        return tally.all, tally.rotations, tally.distinct

    @property
    def is_graded(self):
        return self.graph.get().tally().is_graded

    @property
    def next_bound(self):
        return self.graph.get().tally().next_bound

    @property
    def clash(self):
        return self.graph.get().clash()

    def expand(self):
        return self.graph.get().expand()

    def path_to_final(self, size_t number):
        return keys(self.graph.get().path_to_final(number))

    def count_plays(self):
        self.graph.get().count_plays()

    def plays(self, Facts state, size_t depth):
        cdef vector[uint64_t] limbs = self.graph.get().plays(state, depth)
        return sum([int(limbs[i]) << 64 * int(i) for i in range(limbs.size())])

    def successors(self, Facts state):
        return keys(self.graph.get().successors(state))

    def measure(self, size_t wanted):
        cdef Distances found = self.graph.get().measure(wanted)
        return found.counts, found.dead, keys(found.farthest)
