from everyway import Model


def puzzle():
    m = Model()
    a, b, _c = (m.variable(n) for n in "abc")
    m.require(a or b)
    return m
