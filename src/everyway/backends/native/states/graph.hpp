// A breadth-first search of a game's states, one layer of equal distance from the start at a time.
//
// Of each orbit only the least state is kept. A second pass, from the last layer back, gives each
// state its number of plays to a goal. Most have none, so only the others are kept with their
// numbers, and from those any play can be read off. backends/states.py describes each method.
//
// States are looked up in batches, so that the memory of the next is fetched while one is placed.
#pragma once
#include <memory>

#include "images.hpp"
#include "moves.hpp"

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

struct Options {
  bool shortest;  // the search ends with the first layer that has a goal
  bool reduces;   // it keeps one state of each orbit, and not all
  bool graded;    // no move leads to an earlier layer, so only the new one needs an index
  bool paths;     // each state remembers one from which it was reached
  int bound;      // on a state's depth plus its estimate, if there are estimates
};

// What Python sees, whatever the width of a state.
struct Graph {
  Budget budget;
  Word all = 0, rotations = 0, distinct = 0;  // of the goal states so far
  bool is_graded = true;                      // as far as the search has seen
  vector<Word> at_distance;                   // from a goal, after `measure`
  Word dead = 0;                              // states from which no goal can be reached

  int next_bound = 0;  // the least that would admit another state, if any was left out

  virtual ~Graph() = default;
  virtual size_t size() const = 0;
  virtual vector<int> clash() const = 0;
  virtual bool expand() = 0;
  virtual vector<Facts> path_to_final(size_t n) = 0;
  virtual void count_plays() = 0;
  virtual vector<Word> plays(const Facts& state, size_t depth) = 0;
  virtual vector<Facts> successors(const Facts& state) = 0;
  virtual vector<Facts> measure(size_t wanted) = 0;
};

template <int W>
class Layers : public Graph {
  static constexpr size_t BATCH = 256, AHEAD = 12;
  System system;
  Options options;
  Packing packing;
  Width<W> width;
  Moves<W> moves;
  Images<W> images;
  Matcher goals;
  vector<Packing::Chunk> chunks;
  vector<int> estimates;  // by the entries of those
  vector<Word> start;
  Store<W> store, useful;  // all states; those with a play to a goal, the last layer first
  Array<Number> layer_starts, parents, finals, useful_starts;
  Array<Word> limbs;  // the plays of each useful state
  Array<size_t> limb_starts;
  struct Pending {
    Word hash;
    Number source;
  };
  vector<Word> batch;  // successors that wait to be looked up
  vector<Pending> pending;

  static Budget& set(Budget& own, const Budget& given) { return own = given; }
  const Word* reduced(const Word* state) { return options.reduces ? images.least(state) : state; }

  // Calls `visit(number, successor, hash)` for each move of `mover` from `count` states of `from`,
  // whose numbers `nth` gives. The successor is about to be looked up in `target`.
  template <class Nth, class Visit>
  void each_move(Moves<W>& mover, const Store<W>& from, size_t count, Nth nth,
                 const Store<W>& target, Visit visit) {
    for (size_t done = 0; done < count;) {
      size_t size = 0, begun = done;
      while (done < count && size < BATCH && done - begun < BATCH) {
        Number source = nth(done++);
        mover.each(from.at(source), [&](const Word* next) {
          if (size == pending.size()) pending.resize(2 * size), batch.resize(2 * size * width());
          width.copy(next, &batch[size * width()]);
          pending[size++].source = source;
        });
      }
      // In a loop of their own, with no branch to mispredict, the states overlap in the processor.
      for (size_t i = 0; i < size; i++) {
        Word* next = &batch[i * width()];
        width.copy(reduced(next), next);
        target.fetch_slot(pending[i].hash = width.hash(next));
        budget.spend(8 + images.work() + goals.work);
      }
      for (size_t i = 0; i < size; i++) {
        if (i + AHEAD < size) target.fetch_state(pending[i + AHEAD].hash);
        visit(pending[i].source, &batch[i * width()], pending[i].hash);
      }
      budget.spend((done - begun) * (8 + mover.work()));
    }
  }
  static auto counting_from(Number first) {
    return [=](size_t i) { return Number(first + i); };
  }

  void admit(const Word* state, Word hash, Number source) {
    Number before = store.size(), number = store.add(state, hash);
    if (number < before) {
      is_graded &= number >= layer_starts[layer_starts.size() - 1];
      return;
    }
    if (options.paths) parents.push(source);
    if (goals.any(state) && (options.reduces || width.same(images.least(state), state))) {
      auto [size, halves] = images.orbit(state);
      if (options.paths) finals.push(number);
      all += size, rotations += halves, distinct++;
    }
  }

  void add_plays(vector<Word>& sum, Number number) const {
    add(sum, &limbs[limb_starts[number]], limb_starts[number + 1] - limb_starts[number]);
  }

  bool is_last(size_t depth) const { return depth + 1 == layer_starts.size(); }
  bool ends_play(size_t depth, Number number) const {
    return (is_last(depth) || !options.shortest) && goals.any(store.at(number));
  }

  // The states of a layer that may be useful. If moves can be undone, those are the goals and the
  // predecessors of the useful states of the next layer, which are mostly far fewer than all.
  void find_hopeful(size_t depth, std::optional<Moves<W>>& undo, Array<Number>& hopeful) {
    Number first = layer_starts[depth];
    Number last = is_last(depth) ? store.size() : layer_starts[depth + 1];
    Number later = is_last(depth) ? 0 : useful_starts[useful_starts.size() - 2];
    bool takes_all = !is_last(depth) && (!undo || useful.size() - later > (last - first) / 2);
    Store<W> before(width, budget);
    if (!takes_all && !is_last(depth))
      each_move(*undo, useful, useful.size() - later, counting_from(later), before,
                [&](Number, const Word* state, Word hash) { before.add(state, hash); });
    for (Number n = first; n < last; n++, budget.spend(8 + goals.work)) {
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
        budget.spend(goals.work + sum.size());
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
    each_move(moves, store, is_last(depth) ? 0 : hopeful.size(), nth, useful, visit);
    close_before(NONE);
  }

 public:
  Layers(const System& given, const Facts& first, Options options, const Budget& allowed)
      : system(given),
        options(options),
        packing(system.sizes),
        width{packing.words},
        moves(system, packing),
        images(system, packing, set(budget, allowed)),
        goals(packing, system.goals),
        start(packing.pack(first)),
        store(width, budget),
        useful(width, budget),
        layer_starts(budget),
        parents(budget),
        finals(budget),
        useful_starts(budget),
        limbs(budget),
        limb_starts(budget),
        batch(BATCH * width()),
        pending(BATCH) {
    if (!system.estimates.empty()) {
      estimates.resize(Packing::entries(chunks = packing.chunks(CHUNK_BITS)));
      packing.each_entry(chunks,
                         [&](size_t n, int fact) { estimates[n] += system.estimates[fact]; });
    }
    const Word* least = reduced(start.data());
    vector<Word> state(least, least + width());
    layer_starts.push(0);
    admit(state.data(), width.hash(state.data()), 0);
  }

  size_t size() const override { return store.size(); }
  vector<int> clash() const override { return moves.clash; }

  bool expand() override {
    Number first = layer_starts[layer_starts.size() - 1], last = store.size();
    layer_starts.push(last);
    if (options.graded) store.index_from(last, last - first);
    auto visit = [&](Number source, const Word* next, Word hash) {
      if (!estimates.empty()) {
        int length = layer_starts.size() - 1;
        for (auto& chunk : chunks) length += estimates[chunk.entry + chunk.read(next)];
        if (length > options.bound) {
          bool is_lower = !next_bound || length < next_bound;
          if (is_lower && store.find(next, hash) == NONE) next_bound = length;
          return;
        }
      }
      // Beside a goal, the other states of the last layer are of no use.
      if (!(options.shortest && distinct) || goals.any(next)) admit(next, hash, source);
    };
    each_move(moves, store, last - first, counting_from(first), store, visit);
    return store.size() > last;
  }

  vector<Facts> path_to_final(size_t n) override {
    vector<Number> numbers;
    for (Number number = finals[n]; number; number = parents[number]) numbers.push_back(number);
    // The store has one image of each state on the way, so the moves are made again from the start.
    vector<Word> state = start, next(width());
    vector<Facts> path;
    for (size_t i = numbers.size(); i--; state = next) {
      moves.each(state.data(), [&](const Word* own) {
        if (width.same(reduced(own), store.at(numbers[i]))) width.copy(own, next.data());
      });
      path.push_back(packing.unpack(next.data()));
    }
    return path;
  }

  void count_plays() override {
    std::optional<System> back = reversed(system, packing);
    std::optional<Moves<W>> undo;
    if (back) undo.emplace(*back, packing);
    store.index_from(store.size(), 0);
    limb_starts.push(0), useful_starts.push(0);
    for (size_t depth = layer_starts.size(); depth--;) {
      Array<Number> hopeful(budget), found(budget);
      find_hopeful(depth, undo, hopeful);
      sum_plays(depth, hopeful, found);
      useful.index_from(useful.size(), 4 * found.size());  // sparse, since most look-ups miss
      for (size_t i = 0; i < found.size(); i++, budget.spend(8))
        useful.add(store.at(found[i]), width.hash(store.at(found[i])));
      useful_starts.push(useful.size());
    }
    useful.index_from(0, 0);
  }

  vector<Word> plays(const Facts& facts, size_t depth) override {
    vector<Word> state = packing.pack(facts), sum;
    const Word* least = reduced(state.data());
    Number number = useful.find(least, width.hash(least));
    size_t layers = layer_starts.size(), layer = layers - 1 - depth;
    if (depth < layers && useful_starts[layer] <= number && number < useful_starts[layer + 1])
      add_plays(sum, number);
    return sum;
  }

  vector<Facts> successors(const Facts& facts) override {
    vector<Facts> found;
    vector<Word> state = packing.pack(facts);
    moves.each(state.data(), [&](const Word* next) { found.push_back(packing.unpack(next)); });
    return found;
  }

  // A breadth-first search from the goals, against the moves. Those are gathered from the last
  // state to the first, so that none is kept which leads to a later state that is known to be dead.
  vector<Facts> measure(size_t wanted) override {
    struct Arc {
      Number source, next;  // the next arc into the same state, from 1
    };
    Array<Arc> arcs(budget);
    Array<Number> latest_arc(budget), queue(budget);
    Array<char> alive(budget), seen(budget);  // alive: it is a goal, or has an arc that was kept
    Number count = store.size();
    store.index_from(0, 0);
    latest_arc.zeros(count), alive.zeros(count), seen.zeros(count);
    for (Number n = 0; n < count; n++, budget.spend(goals.work))
      if (goals.any(store.at(n))) queue.push(n), alive[n] = seen[n] = true;
    auto from_last = [=](size_t i) { return Number(count - 1 - i); };
    each_move(moves, store, count, from_last, store,
              [&](Number source, const Word* next, Word hash) {
                Number target = store.find(next, hash);
                if (target > source && !alive[target]) return;
                if (arcs.size() == NONE) throw std::bad_alloc();
                arcs.push({source, latest_arc[target]});
                latest_arc[target] = arcs.size(), alive[source] = true;
              });
    auto weight = [&](Number n) {
      budget.spend(images.work());
      return options.reduces ? images.orbit(store.at(n)).first : 1;
    };
    size_t first = 0, farthest = 0;
    for (size_t last; first < (last = queue.size());) {
      at_distance.push_back(0);
      for (farthest = first; first < last; first++) {
        at_distance.back() += weight(queue[first]);
        for (Number a = latest_arc[queue[first]]; a; a = arcs[a - 1].next, budget.spend(8))
          if (!std::exchange(seen[arcs[a - 1].source], true)) queue.push(arcs[a - 1].source);
      }
    }
    for (Number n = 0; n < count; n++) dead += seen[n] ? 0 : weight(n);
    vector<Facts> found;
    for (size_t i = farthest; i < queue.size() && found.size() < wanted; i++)
      found.push_back(packing.unpack(store.at(queue[i])));
    return found;
  }
};

// `call` is Python's poll. It returns -1 with an exception set, which then passes through.
inline Graph* new_graph(const System& system, const Facts& start, Options options, size_t memory,
                        int (*call)(void*), void* argument) {
  Budget budget;
  budget.limit = memory;
  budget.poll = [=] {
    if (call(argument) < 0) throw std::runtime_error("stopped");
  };
  switch (Packing(system.sizes).words) {
    case 1:
      return new Layers<1>(system, start, options, budget);
    case 2:
      return new Layers<2>(system, start, options, budget);
    default:
      return new Layers<0>(system, start, options, budget);
  }
}

}  // namespace everyway::states
