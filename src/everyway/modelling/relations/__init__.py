"""The kinds of compound constraint that arithmetic and imported models make, one kind to a file.

Each relates the values of some terms. `functions.py` makes those that define a result.
"""
