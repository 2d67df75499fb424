"""The pieces of a solution together with the slides that take them apart."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from everyway.grids.grid import Motion
from everyway.grids.slides import Slide
from everyway.solids.slides import final_parts, level


class Assembly(tuple[Any, ...]):
    """The placed pieces of a solution, with the slides that take them apart.

    It is a tuple of the placements, so that it can be used wherever a solution's moves are.
    """

    slides: tuple[Slide, ...]

    @classmethod
    def of(cls, pieces: Iterable[Any], slides: Iterable[Slide]) -> Self:
        assembly = cls(pieces)
        assembly.slides = tuple(slides)
        return assembly

    @classmethod
    def in_order(cls, pieces: Sequence[Any], slides: Sequence[Slide]) -> Self:
        """Makes an assembly whose pieces are in building order: the first to come out is last."""
        order = [piece for part in final_parts(len(pieces), slides) for piece in part]
        position = {old: new for new, old in enumerate(order)}.__getitem__
        renumbered = (
            Slide(tuple(sorted(map(position, moved))), by, leaves) for moved, by, leaves in slides
        )
        return cls.of(map(pieces.__getitem__, order), renumbered)

    @cached_property
    def level(self) -> tuple[int, ...]:
        return level(len(self), self.slides)

    def turned(self, motion: Motion, pieces: Iterable[Any]) -> Self:
        """Returns the assembly turned or mirrored by the motion. `pieces` are already turned."""
        ways = motion.apply([slide.by for slide in self.slides]) if self.slides else []
        both = zip(self.slides, ways, strict=True)
        return self.of(pieces, (Slide(moved, by, leaves) for (moved, _, leaves), by in both))

    def json_fields(self) -> dict[str, Any]:
        slides = [
            {"pieces": list(pieces), "by": list(by), **({"leaves": True} if leaves else {})}
            for pieces, by, leaves in self.slides
        ]
        return {"level": list(self.level), "slides": slides}
