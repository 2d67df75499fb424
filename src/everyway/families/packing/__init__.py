"""The packing family: puzzles in which pieces fill a board."""
