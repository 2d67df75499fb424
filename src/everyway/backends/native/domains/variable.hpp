// A variable with its domain, and the ways to read that. Only the store may change a domain.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace everyway::domains {
using std::vector;
using Word = uint64_t;
using Value = int64_t;
#include "../bits.hpp"

constexpr Word ALL_BITS = ~Word(0);

// Returns the word in which the bits from `first` to `last` are set, as far as a word has them.
inline Word bit_range(Value first, Value last) {
  if (last < 0 || first > 63 || first > last) return 0;
  return (first > 0 ? ALL_BITS << first : ALL_BITS) &
         (last < 63 ? ALL_BITS >> (63 - last) : ALL_BITS);
}

// Moves every bit up by `places`, which may be negative or large.
inline Word shifted(Word word, Value places) {
  if (places >= 0) return places < 64 ? word << places : 0;
  return places > -64 ? word >> -places : 0;
}

// Division that rounds down, and division that rounds up.
inline Value floor_of(Value a, Value b) { return a / b - (a % b && (a < 0) != (b < 0)); }
inline Value ceiling_of(Value a, Value b) { return a / b + (a % b && (a < 0) == (b < 0)); }

struct Propagator;

// A propagator that wants to know when a variable changes. If the variable is small, it cares only
// about the loss of the values in `bits`.
struct Watch {
  Propagator* propagator;
  Word bits;
};

// A *small* variable has at most 64 values, starting at `base`, and a bit for each in `bits`. A
// larger one may have a bit for each value in `words`, which count only between its bounds. The
// widest have just their bounds, and so cannot lose a value in the middle.
struct Variable {
  Value low, high;
  Word bits = 0;
  Value base;
  Word* words = nullptr;  // It has a spare word at each end, so that any window can be read.
  uint64_t saved_at = 0;  // the store's stamp when the domain was last put on the trail
  bool is_quiet = false;  // It wakes no propagator until it is fixed.
  vector<Watch> watches;
  vector<Propagator*> when_fixed;  // those that care about nothing less
  double failures = 0;             // how many constraints it is in, and how often they have failed

  bool is_small() const { return bits; }
  bool is_fixed() const { return low == high; }
  bool may_have_holes() const { return bits || words; }

  // Returns the values from `start` to `start + 63`, as bits.
  Word window(Value start) const {
    if (is_small()) return shifted(bits, base - start);
    Word inside = bit_range(low - start, high - start);
    if (!inside || !words) return inside;
    const Word* at = words + ((start - base) >> 6);
    int shift = (start - base) & 63;
    return inside & (at[0] >> shift | at[1] << 1 << (63 - shift));
  }

  bool has(Value value) const {
    if (value < low || value > high) return false;
    if (is_small()) return bits >> (value - base) & 1;
    return !words || words[(value - base) >> 6] >> ((value - base) & 63) & 1;
  }

  // Returns its least value from `value` upwards, or some number above `high` if there is none.
  Value next(Value value) const {
    for (value = std::max(value, low); value <= high; value += 64)
      if (Word found = window(value)) return value + lowest_bit(found);
    return value;
  }

  // Returns its greatest value from `value` downwards, or some number below `low`.
  Value previous(Value value) const {
    for (value = std::min(value, high); value >= low; value -= 64)
      if (Word found = window(value - 63)) return value - 64 + bit_length(found);
    return value;
  }

  // Returns the number of its values.
  Value size() const {
    if (is_small()) return count_bits(bits);
    if (!words) return high - low + 1;
    Value count = 0;
    for (Value start = low; start <= high; start += 64) count += count_bits(window(start));
    return count;
  }
};

// Loops over the values of a variable in rising order. The body may remove some.
#define FOR_EACH_VALUE(value, x) \
  for (Value value = (x).low; value <= (x).high; value = (x).next(value + 1))

// The statement that a small variable has one of the values in `bits`.
struct Literal {
  Variable* variable;
  Word bits;

  bool is_true() const { return !(variable->bits & ~bits); }
  bool is_false() const { return !(variable->bits & bits); }
  Literal operator~() const { return {variable, ~bits}; }
};

// The number `weight * variable + offset`.
struct Term {
  Variable* variable;
  Value weight, offset;
};
}  // namespace everyway::domains
