"""Marbles that may not go next to their own colour."""
