"""The engine of the back end `cpsat`."""

from everyway.backends.cpsat.solving import PlainCpSatEngine
from everyway.backends.cpsat.translation import Translation


class CpSatEngine(PlainCpSatEngine):
    """An engine that gives CP-SAT sums, tables and the like whole, and not as clauses."""

    translation = Translation
    takes = Translation.takes


ENGINE = CpSatEngine
