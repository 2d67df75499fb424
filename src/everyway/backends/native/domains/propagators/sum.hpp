// A weighted sum lies from `low` to `high`.
//
// It narrows bounds. But once an equation has just two open variables, it also pairs off their
// values, which takes only a shift of their bits if their weights are equally large.
#pragma once
#include <stdexcept>
#include "../store.hpp"

namespace everyway::domains {

class Sum : public Propagator {
 protected:
  struct Addend {
    Variable* variable;
    Value weight;

    Value least() const { return weight * (weight > 0 ? variable->low : variable->high); }
    Value most() const { return weight * (weight > 0 ? variable->high : variable->low); }
  };

  // The bounds of the sum, and its last two variables that are not fixed.
  struct Survey {
    Value least, most;
    Value widest = 0;  // the greatest difference between the bounds of one term
    size_t open = 0;
    const Addend *last = nullptr, *last_but_one = nullptr;
  };

  // A sum with more terms than this sets those that are fixed aside, which saves reading them.
  static constexpr size_t SHORT = 4;

  vector<Addend> addends;  // No two have the same variable. The first `done` are in `constant`.
  Word done = 0, constant = 0;

  // Takes the terms, and watches them. It throws overflow_error if two bounds might not subtract.
  Sum(vector<Term> terms, Event event) {
    constexpr __int128 MOST_SIZE = INT64_MAX / 2;
    __int128 size = 0;
    for (auto [x, weight, offset] : terms) {
      size += __int128(std::abs(weight)) * std::max(-x->low, x->high) + std::abs(offset);
      if (size > MOST_SIZE) throw std::overflow_error("a sum could overflow");
      constant += x->is_fixed() ? offset + weight * x->low : offset;
      if (x->is_fixed()) continue;
      // A variable that this sum watches already has it as its last watch.
      if (x->watches.empty() || x->watches.back().propagator != this) {
        watch(x);
        addends.push_back({x, weight});
      } else {
        for (Addend& addend : addends) addend.weight += addend.variable == x ? weight : 0;
      }
    }
    auto has_cancelled = [](Addend addend) { return !addend.weight; };
    addends.erase(std::remove_if(addends.begin(), addends.end(), has_cancelled), addends.end());
    waits_for = event;
  }

  Survey survey(Store& store) {
    if (addends.size() > SHORT) {
      Word first = done, total = constant;
      for (size_t n = first; n < addends.size(); n++)
        if (addends[n].variable->is_fixed())
          total += addends[n].least(), std::swap(addends[n], addends[first++]);
      store.work -= done;
      store.set(done, first), store.set(constant, total);
    }
    Survey sum{Value(constant), Value(constant)};
    for (const Addend *addend = addends.data() + done, *end = addends.data() + addends.size();
         addend != end; addend++) {
      Value least = addend->least(), most = addend->most();
      sum.least += least, sum.most += most, sum.widest = std::max(sum.widest, most - least);
      if (least != most) sum.open++, sum.last_but_one = sum.last, sum.last = addend;
    }
    return sum;
  }

  // Narrows each term to what the others leave for it. The sum's bounds must meet the range.
  bool narrow(Store& store, const Survey& sum, Value low, Value high) {
    Value may_rise = high - sum.least, may_fall = sum.most - low;
    if (sum.widest <= may_rise && sum.widest <= may_fall) return true;
    for (size_t n = done; n < addends.size(); n++) {
      auto [x, weight] = addends[n];
      Value step = std::abs(weight), spread = step * (x->high - x->low);
      if (spread <= may_rise && spread <= may_fall) continue;
      Value up = std::min(may_rise, spread), down = std::min(may_fall, spread);
      if (step > 1) up /= step, down /= step;
      if (weight < 0) std::swap(up, down);
      if (!store.narrow(*x, x->high - down, x->low + up)) return false;
    }
    return true;
  }

 private:
  Value low = 0, high = 0;
  Supports supports;

  // Keeps the values with which the two terms can add up to `total`. The first must be small.
  bool pair_off(Store& store, Addend a, Addend b, Value total) {
    Word kept = 0;
    supports.start(*b.variable);
    FOR_EACH_BIT (bit, a.variable->bits) {
      Value rest = total - a.weight * (a.variable->base + bit), value = rest / b.weight;
      store.work += 4;
      if (value * b.weight == rest && b.variable->has(value))
        kept |= Word(1) << bit, supports.add(value);
    }
    return store.require({a.variable, kept}) && supports.apply(store);
  }

 public:
  Sum(vector<Term> terms, Value low, Value high) : Sum(terms, BOUNDS) {
    this->low = low, this->high = high;
  }

  bool propagate(Store& store) override {
    Survey sum = survey(store);
    if (sum.least > high || sum.most < low) return false;
    if (!sum.open) return true;
    if (sum.least >= low && sum.most <= high) return store.mark_entailed(this);
    // Narrowing for one bound of the sum cannot give more to do for that same bound.
    is_stable = sum.open == 1 || sum.least >= low || sum.most <= high;
    if (sum.open != 2 || low != high) return narrow(store, sum, low, high);
    Addend a = *sum.last_but_one, b = *sum.last;
    Value total = low - sum.least + a.least() + b.least();
    store.set(waits_for, VALUES);
    if (std::abs(a.weight) == std::abs(b.weight)) {
      is_stable = true;
      if (std::abs(a.weight) > 1 && total % a.weight) return false;
      Value offset = std::abs(a.weight) > 1 ? total / a.weight : total * a.weight;
      return store.equate(*a.variable, *b.variable, a.weight == b.weight ? -1 : 1, offset);
    }
    if (!a.variable->is_small()) std::swap(a, b);
    if (!a.variable->is_small()) return narrow(store, sum, low, high);
    is_stable = true;
    return pair_off(store, a, b, total);
  }
};
}  // namespace everyway::domains
