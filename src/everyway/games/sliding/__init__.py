"""Sliding blocks: Klotski, the 8-puzzle, Rush Hour."""
