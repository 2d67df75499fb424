"""The kinds of puzzle, called families. Each implements the class `Puzzle` of puzzle.py.

A family knows no solver, and code outside it never tests which family a puzzle is of.

A *fact* is one thing that a solution says, such as where a piece lies. It is the label of a true
*shown* variable. Other variables are *helpers*, and solutions that differ only in them count once.
A *picture* in a file is text such as "##/#.", and a *mark* is what it has at one position.
"""
