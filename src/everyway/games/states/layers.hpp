// Searches a game's states in layers, the nearest first. Without costs that is a breadth-first
// search, and with costs it is Dijkstra's algorithm.
//
// Take two lamps that are off, where a move turns one on. The layers are {00}, {01, 10} and {11}.
// If a symmetry swaps the lamps, only the least state of each orbit is kept, and the middle layer
// is {01}.
//
// With costs, a layer is expanded once for each cost that its moves have, at the time when the
// layer to which those moves lead is due. So no queue of states is needed.
#pragma once
#include <queue>
#include <string>
#include <tuple>

#include "patterns.hpp"
#include "space.hpp"

namespace everyway::states {

constexpr Word UNBOUNDED = ~Word(0);

// What a play has used up. All states of a layer are reached with the same.
struct Spent {
  Word cost, free, moves;  // `free` is the number of free moves

  bool ties(const Spent& other) const { return cost == other.cost && free == other.free; }
  bool operator==(const Spent& other) const { return ties(other) && moves == other.moves; }
  // Among equally good layers, those with more moves come first. `admit` relies on that.
  bool operator<(const Spent& other) const {
    return std::tie(cost, free, other.moves) < std::tie(other.cost, other.free, moves);
  }
};

// The settings of a search of the states.
struct LayerOptions {
  bool shortest;    // the search ends with the nearest goals
  bool weighs;      // moves have their costs; otherwise each costs 1
  bool graded;      // every move leads to the next layer, so only the new one needs an index
  bool paths;       // each state remembers one from which it was reached
  Word most_moves;  // no play is longer
  Word bound;       // a state is left out if no play through it can cost as little as this
};

// The figures that a search has gathered so far.
struct LayerTotals {
  Word all = 0, rotations = 0, distinct = 0;  // the three counts of the goal states
  bool is_graded = true;                      // every move so far has led to the next layer
  bool is_cut = false;                        // `most_moves` has kept a layer from being expanded
  Word next_bound = UNBOUNDED;  // no play through a state that was left out costs less

  void add(const LayerTotals& other) {
    all += other.all;
    rotations += other.rotations;
    distinct += other.distinct;
    is_graded &= other.is_graded;
    next_bound = std::min(next_bound, other.next_bound);
  }
};

// A search of a game whose states have W words. It follows the moves of `mover`.
template <int W>
class LayeredSearch {
 public:
  const Space<W>& space;
  const MoveGenerator<W>& mover;
  const LayerOptions options;
  const StateWidth<W> width = space.width;
  ShardedStore<W> store{width, space.budget};
  LayerTotals totals;
  // Each of these may be null. The first two bound the cost from a state to a goal: `from_goals` is
  // a search that went backwards from all goals. States that `within` lacks are left out.
  const std::deque<PatternBound>* patterns = nullptr;
  const LayeredSearch *from_goals = nullptr, *within = nullptr;

  LayeredSearch(const Space<W>& space, const MoveGenerator<W>& mover, LayerOptions options)
      : space(space), mover(mover), options(options) {
    std::map<Word, int> rank_of;
    for (size_t action = 0; action < space.system.actions.size(); action++)
      rank_of[cost_of(action)];
    for (auto& [cost, rank] : rank_of) {
      rank = costs.size();
      costs.push_back(cost);
    }
    for (size_t action = 0; action < space.system.actions.size(); action++)
      ranks.push_back(rank_of[cost_of(action)]);
    for (int shard = 0; shard < SHARDS; shard++) parents.emplace_back(space.budget);
    layers.push({{0, 0, 0}, {}});
    schedule(0, 0);
  }

  // Adds a state to the first layer.
  void add_start(const Word* state) {
    Word hash = width.hash(state);
    admit(shard_of(hash), state, hash, 0, space.team.main());
    totals.add(std::exchange(found[shard_of(hash)].totals, {}));
    list_finals(shard_of(hash));
  }

  size_t count() const { return layers.size(); }
  Spent spent(size_t layer) const { return layers[layer].spent; }
  // Returns the number of a layer's first state in each shard. After the last, those are the sizes.
  ByShard firsts(size_t layer) const {
    if (layer < count()) return layers[layer].firsts;
    ByShard sizes;
    for (int shard = 0; shard < SHARDS; shard++) sizes[shard] = store[shard].size();
    return sizes;
  }
  // Returns the number of states before a layer.
  size_t size_before(size_t layer) const {
    size_t total = 0;
    for (Number first : firsts(layer)) total += first;
    return total;
  }
  size_t size() const { return size_before(count()); }
  // Calls `visit` with each state of a layer.
  template <class Visit>
  void each_state(size_t layer, Visit visit) const {
    ByShard first = firsts(layer), last = firsts(layer + 1);
    for (int shard = 0; shard < SHARDS; shard++)
      for (Number n = first[shard]; n < last[shard]; n++, space.budget.spend(BASE_WORK))
        visit(store[shard].at(n));
  }
  // Returns the layer that has this much spent, or `count()` if there is none.
  size_t layer_at(Spent spent) const {
    spent.moves *= counts_moves();
    auto is_before = [&](const Layer& layer) { return layer.spent < spent; };
    size_t layer =
        std::partition_point(layers.data(), layers.data() + count(), is_before) - layers.data();
    return layer < count() && layers[layer].spent == spent ? layer : count();
  }
  Word cost_of(int action) const { return options.weighs ? space.system.actions[action].cost : 1; }
  Spent after(Spent spent, Word cost) const {
    return {spent.cost + cost, spent.free + !cost, spent.moves + counts_moves()};
  }
  // Returns a cost below which all states are known.
  Word next_cost() const { return due.empty() ? UNBOUNDED : due.top().spent.cost; }

  // Makes the index of each shard begin at a layer, with room for about so many more states.
  void index_from(size_t layer, size_t expected = 0) {
    ByShard first = firsts(layer);
    space.team.share(EVERY_SHARD, size() - size_before(layer) + expected, [&](int shard, Worker&) {
      store[shard].index_from(first[shard], expected / SHARDS);
    });
  }

  // Adds a layer. Returns false if no state is left, or if the nearest goals have all been found.
  bool expand() {
    while (!due.empty()) {
      Spent next = due.top().spent;
      if (options.shortest && totals.distinct && !next.ties(spent(count() - 1))) break;
      size_t before = size();
      open(next, before - size_before(count() - 1));
      while (!due.empty() && due.top().spent == next) {
        Expansion expansion = due.top();
        due.pop();
        schedule(expansion.layer, spread(expansion));
      }
      if (size() > before) return close(), true;
      layers.truncate(count() - 1);
    }
    return false;
  }

  // Returns the states after each move of a shortest play from `start` to the nth goal state.
  vector<Facts> path_to_final(size_t n, const Facts& start) {
    vector<const Word*> stored;
    for (Number name = finals[n]; name / SHARDS >= firsts(1)[name % SHARDS];) {
      stored.push_back(store[name % SHARDS].at(name / SHARDS));
      name = parents[name % SHARDS][name / SHARDS];
    }
    // The store has one image of each state on the way, so the moves are made again from the start.
    vector<Facts> path;
    for (size_t i = stored.size(); i--;)
      for (auto& [next, action] :
           space.successors(space.packing.pack(path.empty() ? start : path.back()))) {
        Facts facts = space.packing.unpack(next.data());
        if (!width.same(space.stored_form(facts).data(), stored[i])) continue;
        path.push_back(facts);
        break;
      }
    return path;
  }

  // Returns one shard's part of a layer for a checkpoint, as the bytes of its records.
  std::string records(size_t layer, int shard) const {
    std::string bytes;
    for (Number n = firsts(layer)[shard], last = firsts(layer + 1)[shard]; n < last; n++) {
      Word parent = options.paths ? parents[shard][n] : 0;
      bytes.append(reinterpret_cast<const char*>(store[shard].at(n)), width() * sizeof(Word));
      bytes.append(reinterpret_cast<const char*>(&parent), options.paths * sizeof(Word));
    }
    return bytes;
  }
  // Adds a layer from a checkpoint. It has the records of each shard.
  void restore(Spent next, const vector<std::string>& shards) {
    size_t bytes = 0;
    for (const std::string& records : shards) bytes += records.size();
    ByShard earlier = firsts(count());
    open(next, bytes / sizeof(Word) / stride());
    space.team.share(EVERY_SHARD, bytes, [&](int shard, Worker& worker) {
      vector<Word> mail(shards.at(shard).size() / sizeof(Word));
      if (!mail.empty()) std::memcpy(mail.data(), shards[shard].data(), mail.size() * sizeof(Word));
      for (size_t i = 0; i < mail.size(); i += stride())
        if (mail.size() - i < stride() || !is_sound(&mail[i], earlier))
          throw std::invalid_argument("damaged");
      receive(shard, mail, worker);
    });
    collect();
    close();
    while (!due.empty() && !(next < due.top().spent)) {  // These were done before the checkpoint.
      Expansion done = due.top();
      due.pop();
      schedule(done.layer, done.rank + 1);
    }
  }

 private:
  // A layer. Its states are those from `firsts` on in each shard, up to the next layer's.
  struct Layer {
    Spent spent;
    ByShard firsts;
  };
  // The moves from one layer whose cost has one rank, with what is spent after them.
  struct Expansion {
    Spent spent;
    size_t layer;
    int rank;
    bool operator<(const Expansion& other) const { return other.spent < spent; }
  };
  vector<Word> costs;  // the different costs of moves, in rising order
  vector<int> ranks;   // by action: the index of its cost among those
  BudgetArray<Layer> layers{space.budget};
  std::priority_queue<Expansion> due;
  // A state's name is its number in its shard times SHARDS, plus the shard.
  vector<BudgetArray<Number>> parents;       // by shard and state: one from which it was reached
  BudgetArray<Number> finals{space.budget};  // the goal states, one of each orbit
  // By shard: what the tasks have found since it was last added to `totals` and `finals`.
  struct alignas(64) Findings {
    LayerTotals totals;
    vector<Number> finals;
  };
  vector<Findings> found = vector<Findings>(SHARDS);
  std::atomic<bool> has_goal = false;

  // With costs and no limit, plays of different lengths are alike, and share their layers.
  bool counts_moves() const { return !options.weighs || options.most_moves != UNBOUNDED; }
  // A record in the mail is a state, followed by its parent's name if that is wanted.
  size_t stride() const { return width() + options.paths; }

  Spent spent_on(int shard, Number number) const {
    auto has_begun = [&](const Layer& layer) { return layer.firsts[shard] <= number; };
    return std::partition_point(layers.data(), layers.data() + count(), has_begun)[-1].spent;
  }

  // Says whether a record from a checkpoint has a state, and a parent among the earlier states.
  bool is_sound(const Word* record, const ByShard& earlier) const {
    Word parent = options.paths ? record[width()] : 0;
    if (options.paths && parent / SHARDS >= earlier[parent % SHARDS]) return false;
    return space.packing.is_state(record);
  }

  void schedule(size_t layer, int rank) {
    if (spent(layer).moves == options.most_moves) totals.is_cut = true;
    else if (rank < int(costs.size())) due.push({after(spent(layer), costs[rank]), layer, rank});
  }
  void open(Spent next, size_t expected) {
    layers.push({next, firsts(count())});
    // After a small layer, new indexes would cost more time than they save.
    if (options.graded && expected > BATCH) index_from(count() - 1, expected);
  }
  void close() {
    schedule(count() - 1, 0);
    for (int shard = 0; shard < SHARDS; shard++) list_finals(shard);
  }
  void collect() {
    for (Findings& own : found) totals.add(std::exchange(own.totals, {}));
  }
  void list_finals(int shard) {
    finals.append(found[shard].finals.data(), found[shard].finals.size());
    found[shard].finals.clear();
  }

  // Makes the moves of an expansion. Returns the next higher rank that a move from its layer has.
  int spread(const Expansion& expansion) {
    std::atomic<int> next_rank = costs.size();
    auto send = [&](int shard, Number first, Number last, Worker& worker, Team::Outbox& outbox) {
      int higher = costs.size();
      auto is_due = [&, is_only_rank = costs.size() == 1](int action) {
        if (is_only_rank) return true;
        if (ranks[action] > expansion.rank) higher = std::min(higher, ranks[action]);
        return ranks[action] == expansion.rank;
      };
      auto nth = [&own = store[shard]](Number n) { return own.at(n); };
      size_t size = space.gather(mover, first, last, nth, worker, is_due);
      size = promising(worker, size, expansion.spent.cost, found[shard].totals.next_bound);
      for (size_t i = 0; i < size; i++) {
        // Once a shortest play is found, only the goals of this last layer are of any use.
        if (has_goal && options.shortest && !space.goals.any(&worker.states[i * width()])) continue;
        int target = space.post(&worker.states[i * width()], worker.moves[i].hash, outbox);
        if (options.paths) outbox.post(target, worker.moves[i].source * SHARDS + shard);
      }
      for (int known = next_rank;
           higher < known && !next_rank.compare_exchange_weak(known, higher);) {
      }
      return first;
    };
    auto take = [&](int shard, const vector<Word>& mail, Worker& w) { receive(shard, mail, w); };
    space.team.in_rounds(firsts(expansion.layer), firsts(expansion.layer + 1), send, take);
    collect();
    return next_rank;
  }

  // Keeps in the batch, reduced and hashed, the states through which a play might stay within the
  // bound. Returns their number. `cost` is what it takes to reach them.
  size_t promising(Worker& worker, size_t size, Word cost, Word& next_bound) const {
    size_t kept = 0;
    Word least_beyond = next_bound;
    auto judge = [&](size_t i, Word rest) {
      Word total = rest == UNBOUNDED ? UNBOUNDED : cost + rest;
      bool is_kept = total <= options.bound && total != UNBOUNDED;
      least_beyond = std::min(least_beyond, is_kept ? UNBOUNDED : total);
      width.copy(&worker.states[i * width()], &worker.states[kept * width()]);
      worker.moves[kept] = worker.moves[i];
      kept += is_kept;
    };
    for (size_t n = 0; patterns && n < patterns->size(); n++) {
      (*patterns)[n].estimate(worker.states.data(), size, width(), worker.bounds);
      worker.work += size * (*patterns)[n].work();
      for (size_t i = 0; i < size; i++) judge(i, worker.bounds[i]);
      size = std::exchange(kept, 0);
    }
    space.prepare(worker, size);
    // A state that the backward search has not reached is at least `radius` from every goal.
    Word radius = from_goals ? from_goals->next_cost() : 0;
    if (from_goals && (radius == UNBOUNDED || cost + radius > options.bound)) {
      auto store_for = [&](Word hash) -> auto& { return from_goals->store[shard_of(hash)]; };
      space.look_up(worker, size, store_for, [&](size_t i, const Word* state) {
        Word hash = worker.moves[i].hash;
        Number number = store_for(hash).find(state, hash);
        judge(i, number == NONE ? radius : from_goals->spent_on(shard_of(hash), number).cost);
      });
      size = kept;
    }
    next_bound = least_beyond;
    return size;
  }

  void receive(int shard, const vector<Word>& mail, Worker& worker) {
    space.read(mail, stride(), store[shard], [&](const Word* record, Word hash) {
      bool is_outside = within && store[shard].find(record, hash) == NONE &&
                        within->store[shard].find(record, hash) == NONE;
      if (!is_outside) admit(shard, record, hash, options.paths ? record[width()] : 0, worker);
    });
  }

  // Stores a state of the new layer unless it is known, and counts it if it is a goal.
  [[gnu::always_inline]] void admit(int shard, const Word* state, Word hash, Number parent,
                                    Worker& worker) {
    const Layer& layer = layers[count() - 1];
    // Under a limit on moves, a state is stored again whenever it is reached in fewer moves than
    // before, since that may leave enough for the rest of the play.
    auto is_replaced = [&](Number known) {
      return options.weighs && counts_moves() && layer.spent.moves < spent_on(shard, known).moves;
    };
    Number before = store[shard].size(), number = store[shard].add(state, hash, is_replaced);
    LayerTotals& own = found[shard].totals;
    if (number < before) {
      own.is_graded &= number >= layer.firsts[shard];
      return;
    }
    if (number == NONE / SHARDS) throw std::bad_alloc();
    if (options.paths) parents[shard].push(parent);
    if (!space.goals.any(state)) return;
    if (!has_goal) has_goal = true;
    Word* room = space.room(worker);
    if (!space.reduces && !width.same(space.images.least(state, room), state)) return;
    auto [size, rotation_orbits] = space.images.orbit(state, room);
    if (options.paths) found[shard].finals.push_back(number * SHARDS + shard);
    own.all += size;
    own.rotations += rotation_orbits;
    own.distinct++;
  }
};

}  // namespace everyway::states
