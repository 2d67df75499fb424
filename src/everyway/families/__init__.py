"""The kinds of puzzle. A family knows no solver, and no other code asks which family it has."""
