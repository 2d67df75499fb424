"""Taking apart: which assemblies of cubes come apart by straight slides, and how.

An *assembly* is a way in which the pieces fit into the shape. With the option `take_apart`, only
the assemblies that also come apart count as solutions, and the others are *locked*.

A *slide* moves some pieces together along one axis. They *leave* if they can go on for ever, which
is a *separation*. A *part* is a set of pieces that have not been separated; at first, all pieces
form one part. A *group* names pieces that the puzzle allows to stay together. puzzle.py is the
place to start reading.
"""
