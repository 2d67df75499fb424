"""The component counter, which counts a formula that has no good linear order of its variables.

It fixes one variable, propagates, and splits what is left into *components* that share no variable.
Their counts multiply, and each is remembered, because the same component arises in many branches.
So it suits formulas that are shaped like a tree, on which the frontier counter has too many states.
Components are compared whole, and never by a hash alone, so the count is exact.
"""
