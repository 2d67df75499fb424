"""Pieces of cubes that slide along the axes: orders of building, and taking assemblies apart."""
