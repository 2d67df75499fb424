"""Models and rules, which are the two ways to state a puzzle. Neither knows of any solver."""
