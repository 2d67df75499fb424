// Some literals are the binary digits of a variable less `base`, the highest first.
//
// It works from the highest digit down, and stops at the first one that is still open.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Digits : public Propagator {
  Variable& x;
  Value base;
  vector<Literal> digits;

 public:
  Digits(Variable& x, Value base, vector<Literal> digits) : x(x), base(base), digits(digits) {
    watch(&x);
    for (Literal digit : digits) watch(digit.variable);
    is_stable = true;
  }

  bool propagate(Store& store) override {
    Value start = base, half = Value(1) << (digits.size() - 1);
    for (Literal digit : digits) {
      Value middle = start + half;
      if (digit.is_true() || x.low >= middle) {
        if (!store.require(digit) || !store.narrow(x, middle, x.high)) return false;
        start = middle;
      } else if (digit.is_false() || x.high < middle) {
        if (!store.require(~digit) || !store.narrow(x, x.low, middle - 1)) return false;
      } else {
        break;
      }
      half /= 2;
    }
    return true;
  }
};
}  // namespace everyway::domains
