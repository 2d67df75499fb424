"""Writes the pieces of a packing for making them: as solids to print, or as outlines to cut."""
