"""Neighbours: fill coloured holes with marbles, never in or next to a hole of the same colour."""
