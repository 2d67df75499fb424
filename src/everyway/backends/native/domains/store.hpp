// The store changes domains, wakes the propagators that watch them, and undoes changes.
//
// Every method that narrows a domain returns false, and changes nothing, if no value would be left.
#pragma once
#include "variable.hpp"

namespace everyway::domains {

// How much a domain has changed. A propagator that waits for NOTHING is asleep.
enum Event : Word { VALUES, BOUNDS, FIXED, NOTHING };

class Store;

// The code of one constraint.
struct Propagator {
  Word waits_for = VALUES;  // the least event that wakes it
  bool is_queued = false;
  bool is_costly = false;  // It runs only when no cheap propagator is waiting.
  bool is_stable = false;  // Its last run has left nothing for another run to do.
  vector<Variable*> scope;

  virtual ~Propagator() = default;
  // Removes impossible values, and returns false if the constraint cannot hold. It need not remove
  // any, but once its variables are fixed it must test them.
  virtual bool propagate(Store&) = 0;

  void watch(Variable* x, Word bits = ALL_BITS) {
    scope.push_back(x);
    if (waits_for == FIXED) x->when_fixed.push_back(this);
    else x->watches.push_back({this, bits});
  }
};

class Store {
  struct SavedDomain {
    Variable* variable;
    Value low, high;
    Word bits;
  };
  struct SavedWord {
    Word* place;
    Word value;
  };
  // A ring of waiting propagators, whose size is a power of two with room for all.
  struct Queue {
    vector<Propagator*> ring;
    size_t first = 0, end = 0, mask = 0;
  };

  // The trail has the earlier values of everything that was changed. A domain is saved only once
  // for each stamp, so that a long propagation takes no more memory than a short one. Both lists
  // have spare room at their ends, so that an entry can be written before it is known to be needed.
  vector<SavedDomain> saved_domains;
  vector<SavedWord> saved_words = vector<SavedWord>(1);
  size_t domains_end = 0, words_end = 0, variables = 0;
  uint64_t stamp = 1;
  Queue queues[2];  // for the cheap propagators, and for the costly ones
  uint64_t changes = 0;

  // Most of a search's time goes to branches that the processor guesses wrongly, so this has few.
  void change(Variable& x, Value low, Value high, Word bits) {
    saved_domains[domains_end] = {&x, x.low, x.high, x.bits};
    domains_end += x.saved_at != stamp;
    x.saved_at = stamp;
    Word lost = bits ? x.bits ^ bits : ALL_BITS;
    Word event = (low != x.low) | (high != x.high) ? BOUNDS : VALUES;
    x.low = low, x.high = high, x.bits = bits;
    changes++;
    if (low == high) {
      for (Propagator* propagator : x.when_fixed) wake(propagator);
      event = FIXED, lost |= x.is_quiet ? ALL_BITS : 0;
    } else if (x.is_quiet) {
      return;
    }
    for (auto [propagator, watched] : x.watches)
      wake(propagator, ((watched & lost) != 0) & (event >= propagator->waits_for));
  }

  void next_stamp() {
    stamp++;
    if (domains_end + variables >= saved_domains.size())
      saved_domains.resize(2 * (domains_end + variables) + 1);
  }

  // Clears the bits of a variable that is not small, for some of the 64 values from `start`.
  bool remove_from_words(Variable& x, Value start, Word lost) {
    if (!(lost &= x.window(start))) return true;
    auto is_lost = [&](Value value) { return shifted(lost, start - value) & 1; };
    Value low = x.low, high = x.high;
    while (low <= high && is_lost(low)) low = x.next(low + 1);
    if (low > high) return false;
    while (is_lost(high)) high = x.previous(high - 1);
    if (x.words) {
      Word* at = x.words + ((start - x.base) >> 6);
      int shift = (start - x.base) & 63;
      set(at[0], at[0] & ~(lost << shift));
      set(at[1], at[1] & ~(lost >> 1 >> (63 - shift)));
    } else if (low == x.low && high == x.high) {
      return true;
    }
    change(x, low, high, 0);
    return true;
  }

 public:
  // A point on the trail, to which `undo` can go back.
  struct Mark {
    size_t domains, words;
  };
  enum Result { FAILED, STABLE, PAUSED };

  uint64_t work = 0;  // a measure of the time spent, which is the same on every machine
  Propagator* failed = nullptr;

  void make_room_for(size_t all_variables, size_t propagators) {
    variables = all_variables;
    next_stamp();
    for (Queue& queue : queues) {
      queue.ring.resize(size_t(1) << bit_length(propagators));
      queue.mask = queue.ring.size() - 1;
    }
  }

  void wake(Propagator* propagator, bool is_needed = true) {
    is_needed &= !propagator->is_queued;
    propagator->is_queued |= is_needed;
    Queue& queue = queues[propagator->is_costly];
    queue.ring[queue.end & queue.mask] = propagator;
    queue.end += is_needed;
  }

  // Runs propagators until none is waiting, one fails, or `work` reaches the limit.
  Result propagate(uint64_t limit) {
    constexpr int WORK_PER_RUN = 6;  // in addition to one for each variable
    while (true) {
      Queue& queue = queues[queues[0].first == queues[0].end];
      if (queue.first == queue.end) return STABLE;
      if (work >= limit) return PAUSED;
      Propagator* propagator = queue.ring[queue.first++ & queue.mask];
      work += WORK_PER_RUN + propagator->scope.size();
      uint64_t before = changes;
      bool holds = propagator->propagate(*this);
      propagator->is_queued = false;
      if (!holds) return failed = propagator, FAILED;
      wake(propagator,
           !propagator->is_stable & (changes != before) & (propagator->waits_for != NOTHING));
    }
  }

  Mark mark() {
    next_stamp();
    return {domains_end, words_end};
  }

  // Takes back all changes since the mark, at which no propagator may have been waiting.
  void undo(Mark mark) {
    for (Queue& queue : queues)
      while (queue.first != queue.end) queue.ring[queue.first++ & queue.mask]->is_queued = false;
    for (size_t n = domains_end; n-- > mark.domains;) {
      auto [x, low, high, bits] = saved_domains[n];
      x->low = low, x->high = high, x->bits = bits;
    }
    for (size_t n = words_end; n-- > mark.words;) *saved_words[n].place = saved_words[n].value;
    domains_end = mark.domains, words_end = mark.words;
    next_stamp();
  }

  // Changes a word of a propagator's own state, until that is undone.
  void set(Word& place, Word value) {
    saved_words[words_end] = {&place, place};
    words_end += place != value;
    place = value;
    if (words_end == saved_words.size()) saved_words.resize(2 * words_end);
  }

  // Has the running propagator queued again, because it has not finished.
  void run_again(Propagator* propagator) { propagator->is_stable = false, changes++; }

  // Notes that the constraint holds whatever happens, and returns true.
  bool mark_entailed(Propagator* propagator) {
    set(propagator->waits_for, NOTHING);
    return true;
  }

  bool require(Literal literal) {
    Variable& x = *literal.variable;
    Word bits = x.bits & literal.bits;
    if (bits == x.bits) return true;
    if (!bits) return false;
    change(x, x.base + lowest_bit(bits), x.base + bit_length(bits) - 1, bits);
    return true;
  }

  // Keeps only the values from `low` to `high`.
  bool narrow(Variable& x, Value low, Value high) {
    if (low <= x.low && high >= x.high) return true;
    low = std::max(low, x.low), high = std::min(high, x.high);
    if (low > high) return false;
    if (x.is_small())
      return require({&x, ALL_BITS << (low - x.base) & ALL_BITS >> (63 - (high - x.base))});
    if (x.words && (low = x.next(low)) > (high = x.previous(high))) return false;
    change(x, low, high, 0);
    return true;
  }

  bool fix(Variable& x, Value value) { return narrow(x, value, value); }

  // Removes the values `start + i` for the bits i of `lost`.
  bool remove_bits(Variable& x, Value start, Word lost) {
    if (x.is_small()) return require({&x, ~shifted(lost, start - x.base)});
    return remove_from_words(x, start, lost);
  }

  bool remove(Variable& x, Value value) {
    if (!x.has(value)) return true;
    if (x.is_small()) return require({&x, ~(Word(1) << (value - x.base))});
    return remove_from_words(x, value, 1);
  }

  // Removes the values from `low` to `high`.
  bool remove_range(Variable& x, Value low, Value high) {
    if (low <= x.low) return narrow(x, high + 1, x.high);
    if (high >= x.high) return narrow(x, x.low, low - 1);
    for (; x.may_have_holes() && low <= high; low += 64)
      remove_bits(x, low, bit_range(0, high - low));
    return true;
  }

  // Keeps only the values from `low` to `high` that `window` gives, which acts like a variable's.
  template <class Window>
  bool keep(Variable& x, Value low, Value high, Window window) {
    if (x.is_small()) return require({&x, window(x.base)});
    if (!narrow(x, low, high)) return false;
    if (x.words || x.high - x.low < 64)
      for (Value start = x.low; start <= x.high; start += 64)
        if (!remove_bits(x, start, ~window(start))) return false;
    return true;
  }

  // Keeps only the listed values. The list may have repeats, and is sorted here.
  bool keep(Variable& x, vector<Value>& values) {
    if (values.empty()) return false;
    work += 4 * values.size();
    std::sort(values.begin(), values.end());
    return keep(x, values.front(), values.back(), [&](Value start) {
      Word bits = 0;
      auto value = std::lower_bound(values.begin(), values.end(), start);
      for (; value != values.end() && *value - start < 64; ++value)
        bits |= Word(1) << (*value - start);
      return bits;
    });
  }

  // Keeps only the values with which `x == sign * y + offset` can hold. The sign is 1 or -1.
  bool equate(Variable& x, Variable& y, Value sign, Value offset) {
    do {
      if (!follow(x, y, sign, offset) || !follow(y, x, sign, -sign * offset)) return false;
    } while (x.high - x.low != y.high - y.low);
    return true;
  }

 private:
  // Does that for x alone.
  bool follow(Variable& x, const Variable& y, Value sign, Value offset) {
    if (sign > 0)
      return keep(x, y.low + offset, y.high + offset,
                  [&](Value start) { return y.window(start - offset); });
    return keep(x, offset - y.high, offset - y.low,
                [&](Value start) { return reversed(y.window(offset - start - 63)); });
  }

  static Word reversed(Word word) {
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
    return __builtin_bswap64(word);
  }
};

// A collection of the values of one variable for which a propagator has found support.
class Supports {
  Variable* variable = nullptr;
  Word bits = 0;
  vector<Value> values;

 public:
  void start(Variable& x) { variable = &x, bits = 0, values.clear(); }

  // The variable must have the value.
  void add(Value value) {
    if (variable->is_small()) bits |= Word(1) << (value - variable->base);
    else values.push_back(value);
  }

  // Removes all other values from the variable.
  bool apply(Store& store) {
    return variable->is_small() ? store.require({variable, bits}) : store.keep(*variable, values);
  }
};
}  // namespace everyway::domains
