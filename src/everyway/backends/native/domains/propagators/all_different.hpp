// No two of some variables, each plus an offset, are equal.
//
// The value of a fixed variable is removed from the others. If there are no more values than
// variables, each value must be used, so one that only a single variable has is given to that.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class AllDifferent : public Propagator {
  // A run does about this much work at most, so that a stop is noticed even among very many terms.
  static constexpr uint64_t MOST_WORK = 1'000'000;

  vector<Term> terms;  // Their weights are 1. The first `done` are fixed, and have been dealt with.
  Word done = 0;
  Value least = INT64_MAX, most = INT64_MIN;  // of all terms
  bool is_permutation = false;
  bool has_wide_term = false;  // It cannot lose every value, so it is tested once it is fixed.

  bool remove_fixed_values(Store& store) {
    size_t first = done, end = terms.size();
    uint64_t limit = store.work + MOST_WORK;
    for (size_t n = first; n < end; n++) {
      if (!terms[n].variable->is_fixed()) continue;
      if (store.work > limit) {
        store.run_again(this);
        break;
      }
      Value value = terms[n].variable->low + terms[n].offset;
      for (size_t other = 0; has_wide_term && other < first; other++)
        if (terms[other].variable->low + terms[other].offset == value) return false;
      std::swap(terms[n], terms[first]);
      n = first++;  // The scan starts again, since this may fix terms that it has passed.
      for (size_t other = first; other < end; other++)
        if (!store.remove(*terms[other].variable, value - terms[other].offset)) return false;
      store.work += has_wide_term ? end : end - first;
    }
    store.set(done, first);
    return true;
  }

  // Fixes the only variable that has some value. It clears `is_stable` if it does.
  bool place_rare_values(Store& store) {
    size_t values = 0;
    for (Value start = least; start <= most; start += 64) {
      Word once = 0, twice = 0;
      for (size_t n = done; n < terms.size(); n++) {
        Word bits = terms[n].variable->window(start - terms[n].offset);
        twice |= once & bits, once |= bits;
      }
      values += count_bits(once);
      store.work += terms.size() - done;
      for (size_t n = done; once != twice && n < terms.size(); n++) {
        auto [x, _, offset] = terms[n];
        if (Word rare = x->window(start - offset) & ~twice) {
          if (rare & (rare - 1)) return false;
          store.fix(*x, start - offset + lowest_bit(rare));
          is_stable = false;
        }
      }
    }
    return values >= terms.size() - done;
  }

 public:
  explicit AllDifferent(vector<Term> all) : terms(all) {
    for (auto [x, _, offset] : terms) {
      least = std::min(least, x->low + offset), most = std::max(most, x->high + offset);
      has_wide_term |= !x->may_have_holes();
    }
    if (!has_wide_term &&
        (most - least) / 64 < Value(std::min<size_t>(terms.size(), MOST_WORK / terms.size()))) {
      size_t values = 0;
      for (Value start = least; start <= most; start += 64) {
        Word bits = 0;
        for (auto [x, _, offset] : terms) bits |= x->window(start - offset);
        values += count_bits(bits);
      }
      is_permutation = values <= terms.size();
    }
    waits_for = is_permutation ? VALUES : FIXED;
    is_costly = is_permutation;
    for (Term term : terms) watch(term.variable);
  }

  bool propagate(Store& store) override {
    is_stable = true;
    return remove_fixed_values(store) &&
           (!is_permutation || !is_stable || place_rare_values(store));
  }
};
}  // namespace everyway::domains
