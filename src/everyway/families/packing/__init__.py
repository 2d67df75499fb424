"""The packing family: puzzles in which pieces fill a board.

A *placement* is a piece lying on certain cells, and footprints.py has a compact form of it, the
*footprint*. A *pose* is one orientation of a piece, with its *paint*: the colour of each of its
cells. A piece is *given* if it is placed in advance. The *rim* is the cells at the edge of the
board. An *open* cell is a labelled one that stays uncovered, such as today's date in a calendar
puzzle. The *worth* of a piece is what it adds to the number that is maximised.
"""
