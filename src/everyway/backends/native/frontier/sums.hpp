// Keeps the constraints on sums as fields of a state.
//
// A field holds the sum so far, until the verdict is certain whatever the later steps add. From
// then on it holds only the verdict, so "at least one of 300" needs only two values.
#pragma once
#include "flags.hpp"

namespace everyway::frontier {

// The amounts that the choices of one step add to a sum.
struct StepAmounts {
  int step;
  vector<int64_t> amounts;  // by choice; the least is 0
  int64_t most = 0;
};

// All the sums of a problem that are too general to be flags.
class Sums {
  // The values of a field.
  static constexpr Word MET = 0;
  static constexpr Word FAILED = 1;  // the state survives only if the guard turns out false
  static constexpr Word ZERO = 2;    // an undecided sum is stored as this plus its value

  // A sum, with the steps during which it is open and the field that holds it.
  struct OpenSum {
    SumConstraint::Kind kind;
    int64_t low, high, largest;  // `largest` bounds a sum whose verdict is open
    int first, last;             // steps
    Field field;
  };
  // The change that one step makes to one sum.
  struct SumUpdate {
    int total;  // the index of the sum
    vector<int64_t> amounts;
    int64_t to_come;  // the most that later steps can add
    Word excusing;    // the choices that make the guard false
    bool is_binding;  // the guard is decided by this step, so a failure ends the state
  };

  const Timetable& timetable;
  vector<OpenSum> totals;
  vector<vector<SumUpdate>> updates;  // by step

  // Returns what each step adds, in their order, and what is added whatever the choices are.
  vector<StepAmounts> additions_of(const SumConstraint& sum, int64_t& constant) const {
    vector<WeightedLiteral> terms = sum.terms;
    auto is_earlier = [&](WeightedLiteral a, WeightedLiteral b) {
      return timetable.step(a.literal) < timetable.step(b.literal);
    };
    std::sort(terms.begin(), terms.end(), is_earlier);
    vector<StepAmounts> additions;
    for (auto [literal, weight] : terms) {
      int step = timetable.step(literal);
      if (additions.empty() || additions.back().step != step)
        additions.push_back({step, vector<int64_t>(timetable.choices(step))});
      for (Word rest = timetable.making(literal); rest; rest &= rest - 1)
        additions.back().amounts[lowest_bit(rest)] += weight;
    }
    for (auto& [step, amounts, most] : additions) {
      int64_t least = *std::min_element(amounts.begin(), amounts.end());
      for (int64_t& amount : amounts) most = std::max(most, amount -= least);
      constant += least;
    }
    return additions;
  }

  // Returns the choices of each step whose amount passes the test.
  template <class Test>
  static vector<Hit> hits(const vector<StepAmounts>& additions, Test test) {
    vector<Hit> found;
    for (const StepAmounts& addition : additions) {
      Word choices = 0;
      for (size_t i = 0; i < addition.amounts.size(); i++)
        choices |= Word(test(addition.amounts[i], addition.most)) << i;
      if (choices) found.push_back({addition.step, choices});
    }
    return found;
  }

  // Adds a plain sum as flags if they can express it, and says whether they could.
  bool add_as_flags(const vector<StepAmounts>& additions, int64_t low, int64_t high, int64_t total,
                    Flags& flags) const {
    auto single = [](const StepAmounts& addition) { return addition.most <= 1; };
    bool is_exclusive = high == 1 && std::all_of(additions.begin(), additions.end(), single);
    if (low > 1 || (high < total - 1 && !is_exclusive)) return false;
    auto adds = [](int64_t amount, int64_t) { return amount > 0; };
    auto holds_back = [](int64_t amount, int64_t most) { return amount < most; };
    if (low == 1) flags.add_clause(hits(additions, adds));
    if (high == total - 1) flags.add_clause(hits(additions, holds_back));
    if (high < total - 1) flags.add_exclusion(hits(additions, adds));
    return true;
  }

 public:
  explicit Sums(const Timetable& timetable) : timetable(timetable), updates(timetable.size()) {}

  // Adds a constraint, as flags if that is possible.
  void add(const SumConstraint& sum, Flags& flags) {
    int64_t constant = 0, total = 0;
    vector<StepAmounts> additions = additions_of(sum, constant);
    for (const StepAmounts& addition : additions) total += addition.most;
    int64_t low = sum.low - constant, high = sum.high - constant;
    if (sum.is_plain() && add_as_flags(additions, low, high, total, flags)) return;
    if (sum.kind == SumConstraint::PARITY) low = high = low & 1;
    // The guard's step must visit the sum too, and some step must judge a sum with no term.
    // `guard` is the step that decides the guard, or -1 if there is no guard.
    int guard = sum.guard == ALWAYS ? -1 : timetable.step(sum.guard),
        judging_step = std::max(guard, 0);
    auto at = std::find_if(additions.begin(), additions.end(), [&](const StepAmounts& addition) {
      return addition.step >= judging_step;
    });
    if (additions.empty() || (guard >= 0 && (at == additions.end() || at->step != guard)))
      additions.insert(at, {judging_step, vector<int64_t>(timetable.choices(judging_step))});
    int64_t largest = sum.kind == SumConstraint::PARITY ? 1 : high < total ? high : low;
    totals.push_back({sum.kind,
                      low,
                      high,
                      std::clamp<int64_t>(largest, 0, total),
                      additions[0].step,
                      additions.back().step,
                      {}});
    for (auto& [step, amounts, most] : additions) {
      Word excusing = step == guard ? timetable.making(-sum.guard) : 0;
      updates[step].push_back(
          {int(totals.size()) - 1, std::move(amounts), total -= most, excusing, step >= guard});
    }
  }

  // Finds fields for the sums that begin at the step.
  void allot(int step, BitAllocator& space) {
    for (const SumUpdate& update : updates[step]) {
      OpenSum& total = totals[update.total];
      if (step == total.first) total.field = space.borrow(total.largest + ZERO);
      if (step == total.last) space.hand_back(total.field);
    }
  }

  size_t updates_at(int step) const { return updates[step].size(); }

  // Adds the choice's amounts to the state, and says whether all sums may still be met.
  bool take(int step, int choice, Word* state) const {
    for (const SumUpdate& update : updates[step]) {
      const auto& [kind, low, high, largest, first, last, field] = totals[update.total];
      Word value = step == first ? ZERO : field.get(state);
      if (update.excusing >> choice & 1) value = MET;
      if (value >= ZERO) {
        int64_t least = int64_t(value - ZERO) + update.amounts[choice];
        if (kind == SumConstraint::PARITY) least &= 1;
        int64_t most = least + update.to_come;
        bool inside = low <= least && most <= high, outside = most < low || high < least;
        bool is_open = kind == SumConstraint::PARITY ? update.to_come : !inside && !outside;
        value = is_open ? least + ZERO : inside != (kind == SumConstraint::OUTSIDE) ? MET : FAILED;
      }
      if (value == FAILED && update.is_binding) return false;
      field.set(state, value);
    }
    return true;
  }
};
}  // namespace everyway::frontier
