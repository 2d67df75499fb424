"""Plan, execute, decode: the one place where puzzles and back ends meet."""
