# cython: language_level=3
"""Connects Python to the C++ frontier counter for any model. _counter.pyi describes the interface.

All long work releases the GIL.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector


cdef extern from "counter.hpp" namespace "everyway::frontier" nogil:
    cdef enum VariableOrder:
        pass

    cdef enum SumKind "everyway::frontier::SumConstraint::Kind":
        pass

    cdef enum GraphKind "everyway::frontier::GraphConstraint::Kind":
        pass

    cdef struct WeightedLiteral:
        int literal
        int64_t weight

    cdef struct GraphEdge:
        int a, b, literal

    cdef cppclass SumConstraint:
        vector[WeightedLiteral] terms
        int64_t low, high
        SumKind kind
        int guard

    cdef cppclass GraphConstraint:
        GraphKind kind
        vector[int] nodes
        vector[GraphEdge] edges

    cdef cppclass CProblem "everyway::frontier::CountingProblem":
        vector[char] hidden
        vector[SumConstraint] sums
        vector[GraphConstraint] graphs
        SumConstraint exponent
        vector[int] fixed_true
        void simplify(vector[int]) except +

    cdef cppclass MemoryBudget "everyway::MemoryBudget":
        size_t used, limit

    cdef struct Arrival:
        size_t place, source "from"
        int choice

    cdef cppclass CCounter "everyway::frontier::ModelCounter":
        CCounter(CProblem&, VariableOrder, size_t, bool, size_t) except +
        bool advance(double) except +
        vector[Arrival] arrivals_at(int, size_t)
        vector[uint64_t] number_at(int, size_t)
        int chosen(int, int)
        MemoryBudget memory
        int step, steps
        vector[vector[uint64_t]] factors
        vector[int] factor_steps
        double skipped, spent, ahead


cdef object from_limbs(vector[uint64_t]& limbs):
    """Returns the number that has these 64-bit digits, the lowest first."""
    if limbs.empty():
        return 0
    return int.from_bytes((<char*>limbs.data())[: 8 * limbs.size()], "little")


cdef class CountingProblem:
    cdef CProblem problem

    def __init__(self, hidden):
        self.problem.hidden = hidden

    def add_constraints(self, constraints):
        cdef SumConstraint* constraint
        cdef int literal
        for literals, low, high in constraints:
            PyErr_CheckSignals()
            self.problem.sums.resize(self.problem.sums.size() + 1)
            constraint = &self.problem.sums.back()
            constraint.low, constraint.high = low, high
            constraint.terms.reserve(len(literals))
            for literal in literals:
                constraint.terms.push_back(WeightedLiteral(literal, 1))

    def add_sum(self, terms, low, high, int kind, int guard):
        cdef SumConstraint constraint
        constraint.low, constraint.high = low, high
        constraint.kind = <SumKind>kind
        constraint.guard = guard
        for literal, weight in terms:
            constraint.terms.push_back(WeightedLiteral(literal, weight))
        self.problem.sums.push_back(constraint)

    def add_graph(self, int kind, nodes, edges):
        cdef GraphConstraint graph
        graph.kind, graph.nodes = <GraphKind>kind, nodes
        for a, b, literal in edges:
            graph.edges.push_back(GraphEdge(a, b, literal))
        self.problem.graphs.push_back(graph)

    def simplified(self, vector[int] image, exponent=()):
        cdef CountingProblem simpler = CountingProblem(())
        with nogil:
            simpler.problem = self.problem
        for literal, weight in exponent:
            simpler.problem.exponent.terms.push_back(WeightedLiteral(literal, weight))
        with nogil:
            simpler.problem.simplify(image)
        return simpler


cdef class ModelCounter:
    cdef unique_ptr[CCounter] counter
    cdef readonly object factors
    cdef object fixed, fixed_exponent

    def __init__(self, CountingProblem problem not None, int order, size_t memory, bool keep, size_t beam):
        self.fixed = [v for v in problem.problem.fixed_true if not problem.problem.hidden[v]]
        self.fixed_exponent = -problem.problem.exponent.low
        with nogil:
            self.counter.reset(
                new CCounter(problem.problem, <VariableOrder>order, memory, keep, beam)
            )

    def advance(self, double seconds, size_t memory):
        cdef CCounter* counter = self.counter.get()
        counter.memory.limit = memory
        with nogil:
            done = counter.advance(seconds * 1e9)
        if done:
            self.factors = [from_limbs(counter.factors[i]) for i in range(counter.factors.size())]
            self.factors[0] <<= self.fixed_exponent

    @property
    def fraction(self):
        return self.counter.get().step / self.counter.get().steps

    @property
    def spent(self):
        return self.counter.get().spent / 1e9

    @property
    def seconds(self):
        return (self.counter.get().spent + self.counter.get().ahead) / 1e9

    @property
    def memory(self):
        return self.counter.get().memory.used

    @property
    def skipped(self):
        return self.counter.get().skipped

    def solution(self, rank):
        cdef CCounter* counter = self.counter.get()
        cdef vector[uint64_t] limbs
        cdef size_t place = 0
        true = list(self.fixed)
        factors = dict(zip(counter.factor_steps, self.factors))
        # The rank is a mixed-radix number with a digit, `within`, for each factor. Going backwards,
        # each step subtracts the ways of one arrival after another from the digit. The arrival in
        # which it runs out gives the step's choice, and the entry of the layer before.
        for step in reversed(range(counter.steps)):
            if step + 1 in factors:
                rank, within = divmod(rank, factors[step + 1])
            for arrival in counter.arrivals_at(step, place):
                limbs = counter.number_at(step, arrival.source)
                ways = from_limbs(limbs)
                if within < ways:
                    break
                within -= ways
            place = arrival.source
            if arrival.choice:
                true.append(counter.chosen(step, arrival.choice))
        return tuple(sorted(true))
