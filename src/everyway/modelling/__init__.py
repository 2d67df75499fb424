"""Models and rules, which are the two ways to state a puzzle. Neither knows of any solver.

A model has Boolean variables, numbered from 1, and each has a *label* such as `("queen", 2, 3)`.
The *shown* variables tell solutions apart. The others are *helpers*: assignments that differ only
in those are one solution. A *fact* is the label of a shown variable that is true.

A user calls the methods of `Model`, its *verbs*. Its base class `Formula` stores the result, and a
back end gets a frozen copy without labels, the `Problem`.
"""
