"""The ways to write 1 as a sum of five unit fractions, in falling order of size."""

from itertools import pairwise

from everyway import Custom, Model


def puzzle():
    model, x = Model(), []
    top, bottom = 1, 1  # what is left is top / bottom
    for place, most in enumerate([5, 8, 18, 84, 1806]):
        x.append(model.integer(place, 2, most))
        top, bottom = top * x[-1] - bottom, bottom * x[-1]
        model.require(top > 0 if place < 4 else top == 0)
    for a, b in pairwise(x):
        model.require(a <= b)
    return Custom(model, expect={"all": 147})
