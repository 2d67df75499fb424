"""General utilities that know nothing of puzzles: errors, limits, files, cancelling and text."""
