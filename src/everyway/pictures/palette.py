"""Colours, as #rrggbb."""

from everyway.pictures.colours import named
from everyway.pictures.scene import Patch

# Okabe and Ito's colours for colour-blind readers, then others from Paul Tol's schemes. No set of
# this size is safe for everyone, so a piece always has its name and its border as well.
PALETTE = [
    *["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7"],
    *["#332288", "#99ddff", "#882255", "#bbcc33", "#ffaabb", "#117733", "#dddddd"],
    *["#aa4499", "#44bb99", "#999933", "#eedd88"],
]


def colour_of(patch: Patch) -> str | None:
    if patch.colour is None:
        return None
    own = named(patch.label) if patch.kind in ("hole", "marble") else None
    return own or PALETTE[patch.colour % len(PALETTE)]


def channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def is_dark(colour: str) -> bool:
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 125
