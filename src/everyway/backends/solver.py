"""The engine of a general solver that starts afresh on each task. It has only to enumerate."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence

from everyway.backends.channel import Channel
from everyway.backends.paced import Paced
from everyway.backends.plan import Effort, Task
from everyway.modelling.constraints import Compound
from everyway.modelling.parts import Subproblem, subproblem
from everyway.support.bits import members
from everyway.support.cancelling import Deadline

Emit = Callable[[Sequence[int]], None]


class Solver(Paced):
    """It gets what is left of the model within the task."""

    #: The kinds of compound constraint that it takes whole. It gets all others lowered.
    takes: Collection[type] = ()

    @abstractmethod
    def enumerate(
        self, problem: Subproblem, emit: Emit, deadline: Deadline, effort: Effort
    ) -> None:
        """Emits the true variables of each solution once, in order. It returns only if that is all.

        It adds to the effort what it knows, even if it is stopped.
        """

    def solve(self, task: Task, channel: Channel, deadline: Deadline, effort: Effort) -> None:
        further: list[Compound] = [*self.leaders, *filter(None, [self.plan.preference])]
        problem, original = subproblem(self.model, task.part, further)
        fixed = members(task.part.true)
        is_renumbered = original != list(range(len(self.model.labels)))

        def emit(true: Sequence[int]) -> None:
            own = true[: bisect_right(true, problem.variables)]
            if is_renumbered:
                own = sorted([*fixed, *map(original.__getitem__, own)])
            channel.put(tuple(own))

        self.enumerate(problem.lowered(self.takes), emit, deadline, effort)
