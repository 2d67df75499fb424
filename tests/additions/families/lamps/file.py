"""The smallest family. Its file is `family = "lamps"` and `lamps = 5`."""

from itertools import pairwise

from everyway.families import toml
from everyway.families.custom.puzzle import Custom
from everyway.modelling.model import Model
from everyway.symmetry.group import Symmetry


class Lamps(Custom):
    family = "lamps"

    def __init__(self, count):
        model = Model()
        for pair in pairwise([model.variable(lamp) for lamp in range(count)]):
            model.at_most(1, pair)
        super().__init__(
            model,
            symmetries=[Symmetry(lambda lamp: count - 1 - lamp, mirror=True)],
            draw=lambda lit: [["*" if lamp in lit else "." for lamp in range(count)]],
        )


def read(table):
    entries = toml.table(table, [*toml.COMMON_KEYS, "lamps"])
    puzzle = Lamps(toml.count(toml.required(entries, "lamps")))
    toml.read_common(entries, puzzle)
    return puzzle
