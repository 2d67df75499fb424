"""Sorts the labels of a board into kinds, such as months and days. A date has one of each kind."""

from collections.abc import Mapping, Sequence

_MONTHS = "january february march april may june july august september october november december"


def month_of(label: str) -> int | None:
    """Returns the index from 0 of the month that the label names or abbreviates, if any."""
    word = label.casefold().rstrip(".")
    months = (n for n, name in enumerate(_MONTHS.split()) if name.startswith(word))
    return next(months, None) if len(word) > 2 else None


def kinds_to_choose(
    labels: Mapping[str, bool], dice: Sequence[Sequence[str]]
) -> dict[str, list[str]]:
    """Returns the labels of each kind: of each die, or else of "month", "day" and "other".

    `labels` says of each label whether its cell stays uncovered already, as with --open. Such a
    label's kind is left out.
    """
    kinds = {f"die {number}": list(die) for number, die in enumerate(dice, 1)}
    if not kinds:
        kinds = {"month": [], "day": [], "other": []}
        for label in labels:
            if label.isdecimal():
                kinds["day"].append(label)
            elif month_of(label) is not None:
                kinds["month"].append(label)
            else:
                kinds["other"].append(label)
    return {
        kind: names for kind, names in kinds.items() if names and not any(map(labels.get, names))
    }
