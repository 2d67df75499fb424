// Two different small variables have one of some pairs of values. It is a table with two columns.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Pairs : public Propagator {
  Variable &x, &y;
  vector<Word> partners;  // for each bit of x, the bits of y that may go with it

 public:
  Pairs(Variable& x, Variable& y, const vector<Value>& rows)
      : x(x), y(y), partners(bit_length(x.bits)) {
    for (size_t n = 0; n < rows.size(); n += 2)
      if (x.has(rows[n]) && y.has(rows[n + 1]))
        partners[rows[n] - x.base] |= Word(1) << (rows[n + 1] - y.base);
    watch(&x), watch(&y);
    is_stable = true;
  }

  bool propagate(Store& store) override {
    Word x_bits = 0, y_bits = 0;
    FOR_EACH_BIT (bit, x.bits) {
      x_bits |= Word((partners[bit] & y.bits) != 0) << bit;
      y_bits |= partners[bit];
      store.work++;
    }
    return store.require({&x, x_bits}) && store.require({&y, y_bits});
  }
};
}  // namespace everyway::domains
