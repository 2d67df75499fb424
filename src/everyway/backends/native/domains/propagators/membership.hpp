// A literal is true exactly if a weighted sum lies in one of some intervals.
#pragma once
#include "sum.hpp"

namespace everyway::domains {

class Membership : public Sum {
  // The sum's values fall into runs, which lie in turn outside and inside the intervals. Each run
  // but the first starts at one of these numbers, so the runs with odd numbers are inside.
  vector<Value> starts;
  Literal truth;

  size_t run_of(Value value) const {
    return std::upper_bound(starts.begin(), starts.end(), value) - starts.begin();
  }

  // With one open variable, each run is a range of its values. It can therefore be exact.
  bool propagate_last(Store& store, const Survey& sum, size_t first, size_t last) {
    auto [x, weight] = *sum.last;
    Value rest = sum.least - sum.last->least();
    bool is_decided = truth.is_true() || truth.is_false(), is_met[2] = {};
    for (size_t run = first; run <= last; run++, store.work += 4) {
      if (is_decided && run % 2 == truth.is_true()) continue;
      Value low = (run == first ? sum.least : starts[run - 1]) - rest;
      Value high = (run == last ? sum.most : starts[run] - 1) - rest;
      if (weight < 0) std::swap(low, high);
      if (std::abs(weight) == 1) low *= weight, high *= weight;
      else low = ceiling_of(low, weight), high = floor_of(high, weight);
      if (!is_decided) is_met[run % 2] |= x->next(low) <= high;
      else if (low <= high && !store.remove_range(*x, low, high)) return false;
    }
    if (is_decided) return !x->may_have_holes() || store.mark_entailed(this);
    if (is_met[0] != is_met[1]) return store.require(is_met[1] ? truth : ~truth);
    store.set(waits_for, VALUES);
    return true;
  }

 public:
  // `ends` has the least and the greatest value of each interval, in rising order.
  Membership(vector<Term> terms, vector<Value> ends, Literal truth)
      : Sum(terms, BOUNDS), starts(ends), truth(truth) {
    for (size_t n = 1; n < starts.size(); n += 2) starts[n]++;
    // A value in the middle of a domain may decide the literal, without changing any bound.
    if (truth.variable->high - truth.variable->low > 1) waits_for = VALUES;
    watch(truth.variable);
  }

  bool propagate(Store& store) override {
    Survey sum = survey(store);
    size_t first = run_of(sum.least), last = run_of(sum.most);
    if (first == last)
      return store.require(first % 2 ? truth : ~truth) && store.mark_entailed(this);
    if (sum.open == 1) return propagate_last(store, sum, first, last);
    if (!truth.is_true() && !truth.is_false()) return true;
    bool is_inside = truth.is_true();
    Value low = first % 2 == is_inside ? sum.least : starts[first];
    Value high = last % 2 == is_inside ? sum.most : starts[last - 1] - 1;
    return narrow(store, sum, low, high);
  }
};
}  // namespace everyway::domains
