"""Games that a user declares in Python with `Game`."""
