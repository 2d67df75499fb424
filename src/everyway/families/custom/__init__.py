"""The family of puzzles that users state as a model of their own."""
