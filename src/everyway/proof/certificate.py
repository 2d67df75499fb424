"""The files of a certificate, and the formula that its proof refutes.

A certificate is a folder with a puzzle, a list of its solutions, a CNF formula which says that the
puzzle has a further solution, and a DRAT proof that this formula is unsatisfiable. The writer and
the checker both use this module, so that they build the same formula.
"""

from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

from everyway.modelling.blocking import Blocker
from everyway.modelling.cnf import Clause, encode
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.terms import FALSE

VERSION = 1

MANIFEST = "manifest.json"
SOLUTIONS = "solutions.jsonl"
FORMULA = "formula.cnf"
PROOF = "proof.drat"
SUFFIXES = (".toml", ".xmpuzzle", ".dlx", ".cnf", ".py", ".fzn")
FILES = (MANIFEST, SOLUTIONS, FORMULA, PROOF, *("puzzle" + suffix for suffix in SUFFIXES))


def formula(
    model: Model, solutions: Iterable[Key], optimum: int | None = None
) -> tuple[int, list[Clause]]:
    """Returns the number of variables and the clauses of the formula to refute.

    The formula is satisfiable if the model has a solution besides those given, or one that is
    better than the optimum. It uses no pruning and no symmetry.
    """
    is_better = []
    if objective := model.objective:
        cost = None if optimum is None else objective.cost_of(optimum)
        model = model.with_cost(None, cost)
        if cost is not None:
            # A listed solution might beat the optimum with other values of the helper variables.
            # The clause that blocks it must not exclude that case.
            better = model.literal_for_linear(objective.cost, None, cost - 1)
            is_better = [] if better == FALSE else [better]
    variables, clauses = encode(model)
    blocker = Blocker(model.constraints, model.shown)
    return variables, clauses + [blocker.clause(key) + is_better for key in solutions]


def digest(path: Path) -> str:
    """The file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
