// A result is the greatest of some items.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Maximum : public Propagator {
  Variable& result;
  vector<Variable*> items;

 public:
  Maximum(Variable& result, vector<Variable*> items) : result(result), items(items) {
    waits_for = BOUNDS;
    watch(&result);
    for (Variable* item : items) watch(item);
  }

  bool propagate(Store& store) override {
    Value low = INT64_MIN, high = INT64_MIN;
    for (Variable* item : items) low = std::max(low, item->low), high = std::max(high, item->high);
    if (!store.narrow(result, low, high)) return false;
    Variable* candidate = nullptr;  // an item that may be the greatest
    size_t candidates = 0;
    for (Variable* item : items) {
      if (!store.narrow(*item, item->low, result.high)) return false;
      if (item->high >= result.low) candidate = item, candidates++;
    }
    return candidates == 1 ? store.equate(result, *candidate, 1, 0) : candidates > 0;
  }
};
}  // namespace everyway::domains
