"""Each method of search gets the puzzle and the options as the user last left them."""

from dataclasses import dataclass

import pytest

import everyway
from everyway import Custom, InputError, Model
from everyway.support import processes


def three_lamps():
    model = Model()
    lamps = [model.variable(number) for number in range(3)]
    model.any_of(lamps)
    return model, lamps


def test_an_objective_that_is_added_after_custom_counts():
    model, lamps = three_lamps()
    puzzle = Custom(model)
    assert "1 constraints" in str(puzzle) and everyway.count(puzzle).all == 7
    model.minimise(sum(lamps))
    model.any_of(lamps[:2])
    result = everyway.count(puzzle)
    assert (result.all, result.optimum, result.complete) == (2, 1, True)
    assert "2 constraints" in str(puzzle)


def test_a_subclass_of_custom_need_not_be_hashable():
    @dataclass
    class Lamps(Custom):
        method: str

        def __post_init__(self):
            super().__init__(three_lamps()[0])

    assert everyway.count(Lamps("greedy")).all == 7


def test_auto_counts_without_listing_although_a_solver_began_the_checkpoint(tmp_path):
    puzzle, path = everyway.load("dominoes", {"board": "10x10"}), tmp_path / "run"
    assert everyway.count(puzzle, backend="clasp", checkpoint=path, limit=1).stop == "limit"
    result = everyway.count(puzzle, checkpoint=path, time_limit=60)
    assert (result.all, result.complete, result.backend) == (258_584_046_368, True, "native")


@pytest.mark.parametrize("backend", ["auto", "native", "dfs", "sat"])
def test_a_game_refuses_an_unknown_encoding(backend):
    with pytest.raises(InputError, match="unknown game encoding"):
        everyway.count("river-crossing", backend=backend, encoding="other")


@pytest.mark.parametrize(
    ("name", "why"), [("neighbours", "not for the family"), ("klotski", "hardest")]
)
def test_a_puzzle_that_takes_no_clues_says_why(name, why):
    with pytest.raises(InputError, match=why):
        everyway.load(name).with_clues([])


def test_a_worker_that_cannot_be_started_is_a_resource_error(monkeypatch):
    def too_many_files(*arguments, **keywords):
        raise OSError("too many open files")

    monkeypatch.setattr(processes, "Popen", too_many_files)
    monkeypatch.setattr("everyway.search.schedule._WARM_UP_SECONDS", 0)
    with pytest.raises(everyway.ResourceError, match="worker process"):
        everyway.count("tetromino", backend="sat", jobs=2)
