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
GREY = "#888888"  # for a patch that has no colour

# Pieces of different colours are different pieces, so only synonyms share a value.
_NAMED = {
    "#d7301f": "red r 赤 あか 赤色 🔴 🟥",
    "#1f6fd0": "blue b 青 あお 青色 🔵 🟦",
    "#f7d917": "yellow y 黄 きいろ 黄色 🟡 🟨",
    "#26262b": "black k 黒 くろ 黒色 ⚫",
    "#ffffff": "white w 白 しろ 白色 ⚪",
    "#1b9e77": "green g 緑 みどり 緑色 🟢 🟩",
    "#f28e1c": "orange o 橙 だいだい 橙色 オレンジ 🟠 🟧",
    "#7b3fa0": "purple p 紫 むらさき 紫色 🟣 🟪",
    "#9a5fe0": "violet v",
    "#f5a3c7": "pink 桃 もも 桃色 ピンク",
    "#8c5a2b": "brown 茶 ちゃ 茶色 🟤 🟫",
    "#909090": "grey gray 灰 はい 灰色",
    "#6fd6ea": "cyan c 水 みず 水色",
    "#d63bb5": "magenta m",
    "#3fe3e3": "aqua",
    "#2fd5c8": "turquoise",
    "#8cc8f5": "sky",
    "#e3d3ae": "beige",
    "#fbf1cf": "cream",
    "#fffdeb": "ivory",
    "#d9a917": "gold",
    "#40309c": "indigo",
    "#c4a2dc": "lilac",
    "#9be02b": "lime",
    "#7d1a24": "maroon",
    "#16286e": "navy",
    "#7c7f23": "olive",
    "#e8688c": "rose",
    "#c4c6cc": "silver",
    "#cfa772": "tan",
    "#12808a": "teal",
}
_BY_NAME = {name: colour for colour, names in _NAMED.items() for name in names.split()}
_QUALIFIERS = "pale|deep|bright|hot|neon|royal|baby|sea|mid|sky(?=b)|navy(?=b)|lime(?=g)"
_SHADE = 0.4  # the part of white in a light colour, and of black in a dark one


def named(name: str) -> str | None:
    """The colour of this name, as #rrggbb. It may be light or dark, or be in that form itself."""
    plain = unicodedata.normalize("NFKC", name).casefold().removesuffix("\ufe0f")
    if re.fullmatch("#[0-9a-f]{6}", plain):
        return plain
    if not (shaded := re.fullmatch(r"(light|dark)[-_ ]?(.+)", plain)):
        return _BY_NAME.get(plain)
    if (colour := _BY_NAME.get(shaded[2])) is None:
        return None
    return _mixed(colour, 0 if shaded[1] == "dark" else 255, _SHADE)


def is_colour_name(word: str) -> bool:
    return named(word) is not None


def colours_in_name(name: str) -> tuple[str, ...]:
    """All that a piece's name says of its colour, as in "red2", "LightBlueL" or "pale_pink".

    A colour is given as #rrggbb, and a word that qualifies one as itself. A letter alone names a
    shape, as the pentominoes P, V, W and Y do.
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    words = re.findall(rf"(?:light|dark)[-_ ]?[a-z]+|{_QUALIFIERS}|[^\W\d_]+|[^\x00-\x7f]", spaced)
    long = (word for word in words if len(word) > 1 or not word.isascii())
    said = [named(word) or word for word in long if named(word) or re.fullmatch(_QUALIFIERS, word)]
    return tuple(said) if any(word.startswith("#") for word in said) else ()


def colour_in_name(name: str) -> str | None:
    """The colour in which to draw a piece that is named for one."""
    return next((word for word in colours_in_name(name) if word.startswith("#")), None)


def colour_of(patch: Patch) -> str | None:
    """The patch's own colour, that of a hole's or a marble's name, or one from the palette."""
    if not isinstance(patch.colour, int):
        return patch.colour
    own = named(patch.label) if patch.kind in ("hole", "marble") else None
    return own or PALETTE[patch.colour % len(PALETTE)]


def own_colour(number: int) -> str:
    """The palette's colour for this number, changed invisibly each time the palette repeats."""
    repeats, index = divmod(number, len(PALETTE))
    return f"#{int(PALETTE[index][1:], 16) ^ repeats:06x}"


def paint_colour(name: str) -> str:
    """The colour for a name that cells are painted with: its own, or else one from the palette."""
    return named(name) or PALETTE[sum(map(ord, name)) % len(PALETTE)]


def darkened(colour: str, shade: float) -> str:
    """The colour with this part of black in it."""
    return _mixed(colour, 0, shade)


def _mixed(colour: str, grey: int, part: float) -> str:
    """The colour with this part of a grey in it, from 0 for black to 255 for white."""
    return "#" + bytes(round(level * (1 - part) + grey * part) for level in channels(colour)).hex()


def channels(colour: str) -> list[int]:
    """Red, green and blue, each from 0 to 255."""
    return list(bytes.fromhex(colour[1:]))


def is_dark(colour: str) -> bool:
    """Whether white text reads better on it than black."""
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 125
