"""Tests of the counts in a search tree, and of its picture."""

from xml.etree.ElementTree import parse

import pytest
from hypothesis import given

import everyway
from everyway.questions.tree import grow
from everyway.support.cancelling import Deadline

from helpers import brute_force as brute
from helpers.effort import tries
from helpers.random_puzzles import marble_games, neighbours_puzzle, packing_puzzle, packings
from helpers.svg import texts


def test_the_tree_adds_up(run):
    lines = run("tree", "tetromino", "--depth", 1).out.splitlines()
    beneath = [line.split(": ")[1].split()[0] for line in lines]
    assert beneath[0] == "3106" and sum(int(n) for n in beneath[1:] if n != "dead") == 3106


@pytest.mark.parametrize("name", ["tetromino", "neighbours", "pegs"])
def test_the_tree_is_drawn_and_says_when_it_is_cut(name, run):
    ran = run("tree", name, "--depth", 4, "--nodes", 20, "-o", "tree.svg")
    labels = texts(parse("tree.svg"))
    assert "cut at 20 nodes" in ran.err and any("is cut" in text for text in labels)
    assert sum(text.endswith(("solution", "solutions", "dead end")) for text in labels) == 20


def test_dead_ends_are_marked(run):
    assert "dead end" in run("tree", "tetromino").out


@tries(40)
@given(packings())
def test_a_tree_of_a_packing(case):
    data, solutions = case
    tree = grow(packing_puzzle(data), 2, 12, Deadline())
    assert tree.root.solutions == len(solutions)
    for node in tree.root.walk():
        if len(node.children) == node.branches:
            assert node.solutions == node.solved + sum(child.solutions for child in node.children)
        if not data.optional:
            assert node.solutions == sum(s.issuperset(node.moves) for s in solutions)


@tries(40)
@given(marble_games())
def test_a_tree_and_the_orders_of_neighbours(game):
    puzzle, finals = neighbours_puzzle(*game), brute.neighbours(*game)
    for node in grow(puzzle, 2, 8, Deadline()).root.walk():
        assert node.solutions == sum(final.issuperset(node.moves) for final in finals)
    assert everyway.move_orders(puzzle).count() == sum(finals.values())
