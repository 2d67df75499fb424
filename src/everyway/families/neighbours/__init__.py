"""Neighbours: fill coloured holes with marbles, never in or next to a hole of the same colour.

The code refers to three rules by number:

1. No marble goes into a hole of its own colour.
2. No marble goes next to a hole that has its colour at that time.
3. A filled hole takes the colour of its marble.
"""
