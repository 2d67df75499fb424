// Searches a game's states breadth first. A layer holds the states at one distance from the start.
//
// Take two lamps that are off, where a move turns one on. The layers are {00}, {01, 10} and {11}.
// If a symmetry swaps the lamps, only the least state of each orbit is kept, and the middle layer
// is {01}.
//
// States are looked up in batches, so that the memory for later ones is fetched while one is
// stored.
#pragma once
#include "images.hpp"
#include "moves.hpp"

namespace everyway::states {

// The settings of a search of the states.
struct LayerOptions {
  bool shortest;  // the search ends with the first layer that has a goal
  bool reduces;   // it keeps one state of each orbit, and not all
  bool graded;    // every move leads to the next layer, so only the new one needs an index
  bool paths;     // each state remembers one from which it was reached
  int bound;      // a state is left out if its depth plus its estimate exceeds this
};

// The figures that a search has gathered so far.
struct LayerTotals {
  Word all = 0, rotations = 0, distinct = 0;  // the three counts of the goal states
  bool is_graded = true;                      // every move so far has led to the next layer
  int next_bound = 0;  // the least bound that would admit a state that was left out, or 0
};

// This many successors are gathered before any is looked up, so that their fetches from memory
// overlap. A larger batch would not stay in the fastest cache.
constexpr size_t BATCH = 256;

inline auto counting_from(Number first) {
  return [=](size_t i) { return Number(first + i); };
}

// A breadth-first search of a game whose states have W words.
template <int W>
class LayeredSearch {
 public:
  const System system;
  const LayerOptions options;
  WorkBudget budget;
  const StatePacking packing{system.sizes};
  const StateWidth<W> width{packing.words};
  MoveGenerator<W> moves{system, packing};
  ImageTable<W> images{system, packing, budget};
  const NeedsMatcher goals{packing, system.goals};
  StateStore<W> store{width, budget};
  LayerTotals totals;

  LayeredSearch(const System& system, const Facts& first, LayerOptions options,
                const WorkBudget& budget)
      : system(system), options(options), budget(budget), start(packing.pack(first)) {
    if (!system.estimates.empty()) {
      estimates.resize(StatePacking::entries(chunks));
      packing.each_entry(chunks, [&](size_t n, int f) { estimates[n] += system.estimates[f]; });
    }
    const Word* least = reduced(start.data());
    vector<Word> state(least, least + width());
    starts.push(0);
    admit(state.data(), width.hash(state.data()), 0);
  }

  // Returns the number of layers.
  size_t count() const { return starts.size(); }
  // Returns the numbers of a layer's first state and of the state after its last.
  std::pair<Number, Number> range(size_t depth) const {
    return {starts[depth], depth + 1 < count() ? starts[depth + 1] : store.size()};
  }
  // Returns the form in which a state is stored. The pointer is valid until the next call.
  const Word* reduced(const Word* state) { return options.reduces ? images.least(state) : state; }

  // Calls `visit(number, successor, hash)` for each move that `mover` allows in the states `nth(0)`
  // to `nth(total - 1)` of the store `from`. The successor's entry in `target` is prefetched.
  template <class Nth, class Visit>
  void each_move(MoveGenerator<W>& mover, const StateStore<W>& from, size_t total, Nth nth,
                 const StateStore<W>& target, Visit visit) {
    for (size_t done = 0; done < total;) {
      size_t size = 0, begun = done;
      while (done < total && size < BATCH && done - begun < BATCH) {
        Number source = nth(done++);
        mover.each(from.at(source), [&](const Word* next) {
          if (size == pending.size()) {
            pending.resize(2 * size);
            batch.resize(2 * size * width());
          }
          width.copy(next, &batch[size * width()]);
          pending[size++].source = source;
        });
      }
      // This loop has no branch to mispredict, so the processor works on several states at once.
      for (size_t i = 0; i < size; i++) {
        Word* next = &batch[i * width()];
        width.copy(reduced(next), next);
        target.fetch_slot(pending[i].hash = width.hash(next));
        budget.spend(BASE_WORK + images.work() + goals.work);
      }
      for (size_t i = 0; i < size; i++) {
        if (i + AHEAD < size) target.fetch_state(pending[i + AHEAD].hash);
        visit(pending[i].source, &batch[i * width()], pending[i].hash);
      }
      budget.spend((done - begun) * (BASE_WORK + mover.work()));
    }
  }

  // Adds a layer, and returns whether it has any state.
  bool expand() {
    Number first = range(count() - 1).first, last = store.size();
    starts.push(last);
    if (options.graded) store.index_from(last, last - first);
    auto visit = [&](Number source, const Word* next, Word hash) {
      if (!estimates.empty() && is_too_far(next, hash)) return;
      // Once a shortest play is found, only the goals of this last layer are of any use.
      if (!(options.shortest && totals.distinct) || goals.any(next)) admit(next, hash, source);
    };
    each_move(moves, store, last - first, counting_from(first), store, visit);
    return store.size() > last;
  }

  // Returns the states after each move of a shortest play to the nth goal state.
  vector<Facts> path_to_final(size_t n) {
    vector<Number> numbers;
    for (Number number = finals[n]; number; number = parents[number]) numbers.push_back(number);
    // The store has one image of each state on the way, so the moves are made again from the start.
    vector<Word> state = start, next(width());
    vector<Facts> path;
    for (size_t i = numbers.size(); i--; state = next) {
      moves.each(state.data(), [&](const Word* successor) {
        if (width.same(reduced(successor), store.at(numbers[i])))
          width.copy(successor, next.data());
      });
      path.push_back(packing.unpack(next.data()));
    }
    return path;
  }

 private:
  // The hash of a successor that waits to be looked up, and the state from which it came.
  struct Pending {
    Word hash;
    Number source;
  };
  vector<Word> start;
  BudgetArray<Number> starts{budget};   // by layer: the number of its first state
  BudgetArray<Number> parents{budget};  // by state: one from which it was reached
  BudgetArray<Number> finals{budget};   // the goal states, one of each orbit
  vector<StatePacking::Chunk> chunks = packing.chunks(CHUNK_BITS);
  vector<int> estimates;                               // by the entries of the chunks
  vector<Word> batch = vector<Word>(BATCH * width());  // successors that wait to be looked up
  vector<Pending> pending = vector<Pending>(BATCH);

  // Says whether every play through this state of the new layer must exceed the bound. If so, and
  // the state is not stored already, it may lower `next_bound`.
  bool is_too_far(const Word* state, Word hash) {
    int length = count() - 1;
    for (auto& chunk : chunks) length += estimates[chunk.entry + chunk.read(state)];
    if (length <= options.bound) return false;
    bool is_lower = !totals.next_bound || length < totals.next_bound;
    if (is_lower && store.find(state, hash) == NONE) totals.next_bound = length;
    return true;
  }

  // Stores a state of the new layer unless it is known, and counts it if it is a goal.
  void admit(const Word* state, Word hash, Number source) {
    Number before = store.size(), number = store.add(state, hash);
    if (number < before) {
      totals.is_graded &= number >= starts[count() - 1];
      return;
    }
    if (options.paths) parents.push(source);
    if (goals.any(state) && (options.reduces || width.same(images.least(state), state))) {
      auto [size, rotation_orbits] = images.orbit(state);
      if (options.paths) finals.push(number);
      totals.all += size;
      totals.rotations += rotation_orbits;
      totals.distinct++;
    }
  }
};

}  // namespace everyway::states
