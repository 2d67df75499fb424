"""Draws scenes as text for a terminal, and as SVG. It knows no puzzle."""
