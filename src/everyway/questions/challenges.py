"""The name under which output/booklet.py imports `Challenge`."""

from everyway.questions.clues import Challenge as Challenge
