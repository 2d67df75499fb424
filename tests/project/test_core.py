"""The core that docs/internals.md lists is small, stands alone, and counts on CP-SAT."""

import ast
import re
import subprocess
import sys
from itertools import product

from helpers.paths import ROOT

SOURCE = ROOT / "src"
SECTION = (
    (ROOT / "docs/internals.md")
    .read_text("utf-8")
    .partition("## The core")[2]
    .partition("\n## ")[0]
)
FILES = [SOURCE / path for path in re.findall(r"\(\.\./src/(\S+\.py)\)", SECTION)]
MODULES = {".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in FILES}

# Counts the ways to light lamps in a ring of six so that no two neighbours are lit.
PROGRAM = """
import sys

from everyway.backends.cpsat.solving import PlainCpSatEngine
from everyway.backends.engine import Monitor
from everyway.backends.plan import Plan
from everyway.modelling.constraints import Constraint
from everyway.modelling.problem import Problem
from everyway.search.schedule import Schedule
from everyway.support.cancelling import Deadline
from everyway.symmetry.census import ListedCensus
from everyway.symmetry.group import Group

lamps = range(1, 7)
problem = Problem(6, lamps, [Constraint((lamp, lamp % 6 + 1), 0, 1) for lamp in lamps])
turns = [(0, *((lamp + by) % 6 + 1 for lamp in range(6))) for by in range(6)]
flips = [(0, *((by - lamp) % 6 + 1 for lamp in range(6))) for by in range(6)]
group = Group([], [(turn, False) for turn in turns] + [(flip, True) for flip in flips])

engine, monitor = PlainCpSatEngine(problem), Monitor(Deadline())
engine.follow(engine.settle(Plan("cpsat", group=group, may_use_symmetry=True), monitor))
census = ListedCensus(group, engine.plan.cases)
for batch in Schedule(engine, monitor).run():
    for witness in batch.found:
        list(census.add(witness, batch.case))
print(census.all, census.rotations, census.distinct)
print(*(name for name, module in sys.modules.items() if not hasattr(module, "__path__")))
"""


def is_allowed(module):
    return module in MODULES or module.startswith("everyway.support")


def test_the_core_imports_only_itself_and_support():
    """Imports inside functions and those for type checkers count too."""
    outside = []
    for path in FILES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for module in [getattr(node, "module", None) or name.name for name in node.names]:
                    if module.startswith("everyway") and not is_allowed(module):
                        outside.append((path.name, module))
    assert outside == []


def test_the_core_is_small():
    assert 2000 < sum(path.read_text("utf-8").count("\n") for path in FILES) <= 2650


def test_the_core_alone_gives_the_three_counts():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    counts, loaded = map(str.split, ran.stdout.splitlines())
    rings = [r for r in product([0, 1], repeat=6) if not any(r[n] and r[n - 1] for n in range(6))]

    def least_turn(ring):
        return min(ring[n:] + ring[:n] for n in range(6))

    turned = set(map(least_turn, rings))
    flipped = {min(ring, least_turn(ring[::-1])) for ring in turned}
    assert list(map(int, counts)) == [len(rings), len(turned), len(flipped)]
    ours = {name for name in loaded if name.startswith("everyway.") and "support" not in name}
    assert ours == {*MODULES, "everyway.registry"}  # the package itself lists its names from that
