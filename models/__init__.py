"""The built-in puzzles."""
