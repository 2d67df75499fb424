"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable


def mask_of(numbers: Iterable[int]) -> int:
    """The integer in which just these bits are set."""
    # Bytes first: shifting a long integer once for each number would take quadratic time.
    listed = list(numbers)
    data = bytearray(max(listed, default=0) // 8 + 1)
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
