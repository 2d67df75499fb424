// A breadth-first search of a game's states, one layer of equal distance from the start at a time.
//
// Of each orbit only the least state is kept. A second pass, from the last layer back, gives each
// state its number of plays to a goal. Most have none, so only the others are kept with their
// numbers, and from those any play can be read off. backends/states.py describes each method.
//
// States are looked up in batches, so that the memory of the next is fetched while one is placed.
#pragma once
#include <memory>

#include "moves.hpp"

namespace everyway::states {

struct Options {
  bool shortest;  // the search ends with the first layer that has a goal
  bool reduces;   // it keeps one state of each orbit, and not all
  bool graded;    // no move leads to an earlier layer, so only the new one needs an index
  bool paths;     // each state remembers one from which it was reached
};

// What Python sees, whatever the width of a state.
struct Graph {
  Budget budget;
  Word all = 0, rotations = 0, distinct = 0;  // of the goal states so far
  bool is_graded = true;                      // as far as the search has seen
  vector<Word> at_distance;                   // from a goal, after `measure`
  Word dead = 0;                              // states from which no goal can be reached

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
  vector<Word> start;
  Store<W> store, useful;  // all states; those with a play to a goal, the last layer first
  Array<Number> layer_starts, parents, finals, useful_starts;
  Array<Word> limbs;  // the plays of each useful state, the lowest limb first
  Array<size_t> limb_starts;
  vector<Word> batch, hashes;
  vector<Number> sources;

  static Budget& set(Budget& own, const Budget& given) { return own = given; }
  const Word* reduced(const Word* state) { return options.reduces ? images.least(state) : state; }

  // Calls `visit(number, successor, hash)` for each move from the states of this range of numbers,
  // counted from the last if `backwards`. The successor is about to be looked up in `target`.
  template <class Visit>
  void each_move(Number first, Number last, bool backwards, const Store<W>& target, Visit visit) {
    for (Number done = 0; done < last - first;) {
      batch.clear(), hashes.clear(), sources.clear();
      while (done < last - first && sources.size() < BATCH) {
        Number source = backwards ? last - ++done : first + done++;
        moves.each(store.at(source), [&](const Word* next) {
          next = reduced(next);
          for (int w = 0; w < width(); w++) batch.push_back(next[w]);
          hashes.push_back(width.hash(next)), sources.push_back(source);
          target.fetch_slot(hashes.back());
          budget.spend(8 + images.work());
        });
        budget.spend(8 + moves.work() + goals.work);
      }
      for (size_t i = 0; i < sources.size(); i++) {
        if (i + AHEAD < sources.size()) target.fetch_state(hashes[i + AHEAD]);
        visit(sources[i], &batch[i * width()], hashes[i]);
      }
    }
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

  // Adds the number of a useful state to the sum.
  void add_plays(vector<Word>& sum, Number number) const {
    size_t first = limb_starts[number], count = limb_starts[number + 1] - first;
    if (sum.size() < count) sum.resize(count);
    bool carry = false;
    for (size_t i = 0; i < count || carry; i++) {
      if (i == sum.size()) sum.push_back(0);
      bool over = __builtin_add_overflow(sum[i], i < count ? limbs[first + i] : 0, &sum[i]);
      carry = __builtin_add_overflow(sum[i], Word(carry), &sum[i]) | over;
    }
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
        limb_starts(budget) {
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
    each_move(first, last, false, store, [&](Number source, const Word* next, Word hash) {
      // Beside a goal, the other states of the last layer are of no use.
      if (!(options.shortest && distinct) || goals.any(next)) admit(next, hash, source);
    });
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
    size_t layers = layer_starts.size();
    store.index_from(store.size(), 0);
    limb_starts.push(0), useful_starts.push(0);
    Array<Number> found(budget);
    vector<Word> sum;
    for (size_t depth = layers; depth--;) {
      bool is_last = depth + 1 == layers;
      Number first = layer_starts[depth], last = is_last ? store.size() : layer_starts[depth + 1];
      Number open = first;
      auto close_before = [&](Number number) {
        for (; open < number; open++, sum.clear()) {
          if ((is_last || !options.shortest) && goals.any(store.at(open))) {
            size_t i = 0;
            while (i < sum.size() && !++sum[i]) i++;
            if (i == sum.size()) sum.push_back(1);
          }
          budget.spend(1 + sum.size());
          if (sum.empty()) continue;
          limbs.append(sum.data(), sum.size());
          limb_starts.push(limbs.size()), found.push(open);
        }
      };
      // The index of the useful states covers just the layer after this one.
      if (!is_last)
        each_move(first, last, false, useful, [&](Number source, const Word* next, Word hash) {
          if (Number number = useful.find(next, hash); number != NONE)
            close_before(source), add_plays(sum, number);
        });
      close_before(last);
      useful.index_from(useful.size(), 4 * found.size());
      for (size_t i = 0; i < found.size(); i++)
        useful.add(store.at(found[i]), width.hash(store.at(found[i]))), budget.spend(8);
      useful_starts.push(useful.size());
      found.clear();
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
    each_move(0, count, true, store, [&](Number source, const Word* next, Word hash) {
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
