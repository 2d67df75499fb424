"""Pieces to make, in millimetres: solids to print, and outlines to cut."""
