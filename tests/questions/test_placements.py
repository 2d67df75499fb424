"""Tests of the question of where each piece can lie."""

import everyway


def test_single_placements_in_the_tetromino_box():
    having = list(everyway.placement_counts("tetromino").values())
    assert (len(having), having.count(1), having.count(0)) == (429, 4, 25)
    assert everyway.clues("tetromino", fewest=True).title.endswith("with 1 clue")
