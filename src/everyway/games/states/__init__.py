"""Searches of a game's states, the nearest first: a compiled one, and one in Python to check it.

A *layer* is all states at one distance from the start. The graph of states is *graded* if every
move leads from one layer to the next. graph.py has the interface of both searches, and graph.hpp is
the entry to the compiled one.
"""
