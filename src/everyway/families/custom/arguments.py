"""Checks the models and the clues that a user passes to `Custom`, and a statistic's name."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from everyway.families.custom.facts import Facts
from everyway.modelling.expressions import Expression
from everyway.modelling.model import Model
from everyway.modelling.numbering import Numbering
from everyway.modelling.terms import Term
from everyway.support.errors import InputError, brief, unknown


def clue_labels(model: Model, given: object) -> frozenset[Hashable]:
    """Returns the labels that a user gave as `clues`. Each must be that of a shown variable."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"`clues` takes a list of labels, not {brief(given)}")
    facts = Facts(model)
    shown = list(dict.fromkeys(map(facts.label, facts.examples)))
    labels = list(given)
    known = set(shown)
    for label in labels:
        if isinstance(label, Expression) or not isinstance(label, Hashable) or label not in known:
            example = "".join(f", such as {brief(other)}" for other in shown[:1])
            raise InputError(
                f"`clues` takes the labels of shown variables{example}, and not {brief(label)}"
            )
    return frozenset(labels)


def statistic_terms(model: Model, name: str) -> tuple[Term, ...]:
    """Returns the declared statistic of this name, or else the shown integer of this label."""
    shown = set(model.shown)
    sums: dict[str, tuple[Term, ...]] = {
        label: (Term(integer),)
        for label, integer in model.integers.items()
        if isinstance(label, str) and integer.literals[0] in shown
    }
    if not (sums := sums | model.statistics):
        advice = "there is none, and a model in Python can declare one with model.statistic"
        raise InputError(f"unknown statistic {brief(name)}; {advice}")
    if name not in sums:
        raise unknown("statistic", name, sums)
    return sums[name]


def refuse_two_meanings(model: Model) -> None:
    """Refuses a Boolean variable whose label is also the fact of a wide integer's value."""
    for label in filter(Numbering("", model.numbers).is_wide, model.numbers):
        raise InputError(f"two variables have the label {brief(label)}")


def by_encoding(given: Any) -> dict[str, Model]:
    """Returns a user's model or models by name, with the same numbers for their shown variables."""
    has_names = isinstance(given, Mapping) and given
    named: dict[Any, Any] = dict(given) if has_names else {"direct": given}
    for name, model in named.items():
        if not isinstance(model, Model):
            raise InputError(f"expected a Model, or a dict of them by name, not {brief(model)}")
        if not isinstance(name, str) or not name.strip() or "," in name:
            raise InputError(f"an encoding's name must be text with no comma, not {brief(name)}")
    models: dict[str, Model] = {name.casefold(): model for name, model in named.items()}
    if len(models) < len(named):
        raise InputError("two encodings have the same name, but for letter case")
    (first_name, first), *others = models.items()
    if not others:
        return models
    labels = [first.labels[variable] for variable in first.shown]
    for name, model in others:
        both = f"the encodings {brief(first_name)} and {brief(name)}"
        if unshared := set(labels) ^ {model.labels[variable] for variable in model.shown}:
            label = brief(min(unshared, key=repr))
            raise InputError(f"{both} must show the same variables, and only one has {label}")
        if bool(first.objective) != bool(model.objective):
            raise InputError(f"of {both}, only one has an objective")
    return {name: model.renumbered(labels) for name, model in models.items()}
