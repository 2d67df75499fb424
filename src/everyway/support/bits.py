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


def members(mask: int) -> list[int]:
    """The numbers in the set, lowest first."""
    digits = bin(mask)[:1:-1]
    numbers = []
    number = digits.find("1")
    while number >= 0:
        numbers.append(number)
        number = digits.find("1", number + 1)
    return numbers
