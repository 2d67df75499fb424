# "a or b", with c free. Right: all = 6, or a refusal that names the operator.
from everyway import Custom, Model


def puzzle():
    m = Model()
    a, b, _c = (m.variable(n) for n in "abc")
    m.any_of([a | b])
    return Custom(m, expect={"all": 6})
