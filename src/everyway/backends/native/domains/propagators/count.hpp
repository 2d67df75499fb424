// From `low` to `high` of some literals are true.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Count : public Propagator {
  vector<Literal> literals;
  Value low, high;

 public:
  Count(vector<Literal> all, Value low, Value high) : literals(all), low(low), high(high) {
    // The lower bound is threatened when a literal becomes false, and the upper when it is true.
    for (auto [x, bits] : literals)
      watch(x, (low > 0 ? bits : 0) | (high < Value(all.size()) ? ~bits : 0));
    is_stable = true;
  }

  bool propagate(Store& store) override {
    Value least = 0, most = 0;
    for (Literal literal : literals) least += literal.is_true(), most += !literal.is_false();
    if (least > high || most < low) return false;
    if (least == most) return true;
    if (least >= low && most <= high) return store.mark_entailed(this);
    if (least < high && most > low) return true;
    for (Literal literal : literals)
      if (!literal.is_true() && !literal.is_false())
        store.require(least == high ? ~literal : literal);
    // Two literals may share a variable, so forcing one may have decided another the wrong way.
    return propagate(store) && store.mark_entailed(this);
  }
};
}  // namespace everyway::domains
