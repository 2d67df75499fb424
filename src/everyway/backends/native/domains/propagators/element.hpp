// A result equals the item at the position `index + offset`.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Element : public Propagator {
  Variable &index, &result;
  Value offset;
  vector<Variable*> items;
  Supports supports;

  bool may_be_result(const Variable& item) const {
    if (result.is_small()) return item.window(result.base) & result.bits;
    return item.is_small() ? result.window(item.base) & item.bits
                           : item.low <= result.high && result.low <= item.high;
  }

 public:
  Element(Variable& index, Value offset, Variable& result, vector<Variable*> items)
      : index(index), result(result), offset(offset), items(items) {
    watch(&index), watch(&result);
    for (Variable* item : items)
      if (!item->is_fixed()) watch(item);
  }

  bool propagate(Store& store) override {
    if (!store.narrow(index, -offset, Value(items.size()) - 1 - offset)) return false;
    if (index.is_fixed()) {
      if (!store.equate(result, *items[index.low + offset], 1, 0)) return false;
      return !result.is_fixed() || store.mark_entailed(this);
    }
    // These describe the values that the possible items have.
    Value low = INT64_MAX, high = INT64_MIN;
    Word bits = 0;
    bool are_fixed = !result.is_small();
    supports.start(result);
    FOR_EACH_VALUE(position, index) {
      const Variable& item = *items[position + offset];
      store.work += 2;
      if (!may_be_result(item)) {
        if (!store.remove(index, position)) return false;
      } else if (result.is_small()) {
        bits |= item.window(result.base);
      } else {
        low = std::min(low, item.low), high = std::max(high, item.high);
        if ((are_fixed &= item.is_fixed() && result.words)) supports.add(item.low);
      }
    }
    if (result.is_small()) return store.require({&result, bits});
    return are_fixed ? supports.apply(store) : store.narrow(result, low, high);
  }
};
}  // namespace everyway::domains
