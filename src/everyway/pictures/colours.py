"""Colours as #rrggbb: those that users name, in English or Japanese, and those of pieces."""

import re
import unicodedata

from everyway.pictures.scene import Patch

# Okabe and Ito's colours for colour-blind readers, then others from Paul Tol's schemes. No set of
# this size is safe for everyone, so a piece always has its name and its border as well.
PALETTE = [
    *["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7"],
    *["#332288", "#99ddff", "#882255", "#bbcc33", "#ffaabb", "#117733", "#dddddd"],
    *["#aa4499", "#44bb99", "#999933", "#eedd88"],
]

_NAMED = {
    "#d7301f": "red r 赤 あか 赤色",
    "#1f6fd0": "blue b 青 あお 青色",
    "#f7d917": "yellow y 黄 きいろ 黄色",
    "#26262b": "black k 黒 くろ 黒色",
    "#ffffff": "white w 白 しろ 白色",
    "#1b9e77": "green g 緑 みどり 緑色",
    "#f28e1c": "orange o 橙 だいだい 橙色 オレンジ",
    "#7b3fa0": "purple violet p v 紫 むらさき 紫色",
    "#f5a3c7": "pink 桃 もも 桃色 ピンク",
    "#8c5a2b": "brown 茶 ちゃ 茶色",
    "#909090": "grey gray 灰 はい 灰色",
    "#6fd6ea": "cyan c 水 みず 水色",
    "#d63bb5": "magenta m",
}
_BY_NAME = {name: colour for colour, names in _NAMED.items() for name in names.split()}
# Recognised as names, but with no colour of their own in pictures.
_OTHERS = "aqua beige cream gold indigo ivory lilac lime maroon navy olive rose silver tan teal"


def named(name: str) -> str | None:
    """The colour of this name, as #rrggbb."""
    return _BY_NAME.get(unicodedata.normalize("NFKC", name).casefold())


def is_colour_name(word: str) -> bool:
    """Whether the word names a colour, even one that pictures do not have."""
    plain = re.sub("^(light|dark)-?", "", word.casefold())
    return bool(named(plain) or plain in _OTHERS.split() or re.fullmatch("#[0-9a-f]{6}", plain))


def colour_of(patch: Patch) -> str | None:
    """The colour that a hole or a marble is named for, or else one from the palette."""
    if patch.colour is None:
        return None
    own = named(patch.label) if patch.kind in ("hole", "marble") else None
    return own or PALETTE[patch.colour % len(PALETTE)]


def paint_colour(name: str) -> str:
    """The colour for a name that cells are painted with: its own, or else one from the palette."""
    return named(name) or PALETTE[sum(map(ord, name)) % len(PALETTE)]


def darkened(colour: str, shade: float) -> str:
    """The colour with this part of black in it."""
    return "#" + bytes(round(level * (1 - shade)) for level in channels(colour)).hex()


def channels(colour: str) -> list[int]:
    """Red, green and blue, each from 0 to 255."""
    return list(bytes.fromhex(colour[1:]))


def is_dark(colour: str) -> bool:
    """Whether white text reads better on it than black."""
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 125
