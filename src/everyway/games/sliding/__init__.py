"""Sliding blocks: Klotski, the 8-puzzle, Rush Hour.

A *mark* is the letter or word that stands for one cell in a picture of the board. Pieces of one
shape that the goal does not name are *copies*, and are of one *kind*, which has the name of the
first of them. A *way* is a step of one cell, as `(rows, columns)`. The *metric* says what counts as
one move. Under `tiles`, several pieces may have one mark, and are then copies even if the goal has
that mark. They are named as in `O#1` and `O#2`.
"""
