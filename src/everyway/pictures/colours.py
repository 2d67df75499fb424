"""Chooses colours, as #rrggbb: from names in English or Japanese, or else from a palette."""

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

# Pieces of one shape are merged if their colours are equal, so only synonyms share a value.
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
# Words that make another colour of the one that follows, as in "pale pink" or "skyblue".
_QUALIFIERS = "pale|deep|bright|hot|neon|royal|baby|sea|mid|sky(?=b)|navy(?=b)|lime(?=g)"
# The fraction of white in a light colour, and of black in a dark one. More would tell the shades
# apart better, and the hues less well.
_SHADE = 0.4


def named(name: str) -> str | None:
    """Returns the colour for a name such as "red", "light blue" or "#ff8800", or else None."""
    plain = unicodedata.normalize("NFKC", name).casefold().removesuffix("\ufe0f")
    if re.fullmatch("#[0-9a-f]{6}", plain):
        return plain
    shaded = re.fullmatch(r"(light|dark)[-_ ]?(.+)", plain)
    if not shaded:
        return _BY_NAME.get(plain)
    colour = _BY_NAME.get(shaded[2])
    return colour and mixed(colour, _SHADE, 0 if shaded[1] == "dark" else 255)


def is_colour_name(word: str) -> bool:
    return named(word) is not None


def colours_in_name(name: str) -> tuple[str, ...]:
    """Returns all that a piece's name says about its colour, as in "red2" or "pale_pink".

    A colour is returned as #rrggbb, and a word that qualifies one as itself. A single letter is not
    taken for a colour, because it names a shape, as the pentominoes P, V, W and Y do.
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    words = re.findall(rf"(?:light|dark)[-_ ]?[a-z]+|{_QUALIFIERS}|[^\W\d_]+|[^\x00-\x7f]", spaced)
    long = (word for word in words if len(word) > 1 or not word.isascii())
    said = [named(word) or word for word in long if named(word) or re.fullmatch(_QUALIFIERS, word)]
    return tuple(said) if any(word.startswith("#") for word in said) else ()


def colour_in_name(name: str) -> str | None:
    """Returns the first colour in a piece's name, or None if it has none."""
    return next((word for word in colours_in_name(name) if word.startswith("#")), None)


def colour_of(patch: Patch) -> str | None:
    """Returns the colour in which to draw the patch, or None if it has none.

    A number picks from the palette, except that a hole or a marble whose label names a colour gets
    that colour.
    """
    if not isinstance(patch.colour, int):
        return patch.colour
    by_name = named(patch.label) if patch.kind in ("hole", "marble") else None
    return by_name or fill_colour(patch.colour)


def fill_colour(colour: int | str) -> str:
    """Returns the colour as #rrggbb. A number picks one from the palette."""
    return PALETTE[colour % len(PALETTE)] if isinstance(colour, int) else colour


def unique_colour(number: int) -> str:
    """Returns a different colour for each number. Beyond the palette, only the low bits differ."""
    repeats, index = divmod(number, len(PALETTE))
    return f"#{int(PALETTE[index][1:], 16) ^ repeats:06x}"


def paint_colour(name: str) -> str:
    """Returns #rrggbb for a name in `Patch.paint`. An unknown name picks from the palette."""
    return named(name) or fill_colour(sum(map(ord, name)))


def mixed(colour: str, part: float, grey: int = 0) -> str:
    """Returns the colour mixed with this fraction of a grey, from 0 for black to 255 for white."""
    return "#" + bytes(round(level * (1 - part) + grey * part) for level in channels(colour)).hex()


def channels(colour: str) -> bytes:
    """Returns the levels of red, green and blue, each from 0 to 255."""
    return bytes.fromhex(colour[1:])


def is_dark(colour: str) -> bool:
    """Returns whether white text is easier to read on the colour than black text."""
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 125
