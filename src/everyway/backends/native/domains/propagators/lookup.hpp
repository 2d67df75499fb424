// A variable has the value at some position of a rising list, and a second has that position.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Lookup : public Propagator {
  Variable &x, &position;
  const vector<Value>& values;

 public:
  // The list must outlive it.
  Lookup(Variable& x, Variable& position, const vector<Value>& values)
      : x(x), position(position), values(values) {
    waits_for = BOUNDS;
    watch(&x), watch(&position);
  }

  bool propagate(Store& store) override {
    Value first = std::lower_bound(values.begin(), values.end(), x.low) - values.begin();
    Value end = std::upper_bound(values.begin(), values.end(), x.high) - values.begin();
    return store.narrow(position, first, end - 1) &&
           store.narrow(x, values[position.low], values[position.high]);
  }
};
}  // namespace everyway::domains
