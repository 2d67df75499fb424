// Counts the plays from each state to a goal, from the last layer backwards.
//
// A move is tight if it leads to a state in the layer that its cost points to. A state's number of
// plays is the sum of those after its tight moves, plus one if a play may end in it. Most states
// have none. The others are called useful. Only they are kept with their numbers, and any play can
// be read off from those.
#pragma once
#include <optional>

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
  // What is known of a useful state.
  struct Entry {
    size_t limbs_end;  // its number of plays ends here in `limbs`, and begins where the last ended
    Number layer;
    Number longest;  // the most moves in one of its plays
    Number same;     // the entry for the same state in a later layer, or NONE
  };
  // The useful states of one shard. Those of the current layer wait in `found` until it is done,
  // because other tasks read the rest meanwhile. Each is there as its number in the search, its
  // longest play, the number of its limbs, and the limbs.
  struct alignas(64) Shard {
    BudgetArray<Entry> entries;
    BudgetArray<Word> limbs, found;
    explicit Shard(WorkBudget& budget) : entries(budget), limbs(budget), found(budget) {}
  };
  LayeredSearch<W>& layers;
  const Space<W>& space = layers.space;
  const StateWidth<W> width = space.width;
  ShardedStore<W> useful{width, space.budget};  // the last layer first
  vector<Shard> shards;

  // Adds the plays from a state in a layer to the sum. Returns the longest, or NONE if it has none.
  Number add_plays(vector<Word>& sum, const Word* state, Word hash, Spent spent) const {
    const Shard& shard = shards[shard_of(hash)];
    for (Number n = useful[shard_of(hash)].find(state, hash); n != NONE; n = shard.entries[n].same)
      if (layers.spent(shard.entries[n].layer) == spent) {
        size_t first = n ? shard.entries[n - 1].limbs_end : 0;
        add(sum, &shard.limbs[first], shard.entries[n].limbs_end - first);
        return shard.entries[n].longest;
      }
    return NONE;
  }

  ByShard sizes() const {
    ByShard sizes;
    for (int shard = 0; shard < SHARDS; shard++) sizes[shard] = useful[shard].size();
    return sizes;
  }

  // Stores in `before` the predecessors of the useful states from `first` on.
  void find_predecessors(const MoveGenerator<W>& undo, ByShard first, ShardedStore<W>& before) {
    auto send = [&](int shard, Number next, Number last, Worker& worker, Team::Outbox& outbox) {
      auto nth = [&](Number n) { return useful[shard].at(n); };
      size_t size = space.gather(undo, next, last, nth, worker, every_action);
      space.prepare(worker, size);
      for (size_t i = 0; i < size; i++)
        space.post(&worker.states[i * width()], worker.moves[i].hash, outbox);
      return next;
    };
    space.team.in_rounds(first, sizes(), send, [&](int shard, const vector<Word>& mail, Worker&) {
      StateStore<W>& store = before[shard];
      space.read(mail, width(), store,
                 [&](const Word* state, Word hash) { store.add(state, hash); });
    });
  }

  // Finds the useful ones among a shard's states from `first` to `last`. Unless `before` is null,
  // it has all of them that are no goals.
  void sum_plays(size_t layer, int shard, Number first, Number last, const StateStore<W>* before,
                 Worker& worker) {
    const StateStore<W>& store = layers.store[shard];
    const Spent spent = layers.spent(layer);
    bool is_last = spent.ties(layers.spent(layers.count() - 1));
    bool may_end = is_last || !layers.options.shortest;
    auto ends_play = [&](Number n) { return may_end && space.goals.any(store.at(n)); };
    Number candidates[BATCH], count = 0;
    for (Number n = first; before && n < last; n++) before->fetch_slot(width.hash(store.at(n)));
    for (Number n = first; n < last; n++) {
      bool precedes =
          !is_last && (!before || before->find(store.at(n), width.hash(store.at(n))) != NONE);
      if (precedes || ends_play(n)) candidates[count++] = n;
    }
    worker.work += (last - first) * (BASE_WORK + space.goals.work);
    // Moves arrive in the order of their sources. `sum` belongs to `candidates[open]`, and
    // `close_before` stores the sums of all candidates that come before the given one.
    vector<Word> sum;
    Number open = 0, longest = 0;
    auto close_before = [&](Number candidate) {
      for (; open < candidate; open++, sum.clear(), longest = 0) {
        if (Word one = 1; ends_play(candidates[open])) add(sum, &one, 1);
        if (sum.empty()) continue;
        Word head[] = {candidates[open], longest, sum.size()};
        shards[shard].found.append(head, 3);
        shards[shard].found.append(sum.data(), sum.size());
        worker.work += sum.size();
      }
    };
    auto nth = [&](Number i) { return store.at(candidates[i]); };
    auto store_for = [&](Word hash) -> auto& { return useful[shard_of(hash)]; };
    for (Number next = 0; next < count && !is_last;) {
      size_t size = space.gather(layers.mover, next, count, nth, worker, every_action);
      space.prepare(worker, size);
      space.look_up(worker, size, store_for, [&](size_t i, const Word* state) {
        auto [hash, source, action] = worker.moves[i];
        close_before(source);
        Number rest = add_plays(sum, state, hash, layers.after(spent, layers.cost_of(action)));
        if (rest != NONE) longest = std::max(longest, rest + 1);
      });
    }
    close_before(count);
  }

  // Moves a shard's useful states of this layer from `found` to their place.
  void keep(size_t layer, int number, bool renews_index) {
    Shard& shard = shards[number];
    // A new index is sparse, since most look-ups miss.
    if (renews_index) useful[number].index_from(useful[number].size(), shard.found.size() / 2);
    for (size_t i = 0; i < shard.found.size(); i += 3 + shard.found[i + 2]) {
      const Word* state = layers.store[number].at(shard.found[i]);
      Number same = NONE;
      useful[number].add(state, width.hash(state),
                         [&](Number known) { return same = known, true; });
      shard.limbs.append(&shard.found[i + 3], shard.found[i + 2]);
      shard.entries.push({shard.limbs.size(), Number(layer), Number(shard.found[i + 1]), same});
    }
    shard.found.truncate(0);
  }

 public:
  // `undo` generates the moves backwards, or is null.
  PlayCounts(LayeredSearch<W>& layers, const MoveGenerator<W>* undo) : layers(layers) {
    layers.index_from(layers.count());  // this frees the index, which the count does not need
    for (int shard = 0; shard < SHARDS; shard++) shards.emplace_back(space.budget);
    ByShard later = sizes();  // where the useful states of the next layer begin
    size_t later_count = 0;
    for (size_t layer = layers.count(); layer--;) {
      size_t size = layers.size_before(layer + 1) - layers.size_before(layer);
      // Without costs, a tight move leads to the next layer. If that has few useful states, it is
      // quicker to find their predecessors than to try the moves of every state.
      bool is_large = !layers.options.weighs && size > BATCH;
      std::optional<ShardedStore<W>> before;
      if (undo && is_large && later_count < size / 2)
        find_predecessors(*undo, later, before.emplace(width, space.budget));
      auto send = [&](int shard, Number first, Number last, Worker& worker, Team::Outbox&) {
        last = std::min<size_t>(last, first + BATCH);
        sum_plays(layer, shard, first, last, before ? &(*before)[shard] : nullptr, worker);
        return last;
      };
      space.team.in_rounds(layers.firsts(layer), layers.firsts(layer + 1), send, [](auto&&...) {});
      later = sizes();
      space.team.share(EVERY_SHARD, size,
                       [&](int shard, Worker&) { keep(layer, shard, is_large); });
      later_count = 0;
      for (int shard = 0; shard < SHARDS; shard++)
        later_count += useful[shard].size() - later[shard];
    }
    space.team.share(EVERY_SHARD, layers.size(),
                     [&](int shard, Worker&) { useful[shard].index_from(0, 0); });
  }

  // Returns the number of plays from a state that was reached with this much spent, and the most
  // moves that one of them has. Both are zero unless the state lies in that layer.
  std::pair<vector<Word>, Number> from(const Facts& facts, Spent spent) const {
    vector<Word> state = space.stored_form(facts), sum;
    size_t layer = layers.layer_at(spent);
    if (layer == layers.count()) return {};
    Number longest = add_plays(sum, state.data(), width.hash(state.data()), layers.spent(layer));
    return {sum, sum.empty() ? 0 : longest};
  }
};

}  // namespace everyway::states
