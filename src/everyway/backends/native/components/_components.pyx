# cython: language_level=3
"""Connects Python to the component counter. _components.pyi describes the interface."""

from libc.stdint cimport uint32_t, uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector


cdef extern from "counter.hpp" namespace "everyway::components" nogil:
    cdef cppclass Constraint:
        vector[int] literals
        int low, high

    cdef cppclass CCounter "everyway::components::ComponentCounter":
        uint64_t work
        vector[uint32_t] total
        CCounter(int, vector[int]&, vector[Constraint]&) except +
        bool advance(vector[int]&, uint64_t, size_t) except +
        size_t cached()


cdef class ComponentCounter:
    cdef unique_ptr[CCounter] counter

    def __init__(self, int variables, vector[int] shown, constraints):
        cdef vector[Constraint] copies
        cdef Constraint copy
        for literals, low, high in constraints:
            copy.literals, copy.low, copy.high = literals, low, high
            copies.push_back(copy)
        with nogil:
            self.counter.reset(new CCounter(variables, shown, copies))

    def advance(self, vector[int] assumptions, uint64_t work, size_t memory):
        cdef CCounter* counter = self.counter.get()
        cdef bool is_known
        with nogil:
            is_known = counter.advance(assumptions, work, memory)
        if not is_known:
            return None
        digits = [digit.to_bytes(4, "little") for digit in list(counter.total)]
        return int.from_bytes(b"".join(digits), "little")

    @property
    def work(self):
        return self.counter.get().work

    @property
    def cached(self):
        return self.counter.get().cached()
