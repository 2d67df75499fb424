"""The name under which scripts/_measure.py imports `blank`."""

from everyway.questions.calendar import blank as blank
