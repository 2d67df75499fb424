"""Spells wide integers out: gives each of their values a variable, as a narrow integer has.

That is needed for a symmetry that changes their values, and for an exact cover. With all of them
spelled out, a model is also just what it was in version 2 of the CNF encoding, on which stored
checkpoints and certificates depend.
"""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from everyway.modelling.constraints import Renaming
from everyway.modelling.formula import Edge, Formula
from everyway.modelling.linear import Linear
from everyway.modelling.numbering import Digit
from everyway.modelling.terms import TRUE, Digits, Domain
from everyway.support import limits

M = TypeVar("M", bound=Formula)


def spelled_out(model: M, labels: Iterable[Hashable] | None = None) -> M:
    """Returns the model with narrow integers in place of those with these labels, by default all.

    An integer with more values than the limit `DOMAIN` stays wide.
    """
    candidates = model.widths.integers if labels is None else labels
    chosen = {
        label: domain
        for label in candidates
        if isinstance(domain := model.integers[label], Digits)
        and len(domain.values) <= limits.DOMAIN
    }
    if not chosen:
        return model
    values = sum(len(domain.values) for domain in chosen.values())
    limits.require(values, limits.VARIABLES, "values of integers that need a variable for each")
    keys = {domain.key for domain in chosen.values()}
    # These say that a chosen integer has one value, or that it is inside or outside one range.
    replaced = {
        position: compound
        for position, compound in enumerate(model.compounds)
        if isinstance(compound, Linear)
        and len(compound.terms) == 1
        and compound.terms[0].domain.key in keys
        and (compound.low == compound.high or abs(compound.truth) == TRUE)
    }
    twin = type(model)()
    renaming = _add_variables(twin, model, chosen, replaced.values())
    _add_constraints(twin, model, chosen, replaced, renaming)
    for position, compound in enumerate(model.compounds):
        if position not in replaced:
            twin.compounds.append(compound.renamed(renaming))
    twin.size = max(twin.size, model.size)
    twin.edges = [Edge(ends, renaming.literal(literal)) for ends, literal in model.edges]
    if model.objective:
        twin.objective = model.objective._replace(cost=renaming.terms(model.objective.cost))
    twin.statistics = {name: renaming.terms(terms) for name, terms in model.statistics.items()}
    twin.widths = model.widths.without(chosen)
    twin.imported_from = model.imported_from
    return twin


def _add_variables(
    twin: Formula, model: Formula, chosen: dict[Hashable, Digits], replaced: Iterable[Linear]
) -> Renaming:
    """Gives the twin its variables and integers, and returns the renaming that leads to them."""
    equalities = {linear.truth: linear for linear in replaced if abs(linear.truth) != TRUE}
    shown = set(model.shown)
    images: dict[int, int] = {}
    renaming = Renaming(images)
    for number, label in enumerate(model.labels[1:], 1):
        if isinstance(label, Digit) and label.integer in chosen:
            if label.place == 0:
                facts = [(label.integer, value) for value in label.values]
                literals = twin.add_variables(facts, number in shown)
                narrow = Domain(tuple(label.values), tuple(literals))
                renaming.domains[chosen[label.integer].key] = narrow
        elif number not in equalities:
            (images[number],) = twin.add_variables([label], number in shown)
    for helper, linear in equalities.items():
        (images[helper],) = renaming.domain(linear.terms[0].domain).literals_for(linear.low)
    images |= {-old: -new for old, new in images.items()}
    twin.integers = {label: renaming.domain(domain) for label, domain in model.integers.items()}
    return renaming


def _add_constraints(
    twin: Formula,
    model: Formula,
    chosen: dict[Hashable, Digits],
    replaced: dict[int, Linear],
    renaming: Renaming,
) -> None:
    """Gives the twin its plain constraints, each at the position that `Widths.steps` has for it."""

    def copy_constraints(start: int, stop: int | None) -> None:
        for constraint in model.constraints[start:stop]:
            literals = renaming.literals(constraint.literals)
            twin.constraints.append(constraint._replace(literals=literals))

    done = 0
    for position, step in model.widths.steps:
        copy_constraints(done, position)
        done = position
        if isinstance(step, tuple) and step[0] in chosen:
            twin.add_constraint(1, 1, twin.integers[step[0]].literals)
            done += len(chosen[step[0]].clauses())
        elif isinstance(step, int) and step in replaced:
            linear = replaced[step].renamed(renaming)
            twin.add_linear(linear.terms, linear.low, linear.high, linear.truth == TRUE)
    copy_constraints(done, None)
