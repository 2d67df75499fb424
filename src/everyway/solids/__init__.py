"""Taking apart: which assemblies of cubes come apart by straight slides, and how.

An *assembly* is a way in which the pieces fit into the shape. With the option `take_apart`, only
the assemblies that also come apart count as solutions. puzzle.py is the place to start reading.
"""
