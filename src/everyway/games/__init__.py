"""Games: moves as a user declares them, the same in numbers, and their time-indexed model."""
