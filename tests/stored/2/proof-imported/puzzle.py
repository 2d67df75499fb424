"""Every constraint of OR-Tools whose import differs between versions 2 and 3."""

from ortools.sat.python import cp_model

from everyway import Model


def puzzle():
    cp = cp_model.CpModel()
    a, b, c = (cp.new_int_var(1, 4, name) for name in "abc")
    product, quotient, rest, most, item = (cp.new_int_var(-99, 99, "") for _ in range(5))
    wide, on = cp.new_int_var(0, 10**6, "wide"), cp.new_bool_var("on")
    cp.add_multiplication_equality(product, [a, b])
    cp.add_division_equality(quotient, product - 3, c)
    cp.add_modulo_equality(rest, product, 3)
    cp.add_max_equality(most, [quotient, rest])
    cp.add_element(c - 1, [a, b, 2, 3], item)
    cp.add(wide == 1000 * a + item)
    cp.add_automaton([a, b], 0, [0, 1], [(0, 1, 1), (0, 2, 0), (1, 3, 0)]).only_enforce_if(on)
    cp.add_all_different(a, most, item)
    return Model.from_cp_sat(cp, [a, b, c, on])
