"""Draws scenes as text for a terminal, and as SVG. It does not depend on any family of puzzles.

A *patch* is a set of cells that is drawn as one thing, such as a piece or a hole, and a *scene* is
a list of patches on a grid (scene.py). A *marked* patch is highlighted, as the latest move is. A
*solid* board has three dimensions, and is drawn layer by layer.

Text is made of *blocks*, which are rectangles of characters (canvas.py), and terminal.py lays them
out. SVG is made of *stamps*, which are uses of a shape that is defined once (stamps.py). svg.py
turns patches into stamps, and sheet.py lays the pictures out on a sheet, and
paging.py cuts that into pages.
"""
