"""Reads MiniZinc and FlatZinc.

`compiling.py` has the program `minizinc` turn a model and its data into FlatZinc, which is a flat
list of variables and constraints. The folder `library` tells that program which global constraints
to leave whole. `syntax.py` parses FlatZinc, and `reading.py` makes a puzzle of it.
"""
