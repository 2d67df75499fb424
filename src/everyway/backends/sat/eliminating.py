"""Has CaDiCaL eliminate variables from clauses, for a count without listing."""

from collections.abc import Collection, Sequence
from functools import partial

from pysat.process import Processor

from everyway.support import background

# Later rounds find little more.
_ROUNDS = 5


def eliminate(clauses: Sequence[Sequence[int]], kept: Collection[int]) -> list[list[int]]:
    """Returns fewer clauses, which have lost some variables that are not `kept`.

    Their solutions are just those of the given clauses, without the lost variables. So the three
    techniques that remove clauses without keeping that true are turned off.
    """
    if not all(clauses):
        return [[]]
    with Processor(bootstrap_with=list(map(list, clauses))) as processor:
        inexact = dict.fromkeys(["block", "cover", "condition"], False)
        # On the main thread, PySAT would take over Ctrl-C.
        result = background.call(partial(processor.process, _ROUNDS, freeze=list(kept), **inexact))
        return list(result.clauses) if result.status else [[]]
