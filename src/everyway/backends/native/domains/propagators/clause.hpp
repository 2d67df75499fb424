// At least one of some literals is true.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Clause : public Propagator {
  vector<Literal> literals;  // Those that were last seen open come first, so a scan ends early.

 public:
  explicit Clause(vector<Literal> all) {
    // Literals on one variable are merged, so that the last open one may have several values.
    for (Literal literal : all) {
      if (!literals.empty() && literals.back().variable == literal.variable)
        literals.back().bits |= literal.bits;
      else literals.push_back(literal);
    }
    for (Literal literal : literals) watch(literal.variable, literal.bits);
    is_stable = true;
  }

  bool propagate(Store& store) override {
    size_t open = 0;
    for (Literal& literal : literals) {
      if (literal.is_false()) continue;
      if (literal.is_true()) return store.mark_entailed(this);
      std::swap(literal, literals[open]);
      if (++open == 2) return true;
    }
    return open && store.require(literals[0]);
  }
};
}  // namespace everyway::domains
