"""Tests that the names and JSON keys in the manual exist, since programs rely on them."""

import re

import pytest

import everyway
from everyway.registry import COMMANDS

from helpers.paths import ROOT

NAMES = """
    load packing neighbours sliding count solutions estimate compare save export certify check
    clues challenges placement_counts piece_sets hint hardest sample calendar sweep
    smallest_rectangle move_orders new_neighbours Model Game Custom Rules Symmetry board_symmetries
    value_symmetries Puzzle Solution Result Search EverywayError InputError IllegalMove
    ResourceError CheckFailed minimum maximum element if_else count_by relabellings
    draw read_table from_table cell_geometry colour_code
"""
COMMAND_NAMES = """
    count enumerate sample orders list show hint tree calendar sets placements sweep smallest
    hardest clues generate export verify compare certify check edit
"""


def first(name, **options):
    return next(everyway.solutions(name, **options))


MEMBERS = [
    (
        everyway.Model,
        "variable integer require exactly at_most at_least between any_of implies all_different "
        "table connected cycle path minimise maximise minimize maximize from_cp_sat "
        "regular lex_less lex_less_equal statistic",
    ),
    (lambda: everyway.Game({0: 0}), "move goal"),
    (
        lambda: everyway.load("queens"),
        "name family title source expect notes rules model with_clues",
    ),
    (lambda: everyway.load("pegs").rules, "start moves after solved facts play replay"),
    (lambda: everyway.solutions("soma"), "result finish close __next__ __enter__"),
    (
        lambda: everyway.count("queens"),
        "all rotations distinct complete optimum best at_least horizon stop backend seconds reason "
        "states orders assemblies undecided level group_order statistic by puzzle to_dict to_json",
    ),
    (lambda: first("soma"), "facts values moves orbit symmetric level slides to_dict to_json"),
    (lambda: first("soma").moves[0], "piece cells"),
    (lambda: first("soma", take_apart=True).slides[0], "pieces by leaves"),
    (lambda: first("neighbours").moves[0], "row column colour"),
    (lambda: first("rush-hour").moves[0], "piece rows columns"),
    (lambda: everyway.estimate("neighbours").all, "low likely high"),
    (lambda: everyway.compare("neighbours", backends=["dfs"]), "agree difference runs table"),
    (lambda: everyway.challenges("soma", 1)[0], "puzzle answer clues difficulty"),
    (lambda: everyway.hint("river-crossing"), "ways forced finish remaining best"),
    (lambda: everyway.hardest("river-crossing"), "counts dead states distance farthest"),
    (lambda: everyway.cell_geometry("hex", (0, 0)), "corners centre lattice"),
    (everyway.calendar, "counts is_real"),
    (lambda: everyway.move_orders("neighbours"), "count __iter__"),
]


RESULT = "version puzzle backend complete stop all rotations distinct seconds"
JSON_KEYS = {
    "count mutilated-chessboard": f"{RESULT} reason",
    "count neighbours --backend dfs": "states orders",
    "count neighbours --backend sat": "solver encoding",
    "enumerate soma --limit 1": f"{RESULT} solutions orbit pieces name cells",
    "enumerate sheaf --take-apart": "assemblies level slides by leaves",
    "enumerate neighbours": "final moves row column colour",
    "enumerate rush-hour --limit 1": "optimum moves piece by positions",
    "enumerate magic-squares --set n=3": "true values",
    "enumerate pegs --limit 1": "true picture moves",
    "hint neighbours --finish": "ways forced finish",
}


def test_functions_classes_and_commands():
    assert {*NAMES.split()} <= {*everyway.__all__} and {*COMMAND_NAMES.split()} <= {*COMMANDS}


@pytest.mark.parametrize("make, names", MEMBERS, ids=lambda value: str(value).split()[0])
def test_members(make, names):
    made = make()
    assert [name for name in names.split() if not hasattr(made, name)] == []


@pytest.mark.parametrize("words", JSON_KEYS)
def test_json_keys(words, run):
    keys = re.findall(r'"(\w+)":', run(*words.split(), "--format", "json").out)
    assert [key for key in JSON_KEYS[words].split() if key not in keys] == []


# These pages also name the options of the benchmark and of Dask.
WITH_FOREIGN_OPTIONS = "speed", "long-runs"


def test_each_option_in_the_manual_exists(run):
    pages = (path for path in ROOT.glob("docs/**/*.md") if path.stem not in WITH_FOREIGN_OPTIONS)
    named = {
        flag for page in pages for flag in re.findall(r"`(--[a-z-]+)", page.read_text("utf-8"))
    }
    helps = "".join(run(command, "--help").out for command in COMMANDS)
    assert named - set(re.findall(r"--[a-z-]+", helps)) == set()
