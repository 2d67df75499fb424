"""Lamps in a row, of which no two neighbours are lit."""
