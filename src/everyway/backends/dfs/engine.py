"""Walks the rules as one task, and reports each solution with the moves that reached it."""

from everyway.backends.dfs.walk import Walk
from everyway.backends.engine import Engine, Finish, Stream
from everyway.backends.plan import Batch, Outcome, Task
from everyway.modelling.numbering import Numbering
from everyway.modelling.rules import Rules
from everyway.support.cancelling import Deadline


class Dfs(Engine):
    def __init__(self, problem: tuple[Rules, Numbering]) -> None:
        self._rules, self._numbering = problem

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        rules, seen = self._rules, set()
        walk = Walk(rules, rules.start, self.plan.memory_mb)
        for solved in walk.solved_states(deadline):
            if not solved or (key := self._numbering.key_of([*rules.facts(solved[0])])) in seen:
                yield Batch(states=walk.states)
                continue
            if rules.solutions_recur:
                seen.add(key)
            yield Batch(task.case, [key], 0, solved[1], walk.states)
        finish(Outcome())
        yield Batch(states=walk.states, orders=walk.orders)


ENGINE = Dfs
