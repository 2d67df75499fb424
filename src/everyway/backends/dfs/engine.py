"""The engine of the back end `dfs`. It reports each solution with the moves that reached it."""

from everyway.backends.dfs.walk import Walk
from everyway.backends.engine import Engine, Finish, Stream
from everyway.backends.plan import Batch, Outcome, Task
from everyway.modelling.numbering import Numbering
from everyway.modelling.rules import Rules
from everyway.support.cancelling import Deadline


class DfsEngine(Engine):
    """An engine whose one task is a depth-first walk through the states of the rules."""

    def __init__(self, problem: tuple[Rules, Numbering]) -> None:
        self._rules, self._numbering = problem

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        rules = self._rules
        seen = set()  # the solutions so far, if several states can give the same one
        walk = Walk(rules, rules.start, self.plan.memory_mb)
        for solved in walk.solved_states(deadline):
            if not solved:  # the walk only reports that it is still going
                yield Batch(states=walk.states)
                continue
            state, moves = solved
            key = self._numbering.key_of([*rules.facts(state)])
            if key in seen:
                yield Batch(states=walk.states)
                continue
            if rules.solutions_recur:
                seen.add(key)
            yield Batch(task.case, [key], moves=moves, states=walk.states)
        finish(Outcome())
        yield Batch(states=walk.states, orders=walk.orders)


ENGINE = DfsEngine
