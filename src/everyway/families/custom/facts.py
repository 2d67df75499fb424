"""Shows the solutions of a user's model as text and as JSON, and reads facts that users type.

A solution is a set of facts. A true Boolean's fact is its label, and an integer's fact is the pair
`(label, value)`.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from everyway.families.facts import Spelling, jsonable, plain_name
from everyway.modelling.model import Model
from everyway.modelling.numbering import Digit, Numbering
from everyway.modelling.rules import Fact
from everyway.modelling.terms import Domain
from everyway.support.errors import InputError, brief
from everyway.support.text import json_text


class Facts:
    """The facts that one model can have, with the ways to read and write them."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.numbering = Numbering("", {model.labels[n]: n for n in model.shown})
        #: Returns a fact as JSON. It is cached, because the same facts recur in many solutions.
        self.json: Callable[[Fact], str] = lru_cache(len(model.shown) + 1)(
            lambda fact: json_text(jsonable(fact))
        )
        self._narrow_facts: set[Any] = {
            model.labels[variable]
            for integer in model.integers.values()
            if isinstance(integer, Domain)
            for variable in integer.literals
        }

    @cached_property
    def examples(self) -> list[Fact]:
        """Every fact, except that a wide integer has only those of its least and greatest value."""
        examples: list[Fact] = []
        for label in self.numbering.numbers:
            if not isinstance(label, Digit):
                examples.append(label)
            elif label.place == 0:
                examples += [(label.integer, label.values[0]), (label.integer, label.values[-1])]
        return examples

    def is_shown(self, fact: Fact) -> bool:
        return fact in self.numbering.numbers or self.numbering.is_wide(fact)

    def is_integer(self, fact: Fact) -> bool:
        """Returns whether the fact is the value of an integer."""
        return fact in self._narrow_facts or self.numbering.is_wide(fact)

    def label(self, fact: Any) -> Hashable:
        """Returns the label of the Boolean or the integer that the fact is about."""
        label: Hashable = fact[0] if self.is_integer(fact) else fact
        return label

    def values(self, facts: Iterable[Any]) -> dict[Hashable, int]:
        """Returns the value of each integer among the facts, by its label."""
        is_integer = self.is_integer if self.numbering.wide else self._narrow_facts.__contains__
        return dict(filter(is_integer, facts))

    def json_values(self, facts: Iterable[Fact]) -> dict[str, int]:
        """Returns `values` with text as keys. It uses `repr` if `str` would merge two labels."""
        values = self.values(facts)
        by_text = {str(label): value for label, value in values.items()}
        return by_text if len(by_text) == len(values) else {repr(k): v for k, v in values.items()}

    def text(self, fact: Any) -> str:
        """Returns the fact as a user would type it, such as `0,3=5`."""
        if self.is_integer(fact):
            return f"{plain_name(fact[0])}={fact[1]}"
        return plain_name(fact)

    def parse(self, given: Any) -> Fact:
        """Returns the fact that `given` is, or that it spells with any brackets and separators."""
        if self.numbering.is_wide(given):
            fact: Fact = given
            return fact
        # The index lacks the values of wide integers, so the one that was typed is added to it.
        value = re.search(r"(-?[0-9]{1,19})\W*$", given) if isinstance(given, str) else None
        if value and self.numbering.wide:
            wide = filter(self.numbering.is_wide, ((x, int(value[1])) for x in self.numbering.wide))
            facts = dict.fromkeys([*self.examples, *wide])
            return Spelling(facts, self.text, self._unknown).parse(given)
        return self._spelling.parse(given)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.examples, self.text, self._unknown)

    def _unknown(self, given: object) -> InputError:
        example = "".join(f"; one is {self.text(fact)}" for fact in self.examples[:1])
        return InputError(f"{brief(given)} is no shown variable, and no value of one{example}")
