// The search of a game's states as Python sees it, whatever the width of a state.
//
// layers.hpp visits the states, plays.hpp counts the plays through them, and distances.hpp measures
// them from the goals. backends/states.py describes each method.
#pragma once
#include "distances.hpp"
#include "plays.hpp"

namespace everyway::states {

struct Graph {
  virtual ~Graph() = default;
  virtual size_t size() const = 0;
  virtual Tally tally() const = 0;
  virtual vector<int> clash() const = 0;
  virtual bool expand() = 0;
  virtual vector<Facts> path_to_final(size_t n) = 0;
  virtual void count_plays() = 0;
  virtual vector<Word> plays(const Facts& state, size_t depth) = 0;
  virtual vector<Facts> successors(const Facts& state) = 0;
  virtual Distances measure(size_t wanted) = 0;
};

template <int W>
class GraphOf : public Graph {
  Layers<W> layers;
  std::optional<Plays<W>> counted;

 public:
  GraphOf(const System& system, const Facts& start, Options options, const Budget& budget)
      : layers(system, start, options, budget) {}

  size_t size() const override { return layers.store.size(); }
  Tally tally() const override { return layers.tally; }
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

// `call` is Python's poll. It returns -1 with an exception set, which then passes through.
inline Graph* new_graph(const System& system, const Facts& start, Options options, size_t memory,
                        int (*call)(void*), void* argument) {
  Budget budget;
  budget.limit = memory;
  budget.poll = [=] {
    if (call(argument) < 0) throw std::runtime_error("stopped");
  };
  int words = Packing(system.sizes).words;
  if (words == 1) return new GraphOf<1>(system, start, options, budget);
  if (words == 2) return new GraphOf<2>(system, start, options, budget);
  return new GraphOf<0>(system, start, options, budget);
}

}  // namespace everyway::states
