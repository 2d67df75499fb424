"""The interface through which a search's time and its number of solutions are estimated."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from everyway.support.cancelling import Deadline

# Python takes about this long to decode one solution of a listing.
_SECONDS_TO_DECODE = 3e-5
# That may be wrong by this factor, since solutions differ in size.
_DECODING_MARGIN = 3
# A compiled search's time may be wrong by this factor, since the machine's speed and the gain from
# a cache are only guessed.
_SEARCH_MARGIN = 4


class Range(NamedTuple):
    """An estimate with its bounds."""

    low: float
    likely: float
    high: float  # infinite if the samples set no bound


class Trial(NamedTuple):
    """The figures of a real run that was stopped after a moment."""

    seconds: float
    build_seconds: float  # the part of `seconds` that went by before the search began
    all: int  # this and the next count the solutions that it found
    distinct: int


class Sampler(ABC):
    """A source of random samples of the search that one engine has planned."""

    @abstractmethod
    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Yields random estimates of the seconds on one core, and of the number of solutions."""

    @abstractmethod
    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        """Adjusts the sampled seconds for costs that samples miss or overstate, such as set-up."""


def with_decoding(seconds: Range, solutions: float) -> Range:
    """Returns a compiled search's time, with margins, if Python decodes this many solutions."""
    decoding = solutions * _SECONDS_TO_DECODE
    low = seconds.low / _SEARCH_MARGIN + decoding / _DECODING_MARGIN
    return Range(low, seconds.likely + decoding, (seconds.high + decoding) * _SEARCH_MARGIN)
