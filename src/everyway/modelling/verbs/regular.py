"""The constraint that a list of integers is a word that a finite automaton accepts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from everyway.modelling.arguments import Sums, read_terms
from everyway.modelling.constraints import Assignment, Gates
from everyway.modelling.encoding import equals
from everyway.modelling.formula import Formula
from everyway.modelling.patterns import Transition, automaton_for
from everyway.modelling.relations.relation import Relation
from everyway.modelling.terms import FALSE, TRUE, Term
from everyway.support.cancelling import cancellable


@dataclass
class Automaton(Relation):
    """The rule that the values of the terms lead from the state `start` to a final state.

    It is deterministic: no two transitions have the same state and the same value.
    """

    start: int
    transitions: tuple[Transition, ...]
    finals: tuple[int, ...]

    noun = "a regular expression or an automaton"

    def holds(self, assignment: Assignment) -> bool:
        values = self.values(assignment)
        after = {(state, value): following for state, value, following in self.transitions}
        state: int | None = self.start
        for value in values:
            if state is not None:
                state = after.get((state, value))
        return state in self.finals

    def steps(self) -> list[list[Transition]]:
        """Returns for each term the transitions that some accepted word takes there."""
        leaving = defaultdict(list)
        for transition in self.transitions:
            leaving[transition[0]].append(transition)
        values = {value for _, value, _ in self.transitions}
        steps = []
        states = {self.start}
        for term in cancellable(self.terms):
            possible = {value for value in values if FALSE not in term.literals_for(value)}
            steps.append(
                [t for state in sorted(states) for t in leaving[state] if t[1] in possible]
            )
            states = {following for _, _, following in steps[-1]}
        states = set(self.finals)
        for step in reversed(steps):
            step[:] = [transition for transition in step if transition[2] in states]
            states = {state for state, _, _ in step}
        return steps

    def decompose(self, gates: Gates) -> None:
        """Adds a helper for each state and each transition that is possible at each position."""
        is_in = {self.start: TRUE}
        for term, step in zip(self.terms, self.steps(), strict=True):
            leaving, reading, arriving = defaultdict(list), defaultdict(list), defaultdict(list)
            for state, value, following in step:
                is_taken = gates.all_of(is_in[state], equals(gates, term, value))
                leaving[state].append(is_taken)
                reading[value].append(is_taken)
                arriving[following].append(is_taken)
            for state, literal in is_in.items():
                gates.clause(-literal, *leaving[state])
            is_in = {state: gates.any_of(*literals) for state, literals in arriving.items()}
            # The rest is implied, but shows a solver at once which values are impossible.
            gates.clause(*is_in.values())
            for value, literal in () if term.is_wide else term.choices():
                gates.clause(-literal, *reading[value])


def regular(self: Formula, xs: Sums, pattern: str) -> None:
    """The values of `xs`, each one digit, match the regular expression from end to end."""
    add_automaton(self, read_terms(self, xs, "regular"), *automaton_for(pattern))


def add_automaton(
    model: Formula,
    terms: Sequence[Term],
    start: int,
    transitions: Iterable[Transition],
    finals: Iterable[int],
) -> None:
    """Adds an automaton that is known to be deterministic."""
    automaton = Automaton(tuple(terms), start, tuple(sorted(transitions)), tuple(sorted(finals)))
    if terms:
        model.add_compound(automaton, len(terms) * len(automaton.transitions))
    elif start not in automaton.finals:
        model.add_clause([])
