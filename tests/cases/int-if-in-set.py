from everyway import Model


def puzzle():
    m = Model()
    x, y, _z = (m.integer(n, 1, 3) for n in "xyz")
    if x in {1, 2}:
        m.require(y == 1)
    return m
