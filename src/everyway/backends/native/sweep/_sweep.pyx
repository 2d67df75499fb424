# cython: language_level=3
"""The bridge to the C++ sweep. _sweep.pyi describes it. All long work releases the GIL.

A C++ class whose name a Python class takes is declared here with a C in front.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector


cdef extern from "sweep.hpp" namespace "everyway::sweep" nogil:
    cdef enum Order:
        pass

    cdef enum SumKind "everyway::sweep::Sum::Kind":
        pass

    cdef enum GraphKind "everyway::sweep::Graph::Kind":
        pass

    cdef struct Term:
        int literal
        int64_t weight

    cdef struct Edge:
        int a, b, literal

    cdef cppclass Sum:
        vector[Term] terms
        int64_t low, high
        SumKind kind
        int guard

    cdef cppclass Graph:
        GraphKind kind
        vector[int] nodes
        vector[Edge] edges

    cdef cppclass CProblem "everyway::sweep::Problem":
        vector[char] hidden
        vector[Sum] sums
        vector[Graph] graphs
        vector[int] fixed_true
        void simplify(vector[int]) except +

    cdef cppclass Budget "everyway::Budget":
        size_t used, limit

    cdef struct Arrival:
        size_t place, source "from"
        int choice

    cdef cppclass CSweep "everyway::sweep::Sweep":
        CSweep(CProblem&, Order, size_t, bool, size_t) except +
        bool advance(double) except +
        vector[Arrival] arrivals_at(int, size_t)
        vector[uint64_t] number_at(int, size_t)
        int chosen(int, int)
        Budget memory
        int step, steps
        vector[vector[uint64_t]] factors
        vector[int] factor_steps
        double skipped, spent, ahead


cdef object whole(vector[uint64_t]& limbs):
    """The number that has these limbs."""
    return int.from_bytes((<char*>limbs.data())[: 8 * limbs.size()], "little") if limbs.size() else 0


cdef class Problem:
    cdef CProblem problem

    def __init__(self, hidden):
        self.problem.hidden = hidden

    def add_constraints(self, constraints):
        cdef Sum* own
        cdef int literal
        for literals, low, high in constraints:
            PyErr_CheckSignals()
            self.problem.sums.resize(self.problem.sums.size() + 1)
            own = &self.problem.sums.back()
            own.low, own.high = low, high
            own.terms.reserve(len(literals))
            for literal in literals:
                own.terms.push_back(Term(literal, 1))

    def add_sum(self, terms, low, high, int kind, int guard):
        cdef Sum own
        own.low, own.high, own.kind, own.guard = low, high, <SumKind>kind, guard
        for literal, weight in terms:
            own.terms.push_back(Term(literal, weight))
        self.problem.sums.push_back(own)

    def add_graph(self, int kind, nodes, edges):
        cdef Graph graph
        graph.kind, graph.nodes = <GraphKind>kind, nodes
        for a, b, literal in edges:
            graph.edges.push_back(Edge(a, b, literal))
        self.problem.graphs.push_back(graph)

    def simplified(self, vector[int] image):
        cdef Problem simpler = Problem(())
        with nogil:
            simpler.problem = self.problem
            simpler.problem.simplify(image)
        return simpler


cdef class Sweep:
    cdef unique_ptr[CSweep] sweep
    cdef readonly object factors
    cdef object fixed

    def __init__(self, Problem problem not None, int order, size_t memory, bool keep, size_t beam):
        self.fixed = [v for v in problem.problem.fixed_true if not problem.problem.hidden[v]]
        with nogil:
            self.sweep.reset(new CSweep(problem.problem, <Order>order, memory, keep, beam))

    def advance(self, double seconds, size_t memory):
        cdef CSweep* sweep = self.sweep.get()
        sweep.memory.limit = memory
        with nogil:
            done = sweep.advance(seconds * 1e9)
        if done:
            self.factors = [whole(sweep.factors[i]) for i in range(sweep.factors.size())]

    @property
    def fraction(self):
        return self.sweep.get().step / self.sweep.get().steps

    @property
    def spent(self):
        return self.sweep.get().spent / 1e9

    @property
    def seconds(self):
        return (self.sweep.get().spent + self.sweep.get().ahead) / 1e9

    @property
    def memory(self):
        return self.sweep.get().memory.used

    @property
    def skipped(self):
        return self.sweep.get().skipped

    def solution(self, rank):
        cdef CSweep* sweep = self.sweep.get()
        cdef vector[uint64_t] limbs
        cdef size_t place = 0
        true, factors = list(self.fixed), dict(zip(sweep.factor_steps, self.factors))
        # From the end backwards, the rank falls within the ways of one arrival at each step.
        for step in reversed(range(sweep.steps)):
            if step + 1 in factors:
                rank, own = divmod(rank, factors[step + 1])
            for arrival in sweep.arrivals_at(step, place):
                limbs = sweep.number_at(step, arrival.source)
                if own < (ways := whole(limbs)):
                    break
                own -= ways
            place = arrival.source
            if arrival.choice:
                true.append(sweep.chosen(step, arrival.choice))
        return tuple(sorted(true))
