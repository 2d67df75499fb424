# Exactly one of two pairs is fully on. Right: all = 6, or a refusal.
from everyway import Custom, Model


def puzzle():
    m = Model()
    p, q, r, s = (m.variable(n) for n in "pqrs")
    m.exactly(1, [p and q, r and s])
    return Custom(m, expect={"all": 6})
