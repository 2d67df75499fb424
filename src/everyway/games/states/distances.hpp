// Measures the distance of each state from the nearest goal, by a search from the goals that
// follows the moves backwards.
//
// If the moves can be undone, that is a search like any other. Otherwise the moves are stored
// first, from the last layer to the first. So a move to a later layer can be dropped if its target
// is already known to reach no goal.
#pragma once
#include "layers.hpp"

namespace everyway::states {

// A summary of how far the states are from the nearest goal.
struct Distances {
  std::map<Word, Word> counts;  // of the states at each distance, images included
  Word states = 0;              // all of them, also those from which no goal can be reached
  std::set<Facts> farthest;     // the least few of the stored states at the greatest distance
};

// A tally of states that come in the order of their distances.
template <int W>
class DistanceTally {
  const Space<W>& space;
  size_t wanted;
  BudgetArray<const Word*> farthest{space.budget};
  Distances found;

 public:
  DistanceTally(const Space<W>& space, size_t wanted) : space(space), wanted(wanted) {}

  void add(const Word* state, Word distance) {
    if (found.counts.empty() || found.counts.rbegin()->first < distance) {
      found.counts[distance] = 0;
      farthest.truncate(0);
    }
    found.counts.rbegin()->second += space.weight(state);
    farthest.push(state);
  }

  // Returns the summary. `all` is a search that holds every state.
  Distances summary(const LayeredSearch<W>& all) {
    for (size_t layer = 0; layer < all.count(); layer++)
      all.each_state(layer, [&](const Word* state) { found.states += space.weight(state); });
    for (size_t i = 0; i < farthest.size(); i++, space.budget.spend(space.packing.fields.size())) {
      found.farthest.insert(space.packing.unpack(farthest[i]));
      if (found.farthest.size() > wanted) found.farthest.erase(std::prev(found.farthest.end()));
    }
    return found;
  }
};

// Summarises a finished search that began at the goals.
template <int W>
Distances by_layers(const LayeredSearch<W>& from_goals, const LayeredSearch<W>& all,
                    size_t wanted) {
  DistanceTally<W> tally(all.space, wanted);
  for (size_t layer = 0; layer < from_goals.count(); layer++)
    from_goals.each_state(layer,
                          [&](auto state) { tally.add(state, from_goals.spent(layer).cost); });
  return tally.summary(all);
}

// Measures a finished search of a game whose moves `undo` takes back.
template <int W>
Distances by_undoing(LayeredSearch<W>& all, const MoveGenerator<W>& undo, size_t wanted) {
  LayeredSearch<W> back(all.space, undo, {false, true, false, false, UNBOUNDED, UNBOUNDED});
  if (all.options.graded) all.index_from(0);
  back.within = &all;
  for (size_t layer = 0; layer < all.count(); layer++)
    all.each_state(layer, [&](const Word* state) {
      if (all.space.goals.any(state)) back.add_start(state);
      all.space.budget.spend(all.space.goals.work);
    });
  while (back.expand()) {
  }
  return by_layers(back, all, wanted);
}

// Measures a finished search of any game.
template <int W>
Distances by_stored_moves(LayeredSearch<W>& all, size_t wanted) {
  // A move, as a member of the linked list of the moves into one state.
  struct Arc {
    Number source, next;  // `next` is the index of the list's next arc plus 1, or 0 at its end
    Number cost;
  };
  const Space<W>& space = all.space;
  WorkBudget& budget = space.budget;
  Worker& worker = space.team.main();
  if (all.options.graded) all.index_from(0);
  // States go by their names, as in layers.hpp.
  ByShard sizes = all.firsts(all.count());
  size_t names = size_t(*std::max_element(sizes.begin(), sizes.end())) * SHARDS;
  BudgetArray<Arc> arcs(budget);
  BudgetArray<Number> latest_arc(budget);
  BudgetArray<char> alive(budget);  // it is a goal, or a move from it was kept
  BudgetArray<Word> distances(budget);
  latest_arc.zeros(names);
  alive.zeros(names);
  distances.zeros(names);
  std::fill_n(distances.data(), names, UNBOUNDED);
  std::map<Word, BudgetArray<Number>> queues;  // by distance
  auto reach = [&](Number name, Word distance) {
    if (distance < distances[name])
      queues.try_emplace(distances[name] = distance, budget).first->second.push(name);
  };
  auto store_for = [&](Word hash) -> auto& { return all.store[shard_of(hash)]; };
  for (size_t layer = all.count(); layer--;) {
    ByShard first = all.firsts(layer), later = all.firsts(layer + 1);
    for (int shard = 0; shard < SHARDS; shard++) {
      auto nth = [&](Number n) { return all.store[shard].at(n); };
      for (Number n = first[shard]; n < later[shard]; n++, budget.spend(space.goals.work))
        if ((alive[n * SHARDS + shard] = space.goals.any(nth(n)))) reach(n * SHARDS + shard, 0);
      for (Number next = first[shard]; next < later[shard];) {
        size_t size = space.gather(all.mover, next, later[shard], nth, worker, every_action);
        space.prepare(worker, size);
        space.look_up(worker, size, store_for, [&](size_t i, const Word* state) {
          auto [hash, source, action] = worker.moves[i];
          Number number = store_for(hash).find(state, hash),
                 target = number * SHARDS + shard_of(hash);
          if (number >= later[shard_of(hash)] && !alive[target]) return;
          if (arcs.size() == NONE) throw std::bad_alloc();
          arcs.push({source * SHARDS + shard, latest_arc[target],
                     Number(space.system.actions[action].cost)});
          latest_arc[target] = arcs.size();
          alive[source * SHARDS + shard] = true;
        });
        budget.spend(std::exchange(worker.work, 0));
      }
    }
  }
  DistanceTally<W> tally(space, wanted);
  for (; !queues.empty(); queues.erase(queues.begin())) {
    auto& [distance, queue] = *queues.begin();
    for (size_t i = 0; i < queue.size(); i++) {  // A free move makes the queue longer.
      Number name = queue[i];
      if (distances[name] < distance) continue;
      tally.add(all.store[name % SHARDS].at(name / SHARDS), distance);
      for (Number a = latest_arc[name]; a; a = arcs[a - 1].next, budget.spend(BASE_WORK))
        reach(arcs[a - 1].source, distance + arcs[a - 1].cost);
    }
  }
  return tally.summary(all);
}

}  // namespace everyway::states
