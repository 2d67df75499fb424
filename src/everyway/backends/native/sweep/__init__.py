"""Counts the solutions of any model without listing them, if its constraints are local."""
