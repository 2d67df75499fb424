"""The name under which output/plot.py imports `Comparison`."""

from everyway.questions.compare import Comparison as Comparison
