"""The questions that can be asked about a puzzle, beyond counting and listing its solutions.

A question is one file, named after its command. The file holds the function for the Python
interface, the type of its answer, and the command. One entry in everyway/registry.py registers both
the function and the command. placements.py is a short example. Words such as *fact*, *orbit* and
*play* are defined in docs/glossary.md. To *refuse* a puzzle is to raise InputError about it.

The other files serve the questions. inquiry.py runs searches under one time limit, and ranking.py
numbers the solutions. dates.py does the counting for `calendar`, challenge.py and booklet.py serve
`clues`, and game_states.py and game_orders.py have what is particular to games.
"""
