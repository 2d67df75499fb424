"""Draws scenes as text for a terminal, and as SVG. It does not depend on any family of puzzles."""
