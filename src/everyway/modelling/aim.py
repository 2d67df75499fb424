"""What a puzzle asks of its objective, which changes as a search closes in on the optimum."""

from typing import NamedTuple


class Aim(NamedTuple):
    """A puzzle's demand on the value of its objective. The default is for a puzzle with none."""

    has_objective: bool = False
    #: True if only the best solutions count, and the optimum has yet to be found.
    is_open: bool = False
    #: A solution must be at least as good as this value, if there is one.
    bound: int | None = None
    #: Equal to `bound` once it has been proved that no solution is better, and None before that.
    optimum: int | None = None

    @classmethod
    def at_least_as_good_as(cls, value: int | None) -> "Aim":
        """Returns the aim of reaching this value or a better one. None accepts every solution."""
        return cls(has_objective=True, bound=value)

    @classmethod
    def at_optimum(cls, value: int | None) -> "Aim":
        """Returns the aim of reaching the proved optimum, which is None if there is no solution."""
        return cls(has_objective=True, bound=value, optimum=value)


#: The aim with which a puzzle that has an objective starts.
BEST = Aim(has_objective=True, is_open=True)
