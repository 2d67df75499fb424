"""Sets of small numbers, held as the bits of an integer."""

from collections.abc import Iterable

# If a mask has fewer bits than this per member, parsing binary digits is quicker than setting bits.
_MAX_BITS_PER_MEMBER = 20
_ONE = ord("1")


def mask_of(numbers: Iterable[int]) -> int:
    """The integer in which just these bits are set."""
    # It fills a byte array first, since one shift of a long integer for each number is quadratic.
    listed = list(numbers)
    most = max(listed, default=0)
    if most < _MAX_BITS_PER_MEMBER * len(listed):
        digits = bytearray(b"0") * (most + 1)
        for number in listed:
            digits[number] = _ONE
        return int(digits[::-1], 2)
    data = bytearray(most // 8 + 1)
    for number in listed:
        data[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(data, "little")


def packed(fields: Iterable[tuple[int, int]]) -> int:
    """Returns the sum of `number << start` over the given pairs `(start, number)`."""
    # Neighbours are added in pairs, since adding each to the whole sum would take quadratic time.
    level = sorted(fields)
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        # The slice is the last item if their number is odd, and is empty otherwise.
        level = [(a, x + (y << b - a)) for (a, x), (b, y) in pairs] + level[len(level) & ~1 :]
    return sum(number << start for start, number in level)


def members(mask: int) -> list[int]:
    """The numbers in the set, lowest first."""
    digits = bin(mask)[:1:-1]  # lowest bit first, without the "0b"
    numbers = []
    number = digits.find("1")
    while number >= 0:
        numbers.append(number)
        number = digits.find("1", number + 1)
    return numbers
