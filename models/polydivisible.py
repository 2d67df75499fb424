"""The digits of a base once each, so that the first k of them make a multiple of k.

In base ten, only 3816547290 does.
"""

from everyway import Custom, Model


def puzzle(base: int = 10) -> Custom:
    model, number = Model(), 0
    digits = [model.integer(place, 0, base - 1) for place in range(base)]
    model.all_different(digits)
    for length, digit in enumerate(digits, 1):
        number = base * number + digit
        model.require(number % length == 0)
    return Custom(
        model,
        title="The pandigital polydivisible number",
        source="A classic; the nine-digit form is 381654729",
        expect={"all": 1} if base == 10 else None,
    )
