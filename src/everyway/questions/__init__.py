"""The questions that can be asked about a puzzle, beyond counting and listing its solutions.

A question is one file, named after its command. The file holds the function for the Python
interface, the type of its answer, and a `COMMAND` that declares its command line. One line in
everyway/__init__.pyi registers both the function and the command. placements.py is a short example.

The other files serve the questions. command.py and replies.py have the parts of a declaration,
inquiry.py runs searches under one time limit, and ranking.py numbers the solutions. dates.py does
the counting for `calendar`, and game_orders.py does the work of `orders` for games.
"""
