"""The products a * b = c, with a < b, that use each digit from 1 to 9 once."""

from everyway import Custom, Model, if_else


def puzzle() -> Custom:
    model = Model()
    digits = [model.integer(place, 1, 9) for place in range(9)]
    short = model.variable("a has one digit")
    model.all_different(digits)

    def number(start, stop):
        return sum(digit * 10**power for power, digit in enumerate(reversed(digits[start:stop])))

    a = if_else(short, number(0, 1), number(0, 2))
    b = if_else(short, number(1, 5), number(2, 5))
    model.require(a * b == number(5, 9))

    def draw(facts):
        values = dict(fact for fact in facts if isinstance(fact, tuple))
        row = [values[place] for place in range(9)]
        split = 1 if "a has one digit" in facts else 2
        return [[*row[:split], "x", *row[split:5], "=", *row[5:]]]

    return Custom(
        model,
        draw=draw,
        title="Pandigital products",
        source="Project Euler, problem 32",
        expect={"all": 9},
    )
