"""The words in which a puzzle is stated: models, rules and grids. They know no solver."""
