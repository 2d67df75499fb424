// A word as a set of the numbers below 64. This file is compiled with the algorithms, so that each
// operation is a single instruction on a CPU that has one.

inline int count_bits(Word word) { return __builtin_popcountll(word); }

// Returns the index of the lowest set bit. The word must not be zero.
inline int lowest_bit(Word word) { return __builtin_ctzll(word); }

// Returns the number of binary digits, of which zero has one.
inline int bit_length(Word word) { return 64 - __builtin_clzll(word | 1); }

// Loops over the indices of a word's set bits, lowest first, so 0b1010 gives 1 and then 3.
// Subtracting one and ANDing clears the lowest bit, and the `if` only serves to declare `bit`.
#define FOR_EACH_BIT(bit, word)                    \
  for (Word rest = (word); rest; rest &= rest - 1) \
    if (int bit = lowest_bit(rest); true)
