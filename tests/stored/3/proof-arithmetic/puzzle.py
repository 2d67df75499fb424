"""Every kind of arithmetic, narrow and wide, so that a change to any encoding is noticed."""

from everyway import Model, element, if_else, maximum, minimum


def puzzle():
    model = Model()
    x, y, z = (model.integer(name, -1, 3) for name in "xyz")
    wide, on = model.integer("wide", -2000, 2000), model.variable("on")
    model.require(wide == x * y * 300 + abs(z - 1) ** 3)
    model.require((wide // y).among([300, 301, 600, 900]) | (wide % 7 == x // z))
    model.require((wide * z > -900) & (element([x, wide, 5], z) != minimum([y, z])))
    model.require(if_else(on, maximum([wide, x]), x + y).among({0, 2, 3, 301, 600}))
    model.regular([on, z, y], "[01]2?[0-3]+")
    model.lex_less([x, wide], [y, 400 * z])
    model.all_different([wide, z + 1, x])
    return model
