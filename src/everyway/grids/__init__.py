"""The grids on which puzzles lie: their cells, their neighbours and their motions."""
