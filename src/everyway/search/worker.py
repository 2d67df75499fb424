"""A worker process. It reads a recipe and then requests; None tells it to hurry."""

from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple

from everyway.backends import backend_named
from everyway.backends.engine import Engine
from everyway.backends.plan import Plan
from everyway.modelling.model import Model
from everyway.support.cancelling import Deadline
from everyway.support.processes import answer, listen
from everyway.symmetry.group import TRIVIAL


class Recipe(NamedTuple):
    """All that it takes to make the same engine in another process."""

    plan: Plan
    model: Model

    @classmethod
    def of(cls, engine: Engine) -> "Recipe":
        """It leaves out what a worker has no use for. Labels might not even unpickle there."""
        model = Model()
        model.labels = [None] * len(engine.model.labels)
        model.shown, model.constraints = engine.model.shown, engine.model.constraints
        model.compounds = engine.model.compounds
        return cls(engine.plan._replace(group=TRIVIAL, jobs=1), model)

    def engine(self) -> Engine:
        """A new engine that follows the plan."""
        engine = backend_named(self.plan.backend).engine(self.model)
        if self.plan.sifting:
            from everyway.solids.sifting import Sifter

            engine = Sifter(engine)
        engine.follow(self.plan)
        return engine


def main() -> None:
    """Answers each request with its outcome, until the parent goes."""
    inbox: SimpleQueue[Any] = SimpleQueue()
    hurry = Deadline()
    listen(lambda message: inbox.put(message) if message else hurry.cancel("closed"))
    engine = inbox.get().engine()
    while True:
        answer(partial(inbox.get().run, engine, hurry))


if __name__ == "__main__":
    main()
