// The product of two variables is a third.
//
// It narrows bounds. Once the factors have few pairs of values left, it tries them all.
#pragma once
#include <cmath>
#include "../store.hpp"

namespace everyway::domains {

class Product : public Propagator {
  // Trying this many pairs takes about as long as a few nodes of the search, which it may save.
  static constexpr Value MOST_PAIRS = 32;

  Variable &a, &b, &result;
  Supports supports[3];

  // Returns the product, or if that overflows a number beyond every domain.
  static Value times(Value x, Value y) {
    constexpr Value BEYOND = INT64_MAX / 2;
    return Value(std::clamp<__int128>(__int128(x) * y, -BEYOND, BEYOND));
  }

  // Returns the square root, rounded down.
  static Value root(Value square) {
    Value guess = Value(std::sqrt(double(square)));
    while (guess * guess > square) guess--;
    while ((guess + 1) * (guess + 1) <= square) guess++;
    return guess;
  }

  bool try_all_pairs(Store& store) {
    supports[0].start(a), supports[1].start(b), supports[2].start(result);
    FOR_EACH_VALUE(x, a) FOR_EACH_VALUE(y, b) {
      store.work += 3;
      if (result.has(times(x, y))) supports[0].add(x), supports[1].add(y), supports[2].add(x * y);
    }
    return supports[0].apply(store) && supports[1].apply(store) && supports[2].apply(store);
  }

  bool narrow_square(Store& store) {
    Value nearest = std::max({a.low, -a.high, Value(0)}), farthest = std::max(-a.low, a.high);
    if (!store.narrow(result, times(nearest, nearest), times(farthest, farthest))) return false;
    Value most = root(result.high), too_small = result.low ? root(result.low - 1) : -1;
    return store.narrow(a, -most, most) &&
           (too_small < 0 || store.remove_range(a, -too_small, too_small));
  }

  // Narrows one factor to the quotients of the result by the other.
  bool narrow_factor(Store& store, Variable& factor, const Variable& other) {
    if (other.has(0) && result.has(0)) return true;
    if (other.low > 0 && result.low >= 0)
      return store.narrow(factor, (result.low + other.high - 1) / other.high,
                          result.high / other.low);
    Value low = INT64_MAX, high = INT64_MIN;
    for (Value divisor : {other.low, Value(-1), Value(1), other.high})
      if (divisor && other.low <= divisor && divisor <= other.high)
        for (Value dividend : {result.low, result.high})
          low = std::min(low, ceiling_of(dividend, divisor)),
          high = std::max(high, floor_of(dividend, divisor));
    return store.narrow(factor, low, high);
  }

 public:
  Product(Variable& a, Variable& b, Variable& result) : a(a), b(b), result(result) {
    waits_for = BOUNDS;
    watch(&a), watch(&b), watch(&result);
  }

  bool propagate(Store& store) override {
    store.work += 10;
    if (&a == &b) return narrow_square(store);
    if (a.is_small() && b.is_small() && result.may_have_holes() &&
        a.size() * b.size() <= MOST_PAIRS)
      return try_all_pairs(store);
    auto [low, high] = std::minmax(
        {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return store.narrow(result, low, high) && narrow_factor(store, a, b) &&
           narrow_factor(store, b, a);
  }
};
}  // namespace everyway::domains
