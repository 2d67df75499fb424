"""The frontier counter, which counts and ranks a model's solutions without listing them.

It decides the variables in order, by dynamic programming. The *frontier* is the set of constraints
that have both decided and undecided variables. A *state* says how far each of those is met, and a
*layer* holds all states at one point of the order, each with its number of ways to be reached.
counter.hpp works through an example, and counting.py is the entry. To *rank* the solutions is to
number them, so that each can be built from its number.
"""
