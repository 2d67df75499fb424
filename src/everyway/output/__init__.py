"""Writes files for the user: pictures, web pages, plots, and pieces to print or to cut."""
