"""Other programs' files, and models written in Python."""
