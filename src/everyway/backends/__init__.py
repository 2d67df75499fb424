"""The ways to search. A back end knows no puzzle, and is the only importer of its solver."""
