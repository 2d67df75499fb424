"""Forgives the ways in which people spell and type a TOML file."""

import re
import unicodedata

_SPELLINGS = {"colors": "colours", "color": "colours", "colour": "colours", "piece": "pieces"}
_SPELLINGS |= {"maximize": "maximise", "cell": "cells", "row": "rows", "column": "columns"}
_SPELLINGS |= dict.fromkeys(["neighbors", "neighbor", "neighbour"], "neighbours")
_FENCE = re.compile(r"^ *```\w* *$", re.M)  # It surrounds code that was copied from Markdown.
# A key that has characters beyond ASCII and no quotes, with the indentation before it.
_BARE_KEY = re.compile(
    r"""^([ \t]*)([^\s="'#\[\x80-\U0010ffff]*[^\x00-\x7f][^\s="'#]*)(?=[ \t]*=)""", re.M
)


def plain(word: str) -> str:
    """Returns the standard spelling of a key or a choice, in lower case."""
    word = unicodedata.normalize("NFKC", word).strip().casefold()
    return _SPELLINGS.get(word, word)


def repaired(text: str) -> str:
    """Returns what a text that is not valid TOML probably means.

    Word processors curl quotes, and few people know that a key such as 赤 needs them.
    """
    straight = text.translate({0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'"})
    return _BARE_KEY.sub(r'\1"\2"', _FENCE.sub("", straight))
