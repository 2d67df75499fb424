"""Pictures of puzzles and solutions: for a terminal, as SVG or PNG, and as a web page."""
