from everyway import Custom, Model, Rules


class Pick(Rules):
    @property
    def start(self):
        return frozenset()

    def moves(self, s):
        return [] if s else ["a", "b"]

    def after(self, s, m):
        return s | {m}

    def solved(self, s):
        return bool(s)

    def facts(self, s):
        return s


def puzzle():
    m = Model()
    m.exactly(1, [m.variable(x) for x in "ab"])
    return Custom(m, rules=Pick())
