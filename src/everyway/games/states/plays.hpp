// The number of plays from each state to a goal, found from the last layer back.
//
// Most states have none. Only the others, the useful ones, are kept with their numbers, and from
// those any play can be read off.
#pragma once
#include "layers.hpp"

namespace everyway::states {

// Adds a whole number of any length to the sum. The lowest limb comes first.
inline void add(vector<Word>& sum, const Word* limbs, size_t count) {
  if (sum.size() < count) sum.resize(count);
  bool carry = false;
  for (size_t i = 0; i < count || carry; i++) {
    if (i == sum.size()) sum.push_back(0);
    bool over = __builtin_add_overflow(sum[i], i < count ? limbs[i] : 0, &sum[i]);
    carry = __builtin_add_overflow(sum[i], Word(carry), &sum[i]) | over;
  }
}

template <int W>
class Plays {
  Layers<W>& layers;
  Budget& budget = layers.budget;
  Store<W>& store = layers.store;
  Width<W> width = layers.width;
  Store<W> useful{width, budget};  // the last layer first
  Array<Number> starts{budget};    // of its layers
  Array<Word> limbs{budget};       // of the number of each
  Array<size_t> limb_starts{budget};

  void add_plays(vector<Word>& sum, Number number) const {
    add(sum, &limbs[limb_starts[number]], limb_starts[number + 1] - limb_starts[number]);
  }
  bool is_last(size_t depth) const { return depth + 1 == layers.count(); }
  bool ends_play(size_t depth, Number number) const {
    return (is_last(depth) || !layers.options.shortest) && layers.goals.any(store.at(number));
  }

  // The states of a layer that may be useful. If moves can be undone, those are the goals and the
  // predecessors of the useful states of the next layer, which are mostly far fewer than all.
  void find_hopeful(size_t depth, std::optional<Moves<W>>& undo, Array<Number>& hopeful) {
    auto [first, last] = layers.range(depth);
    Number later = is_last(depth) ? 0 : starts[starts.size() - 2], count = useful.size() - later;
    bool takes_all = count && (!undo || count > (last - first) / 2);
    Store<W> before(width, budget);
    if (count && !takes_all)
      layers.each_move(*undo, useful, count, counting_from(later), before,
                       [&](Number, const Word* state, Word hash) { before.add(state, hash); });
    for (Number n = first; n < last; n++, budget.spend(8 + layers.goals.work)) {
      if (n + AHEAD < last) before.fetch_slot(width.hash(store.at(n + AHEAD)));
      bool precedes = takes_all || before.find(store.at(n), width.hash(store.at(n))) != NONE;
      if (precedes || ends_play(depth, n)) hopeful.push(n);
    }
  }

  // Stores the plays of each of these states that has any. `useful` indexes just the next layer.
  void sum_plays(size_t depth, const Array<Number>& hopeful, Array<Number>& found) {
    vector<Word> sum;
    size_t open = 0;
    auto close_before = [&](Number number) {
      for (; open < hopeful.size() && hopeful[open] < number; open++, sum.clear()) {
        if (Word one = 1; ends_play(depth, hopeful[open])) add(sum, &one, 1);
        budget.spend(layers.goals.work + sum.size());
        if (sum.empty()) continue;
        limbs.append(sum.data(), sum.size());
        limb_starts.push(limbs.size()), found.push(hopeful[open]);
      }
    };
    auto visit = [&](Number source, const Word* next, Word hash) {
      if (Number number = useful.find(next, hash); number != NONE)
        close_before(source), add_plays(sum, number);
    };
    auto nth = [&](size_t i) { return hopeful[i]; };
    layers.each_move(layers.moves, store, is_last(depth) ? 0 : hopeful.size(), nth, useful, visit);
    close_before(NONE);
  }

 public:
  explicit Plays(Layers<W>& layers) : layers(layers) {
    std::optional<System> back = reversed(layers.system, layers.packing);
    std::optional<Moves<W>> undo;
    if (back) undo.emplace(*back, layers.packing);
    store.index_from(store.size(), 0);  // its index is needed no more
    limb_starts.push(0), starts.push(0);
    for (size_t depth = layers.count(); depth--;) {
      Array<Number> hopeful(budget), found(budget);
      find_hopeful(depth, undo, hopeful);
      sum_plays(depth, hopeful, found);
      useful.index_from(useful.size(), 4 * found.size());  // sparse, since most look-ups miss
      for (size_t i = 0; i < found.size(); i++, budget.spend(8))
        useful.add(store.at(found[i]), width.hash(store.at(found[i])));
      starts.push(useful.size());
    }
    useful.index_from(0, 0);
  }

  // The plays from a state, if it lies in this layer.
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
