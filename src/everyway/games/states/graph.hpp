// The entry to the compiled search of a game's states.
//
// layers.hpp visits the states, plays.hpp counts the plays through them, and distances.hpp measures
// their distances from the goals.
#pragma once
#include <memory>

#include "distances.hpp"
#include "plays.hpp"

namespace everyway::states {

// The interface through which Python drives a search, whatever the width of a state. _states.pyi
// describes the methods.
struct Graph {
  vector<int> clash;

  virtual ~Graph() = default;
  virtual void restart(Word bound) = 0;
  virtual void add_start(const Facts& state) = 0;
  virtual bool expand() = 0;
  virtual size_t layers() const = 0;
  virtual size_t size_before(size_t layer) const = 0;
  virtual Spent spent(size_t layer) const = 0;
  virtual Word next_cost() const = 0;
  virtual LayerTotals& totals() = 0;
  virtual void use_undo(const vector<Action>& actions) = 0;
  virtual void use_patterns(const vector<vector<Pattern>>& divisions, bool is_additive) = 0;
  virtual void search_back(const vector<Facts>& goals, size_t states) = 0;
  virtual std::string records(size_t layer, int shard) const = 0;
  virtual void restore(Spent spent, const vector<std::string>& shards) = 0;
  virtual vector<Facts> path_to_final(size_t n, const Facts& start) = 0;
  virtual void count_plays() = 0;
  virtual std::pair<vector<Word>, Number> plays(const Facts& state, Spent spent) = 0;
  virtual vector<std::pair<Facts, Word>> successors(const Facts& state) = 0;
  virtual Distances measure(size_t wanted, bool began_at_goals) = 0;
};

// The settings that hold for all the searches of one graph.
struct GraphSettings {
  bool reduces;
  int jobs;
  size_t memory;
};

// The search of a game whose states have W words, or any number of words if W is 0.
template <int W>
class GraphOf : public Graph {
  WorkBudget budget;
  Team team;
  const Space<W> space;
  LayerOptions options;
  System backwards;
  std::optional<MoveGenerator<W>> undo;
  std::deque<PatternBound> patterns;
  std::unique_ptr<LayeredSearch<W>> search;
  std::optional<LayeredSearch<W>> from_goals;
  std::optional<PlayCounts<W>> counted;

  WorkBudget& limited(size_t memory, std::function<void()> poll) {
    budget.limit = memory;
    budget.poll = poll;
    return budget;
  }

 public:
  GraphOf(const System& system, LayerOptions options, GraphSettings settings,
          std::function<void()> poll)
      : team(settings.jobs, budget),
        space{system, settings.reduces, limited(settings.memory, poll), team},
        options(options) {
    restart(UNBOUNDED);
  }

  void restart(Word bound) override {
    options.bound = bound;
    search = std::make_unique<LayeredSearch<W>>(space, space.moves, options);
  }
  void add_start(const Facts& state) override {
    search->add_start(space.stored_form(state).data());
  }
  bool expand() override {
    search->patterns = &patterns;
    search->from_goals = from_goals ? &*from_goals : nullptr;
    try {
      return search->expand();
    } catch (const Clash& both) {
      clash = {both.first, both.second};
      throw std::invalid_argument("clash");
    }
  }
  size_t layers() const override { return search->count(); }
  size_t size_before(size_t layer) const override { return search->size_before(layer); }
  Spent spent(size_t layer) const override { return search->spent(layer); }
  Word next_cost() const override { return search->next_cost(); }
  LayerTotals& totals() override { return search->totals; }

  void use_undo(const vector<Action>& actions) override {
    backwards.values = space.system.values;
    backwards.actions = actions;
    undo.emplace(backwards, space.packing);
  }
  void use_patterns(const vector<vector<Pattern>>& divisions, bool is_additive) override {
    patterns.clear();
    for (const vector<Pattern>& division : divisions)
      patterns.emplace_back(space.system, space.packing, division, is_additive, budget);
  }
  void search_back(const vector<Facts>& goals, size_t states) override {
    if (!from_goals) {
      LayerOptions plain{false, options.weighs, false, false, UNBOUNDED, UNBOUNDED};
      from_goals.emplace(space, undo.value(), plain);
      for (const Facts& goal : goals) from_goals->add_start(space.stored_form(goal).data());
    }
    while (from_goals->size() < states && from_goals->expand()) {
    }
  }

  std::string records(size_t layer, int shard) const override {
    return search->records(layer, shard);
  }
  void restore(Spent spent, const vector<std::string>& shards) override {
    search->restore(spent, shards);
  }

  vector<Facts> path_to_final(size_t n, const Facts& start) override {
    return search->path_to_final(n, start);
  }
  void count_plays() override {
    patterns.clear();
    from_goals.reset();
    counted.emplace(*search, undo ? &*undo : nullptr);
  }
  std::pair<vector<Word>, Number> plays(const Facts& state, Spent spent) override {
    return counted.value().from(state, spent);
  }
  vector<std::pair<Facts, Word>> successors(const Facts& facts) override {
    vector<std::pair<Facts, Word>> found;
    for (auto& [next, action] : space.successors(space.packing.pack(facts)))
      found.emplace_back(space.packing.unpack(next.data()), search->cost_of(action));
    return found;
  }
  Distances measure(size_t wanted, bool began_at_goals) override {
    if (began_at_goals) return by_layers(*search, *search, wanted);
    return undo ? by_undoing(*search, *undo, wanted) : by_stored_moves(*search, wanted);
  }
};

// Returns a new search, which regularly calls `call(argument)`. To stop it, that sets a Python
// exception and returns -1. The C++ exception then only unwinds the stack.
inline Graph* new_graph(const System& system, LayerOptions options, GraphSettings settings,
                        int (*call)(void*), void* argument) {
  auto poll = [=] {
    if (call(argument) < 0) throw std::runtime_error("stopped");
  };
  int words = StatePacking(system.sizes).words;
  if (words == 1) return new GraphOf<1>(system, options, settings, poll);
  if (words == 2) return new GraphOf<2>(system, options, settings, poll);
  return new GraphOf<0>(system, options, settings, poll);
}

}  // namespace everyway::states
