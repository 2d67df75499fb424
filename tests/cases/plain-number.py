from everyway import Model


def puzzle():
    m = Model()
    _a, b, c = (m.variable(n) for n in "abc")
    m.exactly(2, [b, c, 1])
    return m
