"""The compiled search of a game's states. It starts at graph.hpp."""
