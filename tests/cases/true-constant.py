# A clause that holds True always holds. Right: all = 2, or a refusal.
from everyway import Custom, Model


def puzzle():
    m = Model()
    lamp = m.variable("lamp")
    m.any_of([lamp, True])
    return Custom(m, expect={"all": 2})
