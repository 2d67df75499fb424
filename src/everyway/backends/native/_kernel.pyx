# cython: language_level=3
"""Connects Python to the C++ algorithms for exact covers. _kernel.pyi describes the interface.

All searching releases the GIL. If a Python class has the name of a C++ class, the C++ class is
declared here with a C in front.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libcpp cimport bool
from libcpp.algorithm cimport sort
from libcpp.memory cimport unique_ptr
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector


cdef extern from "kernel.hpp" namespace "everyway" nogil:
    cdef cppclass Part:
        vector[int] chosen, banned

    cdef cppclass CCover "everyway::Cover":
        vector[int] need, room
        vector[vector[int]] options

    cdef cppclass TrailLevel:
        int chosen, remaining, branches
        vector[int] finished

    cdef cppclass CWeightCounts "everyway::WeightCounts":
        vector[uint64_t] weights
        unordered_map[uint64_t, uint64_t] counts

    cdef cppclass Slice:
        CWeightCounts* histogram
        double deadline
        size_t capacity
        uint64_t count, nodes
        bool stopped
        vector[int] found
        vector[TrailLevel] trail

    cdef struct TreeEstimate:
        double nanoseconds, solutions

    cdef cppclass CSearcher "everyway::Searcher":
        TreeEstimate estimate(size_t, unsigned) except +
        bool search(Part&, Slice&) except +

    cdef enum Status "everyway::CoverCounter::Status":
        DONE "everyway::CoverCounter::DONE", OUT_OF_MEMORY "everyway::CoverCounter::OUT_OF_MEMORY"

    cdef cppclass CCounter "everyway::CoverCounter":
        Status advance(double) except +
        vector[int] solution(vector[uint64_t]) except +
        vector[uint64_t] total
        vector[size_t] shifts
        double fraction, states, states_ahead

    double now()
    vector[int] dead_options(CCover&, Part&) except +
    CSearcher* new_searcher(CCover&, Part&, int, size_t) except +
    CCounter* new_counter(CCover&, Part&, bool, size_t, bool) except +
    bool c_uses_avx2 "everyway::uses_avx2"()


def uses_avx2():
    return c_uses_avx2()


cdef class Cover:
    cdef CCover cover

    def __init__(self, size_t options, items):
        cdef size_t name
        self.cover.options.resize(options)
        for names, need, room in items:
            PyErr_CheckSignals()
            for name in names:
                if not 1 <= name <= options:
                    raise ValueError("no such option")
                self.cover.options[name - 1].push_back(self.cover.need.size())
            self.cover.need.push_back(need)
            self.cover.room.push_back(room)

    def dead(self, masks):
        cdef Part part = self.part(masks)
        cdef vector[int] names
        with nogil:
            names = dead_options(self.cover, part)
        return names

    def masks(self):
        cdef size_t option, item, size = self.cover.options.size() // 8 + 1
        cdef vector[char] data = vector[char](size * self.cover.need.size())
        for option in range(self.cover.options.size()):
            for item in self.cover.options[option]:
                data[item * size + (option + 1) // 8] |= 1 << (option + 1) % 8
        return [
            int.from_bytes(data.data()[item * size : (item + 1) * size], "little")
            for item in range(self.cover.need.size())
        ]

    cdef vector[int] names(self, mask) except *:
        """Returns the options whose bits are set in a mask, in order."""
        cdef size_t name, options = self.cover.options.size()
        cdef bytes data = mask.to_bytes(options // 8 + 1, "little")
        cdef const unsigned char* bits = data
        cdef vector[int] names
        for name in range(1, options + 1):
            if bits[name // 8] >> name % 8 & 1:
                names.push_back(name)
        return names

    cdef Part part(self, masks) except *:
        """Returns the part for a mask of chosen options and a mask of banned ones."""
        cdef Part part
        part.chosen, part.banned = self.names(masks[0]), self.names(masks[1])
        return part


cdef class WeightCounts:
    cdef CWeightCounts histogram

    def __init__(self, weights):
        self.histogram.weights = weights

    def counts(self):
        return self.histogram.counts


cdef class Searcher:
    cdef Cover cover  # kept alive here, as the C++ searcher refers to it
    cdef unique_ptr[CSearcher] searcher

    def __init__(self, Cover cover not None, part, int algorithm, size_t cache_bytes=0):
        self.cover = cover
        cdef Part base = cover.part(part)
        with nogil:
            self.searcher.reset(new_searcher(cover.cover, base, algorithm, cache_bytes))
        if not self.searcher:
            raise NotImplementedError("the algorithm does not suit this cover")

    def estimate(self, size_t width, unsigned seed=0):
        cdef TreeEstimate estimate
        with nogil:
            estimate = self.searcher.get().estimate(width, seed)
        return estimate.nanoseconds / 1e9, estimate.solutions

    def search(self, masks, double seconds, size_t capacity, WeightCounts histogram=None):
        cdef Part part = self.cover.part(masks)
        cdef Slice result
        cdef bool taken
        cdef size_t start = 0, stop, i
        result.deadline, result.capacity = now() + seconds, capacity
        if histogram is not None:
            if histogram.histogram.weights.size() != self.cover.cover.options.size() + 1:
                raise ValueError("each option needs a weight")
            result.histogram, result.capacity = &histogram.histogram, <size_t>-1
        with nogil:
            taken = self.searcher.get().search(part, result)
        if not taken:
            return None
        found = []  # in the kernel's list, a 0 ends each solution
        for stop in range(result.found.size()):
            if not result.found[stop]:
                sort(result.found.begin() + start, result.found.begin() + stop)
                found.append(tuple([result.found[i] for i in range(start, stop)]))
                start = stop + 1
        trail = [(at.chosen, at.finished, at.remaining, at.branches) for at in result.trail]
        # The kernel's trail has the deepest level first, and Python's has the root first.
        return result.count, found, trail[::-1] if result.stopped else None, result.nodes


cdef class CoverCounter:
    cdef unique_ptr[CCounter] counter
    cdef readonly object total

    def __init__(self, Cover cover not None, part, bool greedy, size_t memory, bool keep=False, shifts=()):
        cdef Part base = cover.part(part)
        with nogil:
            self.counter.reset(new_counter(cover.cover, base, greedy, memory, keep))
        if not self.counter:
            raise NotImplementedError("the algorithm does not suit this cover")
        self.counter.get().shifts = shifts

    def advance(self, double seconds):
        cdef CCounter* counter = self.counter.get()
        with nogil:
            status = counter.advance(seconds)
        if status == OUT_OF_MEMORY:
            raise MemoryError
        if status == DONE:
            limbs = [limb.to_bytes(8, "little") for limb in list(counter.total)]
            self.total = int.from_bytes(b"".join(limbs), "little")
        return counter.fraction, counter.states, counter.states_ahead

    def solution(self, rank):
        limbs = [rank >> shift & 0xFFFFFFFFFFFFFFFF for shift in range(0, rank.bit_length(), 64)]
        return tuple(sorted(self.counter.get().solution(limbs)))
