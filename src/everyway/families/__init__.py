"""The kinds of puzzle. A family knows no solver."""
