"""Breadth-first searches of a game's states: a compiled one, and one in Python to check it."""
