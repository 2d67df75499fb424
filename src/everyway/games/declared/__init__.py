"""A user's own `Game` as a puzzle."""
