"""Integers of over a thousand values in every verb, which version 2 gave a variable for each."""

from everyway import Model


def puzzle():
    model = Model()
    x = model.integer("x", 0, 1100)
    on = [model.variable(n) for n in range(4)]
    y, z = model.integer("y", -1100, 0, shown=False), model.integer("z", 0, 2)
    model.require(x > 1094)
    model.require(x != 1098)
    model.at_most(3, set(on))
    model.require((x == 1099) | (x < 1100) | on[0])
    model.require((y > -1100) | (z == 1))
    model.any_of([(x == 1097) ^ on[1] ^ on[2], y <= -1099])
    model.table([y, z], [(-1100, 0), (-1100, 1), (-3, 2)])
    model.all_different([x, z + 1095])
    model.require(on[3] == (x >= 1097))
    return model
