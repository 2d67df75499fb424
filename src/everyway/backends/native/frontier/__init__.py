"""The frontier counter, which counts and ranks a model's solutions without listing them."""
