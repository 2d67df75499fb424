// Measures the distance of each state from the nearest goal, by a breadth-first search from the
// goals that follows the moves backwards.
//
// The moves are gathered from the last state to the first. So a move to a later state can be
// dropped if that state is already known to reach no goal.
#pragma once
#include "layers.hpp"

namespace everyway::states {

// A summary of how far the states are from the nearest goal.
struct Distances {
  vector<Word> counts;     // of the states at each distance, images included
  Word dead = 0;           // states from which no goal can be reached
  vector<Facts> farthest;  // some of the states at the greatest distance
};

// Measures a finished search, and gives at most `wanted` of the farthest states.
template <int W>
Distances distances(LayeredSearch<W>& layers, size_t wanted) {
  // A move, as a member of the linked list of the moves into one state.
  struct Arc {
    Number source, next;  // `next` is the index of the list's next arc plus 1, or 0 at its end
  };
  WorkBudget& budget = layers.budget;
  StateStore<W>& store = layers.store;
  BudgetArray<Arc> arcs(budget);
  BudgetArray<Number> latest_arc(budget), queue(budget);
  // A state is alive if it is a goal or a move from it was kept, and seen once it is in the queue.
  BudgetArray<char> alive(budget), seen(budget);
  Number count = store.size();
  store.index_from(0, 0);
  latest_arc.zeros(count);
  alive.zeros(count);
  seen.zeros(count);
  for (Number n = 0; n < count; n++, budget.spend(layers.goals.work))
    if (layers.goals.any(store.at(n))) {
      queue.push(n);
      alive[n] = seen[n] = true;
    }
  auto from_last = [=](size_t i) { return Number(count - 1 - i); };
  auto keep = [&](Number source, const Word* next, Word hash) {
    Number target = store.find(next, hash);
    if (target > source && !alive[target]) return;
    if (arcs.size() == NONE) throw std::bad_alloc();
    arcs.push({source, latest_arc[target]});
    latest_arc[target] = arcs.size();
    alive[source] = true;
  };
  layers.each_move(layers.moves, store, count, from_last, store, keep);

  // Returns the number of states for which a stored one stands.
  auto weight = [&](Number n) {
    budget.spend(layers.images.work());
    return layers.options.reduces ? layers.images.orbit(store.at(n)).first : 1;
  };
  Distances found;
  size_t first = 0, farthest = 0;
  for (size_t last; first < (last = queue.size());) {
    found.counts.push_back(0);
    for (farthest = first; first < last; first++) {
      found.counts.back() += weight(queue[first]);
      for (Number a = latest_arc[queue[first]]; a; a = arcs[a - 1].next, budget.spend(BASE_WORK))
        if (!std::exchange(seen[arcs[a - 1].source], true)) queue.push(arcs[a - 1].source);
    }
  }
  for (Number n = 0; n < count; n++) found.dead += seen[n] ? 0 : weight(n);
  for (size_t i = farthest; i < queue.size() && found.farthest.size() < wanted; i++)
    found.farthest.push_back(layers.packing.unpack(store.at(queue[i])));
  return found;
}

}  // namespace everyway::states
