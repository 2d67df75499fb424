"""The driver: it runs a puzzle's method under the user's options, and reports the result."""
