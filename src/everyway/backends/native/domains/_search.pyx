# cython: language_level=3
"""Connects Python to the finite-domain search. _search.pyi describes the interface."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.utility cimport pair
from libcpp.vector cimport vector


cdef extern from "search.hpp" namespace "everyway::domains" nogil:
    cdef cppclass Integer "everyway::domains::Description::Integer":
        vector[int64_t] values
        vector[int] literals
        bool is_wide, owns_literals

    cdef cppclass Constraint "everyway::domains::Description::Constraint":
        int kind
        vector[int64_t] terms, numbers
        vector[int] literals

    cdef cppclass CDescription "everyway::domains::Description":
        int booleans, reported
        vector[int] shown
        vector[Integer] integers
        vector[Constraint] constraints

    cdef struct SearchSize:
        double work, solutions

    cdef struct Tallied:
        int64_t value
        uint64_t stabiliser
        bool has_mirror
        uint64_t count

    cdef cppclass Search:
        uint64_t count, nodes
        vector[int] found
        Search(CDescription&) except +
        void start(vector[int]&, int, bool, bool) except +
        vector[Tallied] take_tally() except +
        bool advance(uint64_t, uint64_t) except +
        const vector[int]& decided()
        vector[pair[size_t, double]] open_branches() except +
        SearchSize estimate(uint64_t, unsigned) except +

    cdef int COUNT


cdef class Description:
    cdef CDescription description

    def __init__(self, int booleans, int reported, shown):
        self.description.booleans, self.description.reported = booleans, reported
        self.description.shown = shown

    def add_integer(self, values, literals, bool is_wide, bool owns_literals):
        cdef Integer integer
        integer.values, integer.literals = values, literals
        integer.is_wide, integer.owns_literals = is_wide, owns_literals
        self.description.integers.push_back(integer)
        return self.description.integers.size() - 1

    def add(self, int kind, terms, literals, numbers):
        cdef Constraint constraint
        constraint.kind, constraint.terms = kind, terms
        constraint.literals, constraint.numbers = literals, numbers
        self.description.constraints.push_back(constraint)

    def add_counts(self, constraints):
        cdef Constraint constraint
        constraint.kind = COUNT
        constraint.numbers.resize(2)
        for literals, low, high in constraints:
            PyErr_CheckSignals()
            constraint.literals = literals
            constraint.numbers[0], constraint.numbers[1] = low, high
            self.description.constraints.push_back(constraint)


cdef class DomainSearch:
    cdef Description description  # kept alive here, as the C++ search refers to it
    cdef unique_ptr[Search] search

    def __init__(self, Description description not None):
        self.description = description
        with nogil:
            self.search.reset(new Search(description.description))

    def start(self, literals, int heuristic, bool is_lazy, bool is_in_order):
        self.search.get().start(literals, heuristic, is_lazy, is_in_order)

    def advance(self, uint64_t work, uint64_t capacity):
        cdef Search* search = self.search.get()
        cdef bool has_finished
        cdef int number
        with nogil:
            has_finished = search.advance(work, capacity)
        found, true = [], []
        for number in search.found:
            if number:
                true.append(number)
            else:
                found.append(tuple(true))
                true = []
        search.found.clear()
        return has_finished, found

    def take_tally(self):
        cdef vector[Tallied] tally = self.search.get().take_tally()
        return [(row.value, row.stabiliser, row.has_mirror, row.count) for row in tally]

    def estimate(self, uint64_t work, unsigned seed):
        cdef SearchSize size
        with nogil:
            size = self.search.get().estimate(work, seed)
        return size.work, size.solutions

    def remainder(self):
        return self.search.get().decided(), self.search.get().open_branches()

    @property
    def count(self):
        return self.search.get().count

    @property
    def nodes(self):
        return self.search.get().nodes

    @property
    def depth(self):
        return self.search.get().decided().size()
