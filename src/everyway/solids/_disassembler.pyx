# cython: language_level=3
"""Connects Python to the C++ disassembler. _disassembler.pyi describes the interface.

All searching releases the GIL.
"""

from libc.stdint cimport uint64_t
from libcpp cimport bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector

ctypedef vector[int] Assembly


cdef extern from "disassembler.hpp" namespace "everyway::solids" nogil:
    cdef cppclass SubsetSlide:
        vector[int] pieces
        int axis, distance
        bool leaves

    cdef cppclass PlacedPiece:
        vector[int] cells
        uint64_t groups
        bool is_always_grouped

    cdef cppclass CDisassembler "everyway::solids::Disassembler":
        bool take_apart(Assembly&, size_t, int (*)(void*) except -1 nogil, void*) except +
        vector[bool] sift(vector[Assembly]&, double) except +
        vector[SubsetSlide] slides

    CDisassembler* new_disassembler(vector[vector[int]]&, vector[PlacedPiece]&, int) except +


cdef int call(void* function) except -1 with gil:
    (<object>function)()
    return 0


cdef class Disassembler:
    cdef unique_ptr[CDisassembler] search
    cdef int placements, most_pieces

    def __init__(self, cells, footprints, groups, int most_pieces):
        cdef vector[PlacedPiece] placements = vector[PlacedPiece](len(footprints))
        cdef size_t number
        for number, (footprint, name) in enumerate(footprints):
            placements[number].cells = footprint
            placements[number].groups, placements[number].is_always_grouped = groups[name]
        self.placements = len(footprints)
        self.most_pieces = most_pieces
        self.search.reset(new_disassembler(cells, placements, most_pieces))

    cdef int read(self, tuple key, Assembly& assembly) except -1:
        cdef int number
        if len(key) > self.most_pieces:
            raise ValueError("too many pieces")
        assembly.reserve(len(key))
        for number in key:
            if not 1 <= number <= self.placements:
                raise ValueError("no such placement")
            assembly.push_back(number)
        return 0

    def sift(self, keys, double seconds):
        cdef vector[Assembly] assemblies = vector[Assembly](len(keys))
        cdef vector[bool] locked
        cdef size_t number
        for number, key in enumerate(keys):
            self.read(key, assemblies[number])
        with nogil:
            locked = self.search.get().sift(assemblies, seconds)
        return locked

    def take_apart(self, key, size_t memory, poll):
        cdef Assembly assembly
        cdef bool comes_apart
        self.read(key, assembly)
        with nogil:
            comes_apart = self.search.get().take_apart(assembly, memory, call, <void*>poll)
        if comes_apart:
            return [(s.pieces, s.axis, s.distance, s.leaves) for s in self.search.get().slides]
        return None
