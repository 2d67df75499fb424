# 2a + c + d = 2, with b free. Right: all = 4, or a refusal.
from everyway import Custom, Model


def puzzle():
    m = Model()
    a, _b, c, d = (m.variable(n) for n in "abcd")
    m.exactly(2, [2 * a, c, d])
    return Custom(m, expect={"all": 4})
