"""The kinds of puzzle. A family knows no solver, and no other code asks which family it has."""

#: Each is a folder here, whose `file.read` makes a puzzle from the table of a TOML file.
FAMILIES = ("packing", "neighbours", "sliding")
