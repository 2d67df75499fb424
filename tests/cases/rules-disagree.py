# The rules allow a or b alone (2 solutions); the model forgot at_most (3).
from everyway import Custom, Model, Rules


class R(Rules):
    start = frozenset()

    def moves(self, s):
        return [] if s else ["a", "b"]

    def after(self, s, mv):
        return s | {mv}

    def solved(self, s):
        return bool(s)

    def facts(self, s):
        return s


def puzzle():
    m = Model()
    m.any_of([m.variable("a"), m.variable("b")])
    return Custom(m, rules=R(), expect={"all": 3})
