"""A puzzle designer's questions, as thin layers over the models and back ends."""
