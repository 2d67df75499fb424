// Counts the plays from each state to a goal, from the last layer backwards.
//
// A state's number of plays is the sum of those of its successors in the next layer, plus one if a
// play may end in it. Most states have none. The others are called useful. Only they are kept with
// their numbers, and any play can be read off from those.
#pragma once
#include "layers.hpp"

namespace everyway::states {

// Adds a whole number of any length to the sum. Both are lists of 64-bit limbs, the lowest first.
inline void add(vector<Word>& sum, const Word* limbs, size_t count) {
  if (sum.size() < count) sum.resize(count);
  bool carry = false;
  for (size_t i = 0; i < count || carry; i++) {
    if (i == sum.size()) sum.push_back(0);
    bool over = __builtin_add_overflow(sum[i], i < count ? limbs[i] : 0, &sum[i]);
    carry = __builtin_add_overflow(sum[i], Word(carry), &sum[i]) | over;
  }
}

// The number of plays from each useful state of a finished search.
template <int W>
class PlayCounts {
  LayeredSearch<W>& layers;
  WorkBudget& budget = layers.budget;
  StateStore<W>& store = layers.store;
  StateWidth<W> width = layers.width;
  StateStore<W> useful{width, budget};      // the last layer first
  BudgetArray<Number> starts{budget};       // where each layer begins in `useful`
  BudgetArray<Word> limbs{budget};          // the numbers of plays, end to end
  BudgetArray<size_t> limb_starts{budget};  // by useful state: where its number begins

  // Adds the plays of a useful state to the sum.
  void add_plays(vector<Word>& sum, Number number) const {
    add(sum, &limbs[limb_starts[number]], limb_starts[number + 1] - limb_starts[number]);
  }
  bool is_last(size_t depth) const { return depth + 1 == layers.count(); }
  bool ends_play(size_t depth, Number number) const {
    return (is_last(depth) || !layers.options.shortest) && layers.goals.any(store.at(number));
  }

  // Lists the states of a layer that may be useful. If moves can be undone, those are the goals and
  // the predecessors of the useful states of the next layer, which are mostly far fewer than all.
  // If that next layer has many useful states, or moves cannot be undone, it lists the whole layer.
  void find_candidates(size_t depth, std::optional<MoveGenerator<W>>& undo,
                       BudgetArray<Number>& candidates) {
    auto [first, last] = layers.range(depth);
    Number later = is_last(depth) ? 0 : starts[starts.size() - 2], count = useful.size() - later;
    bool takes_all = count && (!undo || count > (last - first) / 2);
    StateStore<W> before(width, budget);
    if (count && !takes_all)
      layers.each_move(*undo, useful, count, counting_from(later), before,
                       [&](Number, const Word* state, Word hash) { before.add(state, hash); });
    for (Number n = first; n < last; n++, budget.spend(BASE_WORK + layers.goals.work)) {
      if (n + AHEAD < last) before.fetch_slot(width.hash(store.at(n + AHEAD)));
      bool precedes = takes_all || before.find(store.at(n), width.hash(store.at(n))) != NONE;
      if (precedes || ends_play(depth, n)) candidates.push(n);
    }
  }

  // Stores the number of plays of each candidate that has any, and lists those in `found`. The
  // index of `useful` must cover just the next layer.
  void sum_plays(size_t depth, const BudgetArray<Number>& candidates, BudgetArray<Number>& found) {
    vector<Word> sum;
    // Moves arrive in the order of their sources. `sum` belongs to `candidates[open]`, and
    // `close_before` stores the sums of all candidates that come before the given state.
    size_t open = 0;
    auto close_before = [&](Number number) {
      for (; open < candidates.size() && candidates[open] < number; open++, sum.clear()) {
        if (Word one = 1; ends_play(depth, candidates[open])) add(sum, &one, 1);
        budget.spend(layers.goals.work + sum.size());
        if (sum.empty()) continue;
        limbs.append(sum.data(), sum.size());
        limb_starts.push(limbs.size());
        found.push(candidates[open]);
      }
    };
    auto visit = [&](Number source, const Word* next, Word hash) {
      if (Number number = useful.find(next, hash); number != NONE) {
        close_before(source);
        add_plays(sum, number);
      }
    };
    auto nth = [&](size_t i) { return candidates[i]; };
    layers.each_move(layers.moves, store, is_last(depth) ? 0 : candidates.size(), nth, useful,
                     visit);
    close_before(NONE);
  }

 public:
  explicit PlayCounts(LayeredSearch<W>& layers) : layers(layers) {
    std::optional<System> back = reversed(layers.system, layers.packing);
    std::optional<MoveGenerator<W>> undo;
    if (back) undo.emplace(*back, layers.packing);
    store.index_from(store.size(), 0);  // this frees the index, which the count does not need
    limb_starts.push(0);
    starts.push(0);
    for (size_t depth = layers.count(); depth--;) {
      BudgetArray<Number> candidates(budget), found(budget);
      find_candidates(depth, undo, candidates);
      sum_plays(depth, candidates, found);
      useful.index_from(useful.size(), 4 * found.size());  // sparse, since most look-ups miss
      for (size_t i = 0; i < found.size(); i++, budget.spend(BASE_WORK))
        useful.add(store.at(found[i]), width.hash(store.at(found[i])));
      starts.push(useful.size());
    }
    useful.index_from(0, 0);
  }

  // Returns the number of plays from a state, which is zero unless it lies in this layer.
  vector<Word> from(const Facts& facts, size_t depth) {
    vector<Word> state = layers.packing.pack(facts), sum;
    const Word* least = layers.reduced(state.data());
    Number number = useful.find(least, width.hash(least));
    size_t layer = layers.count() - 1 - depth;
    if (depth < layers.count() && starts[layer] <= number && number < starts[layer + 1])
      add_plays(sum, number);
    return sum;
  }
};

}  // namespace everyway::states
