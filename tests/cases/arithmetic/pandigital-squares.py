"""Squares that use each of the ten digits once. The shown square has nine billion values."""

from everyway import Custom, Model


def puzzle():
    model = Model()
    root = model.integer("root", 31623, 99999, shown=False)
    square = model.integer("square", 10**9, 10**10 - 1)
    model.require(square == root**2)
    model.all_different(square // 10**place % 10 for place in range(10))
    return Custom(model, expect={"all": 87})
