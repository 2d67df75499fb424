"""Games: puzzles that are solved by a sequence of moves, such as sliding blocks or peg solitaire.

A *play* is a sequence of moves from the start to a goal. A game asks either for its shortest plays,
or for its *finals*, which are the goal states that some play reaches.

It is solved in one of two ways. `states` searches its states breadth first. For a general solver,
unrolling.py writes a model with variables for each point in time, up to a number of moves that is
called the *horizon*. puzzle.py is the place to start reading. system.py defines the terms *place*,
*fact* and *action*, and timeline.py defines *turn* and *twin*.
"""
