// A breadth-first search of a game's states, one layer of equal distance from the start at a time.
//
// Of each orbit only the least state is kept. States are looked up in batches, so that the memory
// of the next is fetched while one is placed.
#pragma once
#include "images.hpp"
#include "moves.hpp"

namespace everyway::states {

struct Options {
  bool shortest;  // the search ends with the first layer that has a goal
  bool reduces;   // it keeps one state of each orbit, and not all
  bool graded;    // no move leads to an earlier layer, so only the new one needs an index
  bool paths;     // each state remembers one from which it was reached
  int bound;      // on a state's depth plus its estimate, if there are estimates
};

// What the search has seen so far.
struct Tally {
  Word all = 0, rotations = 0, distinct = 0;  // of the goal states
  bool is_graded = true;
  int next_bound = 0;  // the least that would admit another state, if any was left out
};

constexpr size_t BATCH = 256;  // successors that are gathered before any is looked up

inline auto counting_from(Number first) {
  return [=](size_t i) { return Number(first + i); };
}

template <int W>
class Layers {
 public:
  const System system;
  const Options options;
  Budget budget;
  const Packing packing{system.sizes};
  const Width<W> width{packing.words};
  Moves<W> moves{system, packing};
  Images<W> images{system, packing, budget};
  const Matcher goals{packing, system.goals};
  Store<W> store{width, budget};
  Tally tally;

  Layers(const System& system, const Facts& first, Options options, const Budget& budget)
      : system(system), options(options), budget(budget), start(packing.pack(first)) {
    if (!system.estimates.empty()) {
      estimates.resize(Packing::entries(chunks));
      packing.each_entry(chunks, [&](size_t n, int f) { estimates[n] += system.estimates[f]; });
    }
    const Word* least = reduced(start.data());
    vector<Word> state(least, least + width());
    starts.push(0);
    admit(state.data(), width.hash(state.data()), 0);
  }

  size_t count() const { return starts.size(); }
  // The numbers of a layer's first state, and of the one after its last.
  std::pair<Number, Number> range(size_t depth) const {
    return {starts[depth], depth + 1 < count() ? starts[depth + 1] : store.size()};
  }
  // The state as it is stored, which lasts until the next call.
  const Word* reduced(const Word* state) { return options.reduces ? images.least(state) : state; }

  // Calls `visit(number, successor, hash)` for each move of `mover` from `total` states of `from`,
  // whose numbers `nth` gives. The successor is about to be looked up in `target`.
  template <class Nth, class Visit>
  void each_move(Moves<W>& mover, const Store<W>& from, size_t total, Nth nth,
                 const Store<W>& target, Visit visit) {
    for (size_t done = 0; done < total;) {
      size_t size = 0, begun = done;
      while (done < total && size < BATCH && done - begun < BATCH) {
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

  // Adds a layer, and returns whether it has any state.
  bool expand() {
    Number first = range(count() - 1).first, last = store.size();
    starts.push(last);
    if (options.graded) store.index_from(last, last - first);
    auto visit = [&](Number source, const Word* next, Word hash) {
      if (!estimates.empty() && is_too_far(next, hash)) return;
      // Beside a goal, the other states of the last layer are of no use.
      if (!(options.shortest && tally.distinct) || goals.any(next)) admit(next, hash, source);
    };
    each_move(moves, store, last - first, counting_from(first), store, visit);
    return store.size() > last;
  }

  vector<Facts> path_to_final(size_t n) {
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

 private:
  struct Pending {
    Word hash;
    Number source;
  };
  vector<Word> start;
  Array<Number> starts{budget}, parents{budget}, finals{budget};
  vector<Packing::Chunk> chunks = packing.chunks(CHUNK_BITS);
  vector<int> estimates;                               // by the entries of the chunks
  vector<Word> batch = vector<Word>(BATCH * width());  // successors that wait to be looked up
  vector<Pending> pending = vector<Pending>(BATCH);

  // Whether no play through this state of the new layer can end within the bound.
  bool is_too_far(const Word* state, Word hash) {
    int length = count() - 1;
    for (auto& chunk : chunks) length += estimates[chunk.entry + chunk.read(state)];
    if (length <= options.bound) return false;
    bool is_lower = !tally.next_bound || length < tally.next_bound;
    if (is_lower && store.find(state, hash) == NONE) tally.next_bound = length;
    return true;
  }

  void admit(const Word* state, Word hash, Number source) {
    Number before = store.size(), number = store.add(state, hash);
    if (number < before) {
      tally.is_graded &= number >= starts[count() - 1];
      return;
    }
    if (options.paths) parents.push(source);
    if (goals.any(state) && (options.reduces || width.same(images.least(state), state))) {
      auto [size, halves] = images.orbit(state);
      if (options.paths) finals.push(number);
      tally.all += size, tally.rotations += halves, tally.distinct++;
    }
  }
};

}  // namespace everyway::states
