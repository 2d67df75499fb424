"""The kinds of compound constraint that each have a method of `Model`, one kind to a file.

A file holds a class derived from `Compound`, and a function that checks a user's arguments and adds
the constraint to a model. One line in `Model` makes that function a method. The kinds that
operators make are in the folder above, because expressions depend on them.
"""
