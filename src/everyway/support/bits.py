"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable

_DENSE = 20  # bits for each member, up to which writing binary digits is quicker than setting bits
_ONE = ord("1")


def mask_of(numbers: Iterable[int]) -> int:
    """The integer in which just these bits are set."""
    # Bytes first: shifting a long integer once for each number would take quadratic time.
    listed = list(numbers)
    if (most := max(listed, default=0)) < _DENSE * len(listed):
        digits = bytearray(b"0") * (most + 1)
        for number in listed:
            digits[number] = _ONE
        return int(digits[::-1], 2)
    data = bytearray(most // 8 + 1)
    for number in listed:
        data[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(data, "little")


def packed(fields: Iterable[tuple[int, int]]) -> int:
    """The sum of some numbers, each given after the bit at which it starts."""
    # In pairs of neighbours: adding each to the whole would take quadratic time.
    level = sorted(fields)
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        level = [(a, x + (y << b - a)) for (a, x), (b, y) in pairs] + level[len(level) & ~1 :]
    return sum(number << start for start, number in level)


def members(mask: int) -> list[int]:
    """The numbers in the set, lowest first."""
    digits = bin(mask)[:1:-1]
    numbers = []
    number = digits.find("1")
    while number >= 0:
        numbers.append(number)
        number = digits.find("1", number + 1)
    return numbers
