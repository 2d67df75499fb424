// The entry to the compiled search of a game's states.
//
// layers.hpp visits the states, plays.hpp counts the plays through them, and distances.hpp measures
// their distances from the goals.
#pragma once
#include "distances.hpp"
#include "plays.hpp"

namespace everyway::states {

// The interface through which Python drives a search, whatever the width of a state. _states.pyi
// and `StateGraph` in graph.py describe the methods.
struct Graph {
  virtual ~Graph() = default;
  virtual size_t size() const = 0;
  virtual LayerTotals totals() const = 0;
  virtual vector<int> clash() const = 0;
  virtual bool expand() = 0;
  virtual vector<Facts> path_to_final(size_t n) = 0;
  virtual void count_plays() = 0;
  virtual vector<Word> plays(const Facts& state, size_t depth) = 0;
  virtual vector<Facts> successors(const Facts& state) = 0;
  virtual Distances measure(size_t wanted) = 0;
};

// The search of a game whose states have W words, or any number of words if W is 0.
template <int W>
class GraphOf : public Graph {
  LayeredSearch<W> layers;
  std::optional<PlayCounts<W>> counted;

 public:
  GraphOf(const System& system, const Facts& start, LayerOptions options, const WorkBudget& budget)
      : layers(system, start, options, budget) {}

  size_t size() const override { return layers.store.size(); }
  LayerTotals totals() const override { return layers.totals; }
  vector<int> clash() const override { return layers.moves.clash; }
  bool expand() override { return layers.expand(); }
  vector<Facts> path_to_final(size_t n) override { return layers.path_to_final(n); }
  void count_plays() override { counted.emplace(layers); }
  vector<Word> plays(const Facts& state, size_t depth) override {
    return counted.value().from(state, depth);
  }
  vector<Facts> successors(const Facts& facts) override {
    vector<Facts> found;
    vector<Word> state = layers.packing.pack(facts);
    layers.moves.each(state.data(),
                      [&](auto next) { found.push_back(layers.packing.unpack(next)); });
    return found;
  }
  Distances measure(size_t wanted) override { return distances(layers, wanted); }
};

// Returns a new search, which regularly calls `call(argument)`. To stop it, that sets a Python
// exception and returns -1. The C++ exception then only unwinds the stack.
inline Graph* new_graph(const System& system, const Facts& start, LayerOptions options,
                        size_t memory, int (*call)(void*), void* argument) {
  WorkBudget budget;
  budget.limit = memory;
  budget.poll = [=] {
    if (call(argument) < 0) throw std::runtime_error("stopped");
  };
  int words = StatePacking(system.sizes).words;
  if (words == 1) return new GraphOf<1>(system, start, options, budget);
  if (words == 2) return new GraphOf<2>(system, start, options, budget);
  return new GraphOf<0>(system, start, options, budget);
}

}  // namespace everyway::states
