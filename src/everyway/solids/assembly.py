"""The pieces of a solution together with the slides that take them apart."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from everyway.grids.grid import Motion
from everyway.solids.slides import Slide, final_parts, level


class Assembly(tuple[Any, ...]):
    """Placements. It is a tuple of them, since it stands wherever a solution's moves do."""

    slides: tuple[Slide, ...]

    @classmethod
    def of(cls, pieces: Iterable[Any], slides: Iterable[Slide]) -> Self:
        assembly = cls(pieces)
        assembly.slides = tuple(slides)
        return assembly

    @classmethod
    def in_order(cls, pieces: Sequence[Any], slides: Sequence[Slide]) -> Self:
        """With the pieces in the order of building: the first to come out is the last."""
        order = [piece for part in final_parts(len(pieces), slides) for piece in part]
        position = {old: new for new, old in enumerate(order)}.__getitem__
        renumbered = (
            Slide(tuple(sorted(map(position, own))), by, leaves) for own, by, leaves in slides
        )
        return cls.of(map(pieces.__getitem__, order), renumbered)

    @cached_property
    def level(self) -> tuple[int, ...]:
        return level(len(self), self.slides)

    def turned(self, motion: Motion, pieces: Iterable[Any]) -> Self:
        """The image under a motion, given the image of each piece."""
        ways = motion.apply([slide.by for slide in self.slides]) if self.slides else []
        both = zip(self.slides, ways, strict=True)
        return self.of(pieces, (Slide(own, by, leaves) for (own, _, leaves), by in both))

    def json_fields(self) -> dict[str, Any]:
        slides = [
            {"pieces": list(pieces), "by": list(by), **({"leaves": True} if leaves else {})}
            for pieces, by, leaves in self.slides
        ]
        return {"level": list(self.level), "slides": slides}
