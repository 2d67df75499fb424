"""Finds the global names that a MiniZinc expression uses. The compiler must have written it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

NAME = r"[^\W\d]\w*|'[^'\n]+'"

_WORD = re.compile(rf'"(?:[^"\\]|\\.)*"|{NAME}|[0-9]+|::|[=!<>]=|\S')
_OPENING = ("(", "[", "{", "if")
_CLOSING = (")", "]", "}", "endif")
# The body of a `let` ends at one of these words, or else where its brackets do.
_SEPARATORS = (",", ";", "|", "then", "else", "elseif", "where")

#: Words, among which each part in brackets is a list of its own that starts with its bracket.
Nested = list[Any]


def nested(text: str) -> Nested:
    stack: list[Nested] = [[]]
    for word in _WORD.findall(text):
        if word in _OPENING:
            stack.append([word])
            stack[-2].append(stack[-1])
        elif word in _CLOSING and len(stack) > 1:
            stack.pop()
        else:
            stack[-1].append(word)
    return stack[0]


def free_names(words: Nested, local: frozenset[str] = frozenset()) -> Iterator[str]:
    """Yields the names that no generator or `let` binds, and that are not in `local`."""
    if words[:1] in (["["], ["{"]) and "|" in words[2:] and words[1] != "|":
        bar = words.index("|")
        for generator in _split(words[bar + 1 :], (",",)):
            # It is `i`, `i in S` or `i = e`, and only its `where` can use that name.
            source, *conditions = _split(generator, ("where",))
            yield from free_names(source[2:], local)
            local = local.union(source[:1])
            yield from free_names(conditions, local)
        words = words[:bar]
    for part in _split(words, _SEPARATORS):
        scope = local
        for before, word in zip([None, *part], part, strict=False):
            if before == "let" and isinstance(word, list):
                for item in _split(word[1:], (",", ";")):
                    yield from free_names(item, scope)
                    scope |= declared_names(item)
            elif isinstance(word, list):
                yield from free_names(word, scope)
            elif before != ":" and word not in scope and re.fullmatch(NAME, word):
                yield word


def declared_names(words: Nested) -> frozenset[str]:
    """Returns the names in declarations such as `int: n`, apart from those in inner brackets."""
    pairs = pairwise(words)
    return frozenset(name for word, name in pairs if word == ":" and isinstance(name, str))


def _split(words: Nested, separators: tuple[str, ...]) -> list[Nested]:
    parts: list[Nested] = [[]]
    for word in words:
        if word in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts
