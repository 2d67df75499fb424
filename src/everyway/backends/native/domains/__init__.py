"""The finite-domain search, which lists or counts the solutions of any model.

Each variable has a *domain*, which is the set of values that it may still take. Each constraint has
a *propagator*, which removes values that the constraint rules out. The search fixes one shown
variable after another, and propagates after each step. It learns nothing from a dead end, so a node
is cheap: it suits models with many solutions, or with constraints that propagate well.

translation.py describes a problem to the compiled code, and engine.py runs it. In the compiled
code, read store.hpp, then any file of `propagators`, then network.hpp and search.hpp.
"""
