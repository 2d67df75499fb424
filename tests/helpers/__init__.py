"""Code that the test files share: brute-force oracles, random puzzles and small utilities."""
