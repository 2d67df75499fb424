"""Writes files for the user: pictures, web pages, booklets, plots and exported puzzles."""
