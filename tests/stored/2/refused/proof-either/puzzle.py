from everyway import Model


def puzzle():
    model = Model()
    a, b, c = map(model.variable, "abc")
    model.require(a or b)
    model.at_most(1, {~a, ~b, c})
    return model
