from everyway import Model


def puzzle():
    m = Model()
    a, b, c = (m.variable(n) for n in "abc")
    if a == b:
        m.require(c)
    return m
