"""Loads a puzzle from any file, and reads and writes other programs' files."""
