"""Finds a model's symmetries, as the automorphisms of a graph of its constraints' forms.

The graph has a vertex for each literal, and for each form and each of its roles. A role is joined
to its form and to the literals that have it, and a literal to its negation. Colours keep the kinds
apart, so an automorphism maps each shown variable to a shown variable, and never to a negation.
"""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import repeat, starmap
from typing import Any

from everyway.modelling.problem import Problem
from everyway.modelling.terms import FALSE, TRUE, Digits, Term
from everyway.support.background import on_stop
from everyway.support.cancelling import Cancelled, Deadline, cancellable
from everyway.support.errors import CheckFailed
from everyway.support.memory import SolverMemory
from everyway.symmetry.forms import Forms, sum_form
from everyway.symmetry.group import Permutation

EdgeList = list[tuple[int, int]]


def find_symmetries(
    problem: Problem,
    deadline: Deadline,
    memory_mb: int | None,
    kept: Iterable[Sequence[Term]] = (),
    wide: Iterable[Digits] = (),
) -> list[Permutation]:
    """Returns generators of the symmetries of the problem's forms that also keep the sums `kept`.

    The `wide` integers may change places, but their digits stay together and in order.

    igraph cannot be stopped, so it runs in a child process, which may take `memory_mb`. If that is
    None it runs here, which saves some hundredths of a second. A stop raises Cancelled.
    """
    with deadline.watching():
        sums = [*enumerate(kept), *((integer.values, [Term(integer)]) for integer in wide)]
        forms = Forms(problem, starmap(sum_form, sums))
        vertices, colours, edges = _graph(problem, forms)
        question = colours, edges, len(problem.shown), len(vertices)
        found = (
            _automorphisms(*question)
            if memory_mb is None
            else _in_child(question, deadline, memory_mb)
        )
        generators = []
        for automorphism in found:
            images = dict(zip(vertices, map(vertices.__getitem__, automorphism), strict=True))
            if not forms.are_kept_by(images):
                raise CheckFailed(
                    "an automorphism of the model's graph does not keep its constraints"
                )
            moved = {variable: images[variable] for variable in problem.shown}
            generators.append(tuple(moved.get(v, v) for v in range(max(problem.shown) + 1)))
        return generators


def _graph(problem: Problem, forms: Forms) -> tuple[list[int], list[int], EdgeList]:
    """Returns the forms' vertices with the shown variables first, all colours, and the edges."""
    kinds: dict[int, Hashable] = dict.fromkeys(problem.shown, "shown")
    kinds |= {-variable: "negated" for variable in problem.shown}
    kinds |= dict.fromkeys(forms.open, "open") | {TRUE: "true", FALSE: "false"}
    node = {vertex: number for number, vertex in enumerate(kinds)}
    edges = [(node[vertex], node[-vertex]) for vertex in node if vertex < 0]
    labels = list(kinds.values())
    for tag, roles in cancellable(forms.all):
        form = len(labels)
        labels.append(("form", tag))
        for role, vertices in roles:
            number = form  # The commonest role needs no vertex of its own.
            if role != 1:
                number = len(labels)
                labels.append(("role", role))
                edges.append((number, form))
            edges += zip(repeat(number), map(node.__getitem__, vertices))
    palette: dict[Hashable, int] = {}
    return list(kinds), [palette.setdefault(label, len(palette)) for label in labels], edges


def _automorphisms(colours: list[int], edges: EdgeList, shown: int, own: int) -> list[list[int]]:
    """Returns the generators that move some of the first `shown` vertices, on the first `own`."""
    found = _igraph().GraphBase(len(colours), edges).automorphism_group(color=colours)
    identity = list(range(shown))
    return [generator[:own] for generator in found if generator[:shown] != identity]


@cache
def _igraph() -> Any:
    """Loads just the compiled part of igraph. Importing the package takes ten times as long."""
    package = find_spec("igraph")
    assert package, "igraph is a dependency"
    spec = PathFinder.find_spec("igraph._igraph", package.submodule_search_locations)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _in_child(question: Sequence[object], deadline: Deadline, memory_mb: int) -> list[list[int]]:
    from everyway.support.processes import Child, ChildDied

    memory = SolverMemory(memory_mb)

    def must_stop() -> bool:
        return bool(deadline.reason()) or memory.is_exceeded()

    with suppress(ChildDied), Child(quiet=True) as child, on_stop(must_stop, child.kill):
        return child.call(_automorphisms, *question)
    raise Cancelled(deadline.reason() or "memory")
