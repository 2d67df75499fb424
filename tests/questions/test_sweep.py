"""Tests of counting over a range of parameters, and of finding the smallest board."""

import everyway


def test_sweeps(run):
    fibonacci = run(
        "sweep", "dominoes", "--set", "board=2x{n}", "--over", "n=1..6", "--format", "bfile"
    )
    assert fibonacci.out == "1 1\n2 2\n3 3\n4 5\n5 8\n6 13\n"
    queens = run("sweep", "queens", "--over", "n=4..8:2", "--format", "csv").out.splitlines()
    assert queens[1:] == ["4,2,2,1,yes", "6,4,2,1,yes", "8,92,24,12,yes"]


def test_a_b_file_holds_no_lower_bound(run):
    ran = run("sweep", "queens", "--over", "n=30..31", "--time-limit", 0.2, "--format", "bfile")
    assert (ran.code, ran.out) == (3, "")


def test_the_smallest_rectangle():
    assert list(everyway.smallest_rectangle("y-pentominoes")) == [(5, 10)]
    assert everyway.smallest_rectangle(everyway.packing("1x1", "tetrominoes")) == {}
