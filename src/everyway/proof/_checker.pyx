# cython: language_level=3
"""Connects Python to the C++ proof checker. _checker.pyi describes the interface.

Cython turns the checker's invalid_argument into a ValueError.
"""

from libc.stdint cimport uint32_t
from libcpp.memory cimport unique_ptr
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef extern from "checker.hpp":
    cdef cppclass ProofChecker:
        ProofChecker(uint32_t) except +
        void assume(vector[int]) except +
        void read(string) except +
        void finish() except +


def refute(uint32_t variables, clauses, chunks):
    cdef unique_ptr[ProofChecker] checker
    checker.reset(new ProofChecker(variables))
    for clause in clauses:
        checker.get().assume(clause)
    for chunk in chunks:
        checker.get().read(chunk)
    checker.get().finish()
