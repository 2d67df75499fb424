from everyway import Custom, Model, value_symmetries


def puzzle():
    m = Model()
    x = [m.integer(i, 1, 3) for i in range(3)]
    m.all_different(x)
    return Custom(m, symmetries=value_symmetries("123"))
