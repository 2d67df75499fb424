// The depth-first search of a network. It can pause at any moment, and go on later.
//
// At each node it chooses a variable, and tries first that this has its least value, and then that
// it has not. Shown variables come first. Once they are all fixed, the helpers are searched only
// until one way to complete the solution is found, so each solution is met once. Every decision on
// a shown variable is a literal of the model, so what is left can be handed back as parts.
#pragma once
#include <optional>
#include <random>
#include <tuple>
#include "network.hpp"

namespace everyway::domains {

// How the next variable is chosen. The first one wins a tie.
enum Heuristic {
  MOST_FAILURES,  // the fewest values for each failure of its constraints, known as dom/wdeg
  FEWEST_VALUES,
  AS_WRITTEN
};

struct SearchSize {
  double work, solutions;
};

// A number of solutions that agree in their statistic, and in the size of their orbits.
struct Tallied {
  Value value;          // of the statistic
  uint64_t stabiliser;  // its order
  bool has_mirror;      // in the stabiliser
  uint64_t count;
};

class Search {
  // A variable to branch on. That of a digit is judged by the size of its integer.
  struct Choice {
    Variable *variable, *judged;
    int number;  // the first of the model's Booleans that it stands for, or 0 for a helper
  };
  // A split of a variable's values into two branches.
  struct Decision {
    Variable* variable;
    Value low, high;  // the values of the first branch
    int literal;      // that is true in the first branch, or 0 for a helper
    double fraction;  // a guess at the first branch's part of the node
  };
  // A node whose second branch has yet to be searched.
  struct Frame {
    Decision decision;
    Store::Mark mark;
    size_t depth;  // the length of `path` at the node
    double share;  // of the second branch
  };
  enum Stage { AT_ROOT, SEARCHING, FINISHED };

  Network network;
  Store& store = network.store;
  vector<Choice> choices;  // those of shown variables come first
  size_t shown = 0;
  Word first_open = 0;  // All choices before this one are fixed.
  int heuristic = MOST_FAILURES;
  bool is_lazy = false;     // It does not apply to the root, which all later searches share.
  bool is_in_order = true;  // An orderly search decides its points first, while symmetry is left.

  Stage stage = AT_ROOT;
  bool has_root = false;  // The network has been propagated, and `root` marks the result.
  Store::Mark root{};
  vector<int> part;  // the literals that are true throughout this search
  vector<int> path;  // the literals that have been decided since
  vector<Frame> frames;
  double share = 1;      // of the current node
  bool is_alive = true;  // The last decision has left every variable some value.
  std::map<std::tuple<Value, uint64_t, bool>, uint64_t> tally;  // by the fields of `Tallied`

  // Returns the next variable to branch on, or null if all are fixed.
  const Choice* choose() {
    size_t first = first_open;
    while (first < choices.size() && choices[first].variable->is_fixed()) first++;
    store.work += first - first_open;
    store.set(first_open, first);
    if (first == choices.size()) return nullptr;
    const Choice* best = &choices[first];
    if (heuristic == AS_WRITTEN) return best;
    size_t end = first < shown ? shown : choices.size(), n = first;
    double best_size = 1, best_weight = -1;
    for (; n < end; n++) {
      auto [x, judged, _] = choices[n];
      if (x->is_fixed()) continue;
      double size = judged->size(), weight = heuristic == MOST_FAILURES ? judged->failures : 1;
      if (weight * best_size > best_weight * size)
        best = &choices[n], best_size = size, best_weight = weight;
      if (heuristic == FEWEST_VALUES && size == 2) break;
    }
    store.work += 2 * (n - first);
    return best;
  }

  Decision decision_for(const Choice& choice) {
    Variable& x = *choice.variable;
    if (!choice.number) {  // A wide helper is halved, since it may have too many values to try.
      Value last = x.may_have_holes() ? x.low : x.low + (x.high - x.low) / 2;
      return {&x, x.low, last, 0, 1};
    }
    int index = network.meanings[choice.number].integer;
    if (index < 0) return {&x, 1, 1, choice.number, 0.5};
    const auto& integer = network.description.integers[index];
    if (integer.is_wide) return {&x, 0, 0, -choice.number, 0.5};
    auto is_below = [&](int number) { return network.meanings[number].value < x.low; };
    int literal = *std::partition_point(integer.literals.begin(), integer.literals.end(), is_below);
    return {&x, x.low, x.low, literal, 1.0 / x.size()};
  }

  // Returns how to branch at the current node, or nothing if all variables are fixed.
  std::optional<Decision> decide() {
    const Canonical* canonical = network.canonical;
    if (is_in_order && canonical && canonical->is_symmetric)
      if (const Fact* fact = canonical->first_open()) {
        auto [x, value, number] = *fact;
        return Decision{x, value, value, number, 0.5};  // Lesser solutions are likelier to be kept.
      }
    const Choice* choice = choose();
    return choice ? std::optional(decision_for(*choice)) : std::nullopt;
  }

  // Adds the solution at the current node to the tally.
  void record() {
    const Canonical* canonical = network.canonical;
    Value value = 0;
    for (auto [x, weight, offset] : network.statistic) value += weight * x->low + offset;
    store.work += network.statistic.size();
    tally[{value, canonical ? canonical->stabiliser : 1, canonical && canonical->has_mirror}]++;
  }

  bool take(const Decision& decision, bool is_first) {
    constexpr int WORK_PER_NODE = 20;
    store.work += WORK_PER_NODE;
    auto [x, low, high, literal, fraction] = decision;
    return is_first ? store.narrow(*x, low, high) : store.remove_range(*x, low, high);
  }

  Store::Result propagate(uint64_t limit) {
    if (!is_alive) return Store::FAILED;
    Store::Result result = store.propagate(limit);
    if (result == Store::FAILED && heuristic == MOST_FAILURES)
      for (Variable* x : store.failed->scope) x->failures++;
    return result;
  }

  // Moves to the second branch of the deepest node that has one left.
  void backtrack() {
    if (frames.empty()) {
      stage = FINISHED;
      return;
    }
    Frame frame = frames.back();
    frames.pop_back();
    store.undo(frame.mark);
    path.resize(frame.depth);
    if (frame.decision.literal) path.push_back(-frame.decision.literal);
    share = frame.share;
    is_alive = take(frame.decision, false);
  }

  // Propagates the network if no earlier search has, and applies the part. It may have to pause.
  void leave_root(uint64_t limit) {
    if (!has_root) {
      Store::Result result = network.is_possible ? store.propagate(limit) : Store::FAILED;
      if (result == Store::PAUSED) return;
      network.is_possible = result == Store::STABLE;
      root = store.mark(), has_root = true;
    }
    store.undo(root);
    for (size_t n = 0; n < shown; n++) choices[n].variable->is_quiet = is_lazy;
    is_alive = network.is_possible;
    for (int literal : part) is_alive = is_alive && network.assume(literal);
    stage = SEARCHING;
  }

  // Follows one random path from the current node, and returns its estimate of the tree below.
  SearchSize probe(std::mt19937_64& random, uint64_t limit) {
    SearchSize size{0, 0};
    double weight = 1;  // how many nodes the current one stands for
    uint64_t before = store.work;
    auto charge = [&] { size.work += weight * double(store.work - before), before = store.work; };
    for (std::optional<Decision> next; (next = decide()) && next->literal && weight < 1e100;) {
      // Both branches are tried, so that the path never ends where the other would have gone on.
      Decision decision = *next;
      Store::Mark mark = store.mark();
      bool survives[2];
      for (bool is_first : {true, false}) {
        store.undo(mark);
        is_alive = take(decision, is_first);
        survives[is_first] = propagate(limit) == Store::STABLE;
      }
      charge();
      if (store.work >= limit || (!survives[0] && !survives[1])) return size;
      bool is_first = survives[1];
      if (survives[0] && survives[1]) {
        is_first = double(random() >> 11) * 0x1p-53 < decision.fraction;
        weight /= is_first ? decision.fraction : 1 - decision.fraction;
      }
      if (is_first) {
        store.undo(mark);
        is_alive = take(decision, true);
        if (propagate(limit) != Store::STABLE) return size;
        before = store.work;
      }
    }
    if (weight >= 1e100) return {weight, weight};
    is_alive = true, stage = SEARCHING, count = 0;
    advance(limit - std::min(limit, store.work), 0);
    charge();
    size.solutions = weight * count;
    return size;
  }

 public:
  uint64_t count = 0, nodes = 0;  // since the start
  vector<int> found;              // the true Booleans of some solutions, each followed by a 0

  // The description must outlive the search.
  explicit Search(const Description& description) : network(description) {
    vector<Variable*> taken;
    for (int number : description.shown) {
      auto [x, _, index, stand_in] = network.meanings[number];
      bool is_digit = index >= 0 && description.integers[index].is_wide;
      if (index >= 0 && !is_digit && description.integers[index].literals[0] != number) continue;
      choices.push_back({x, is_digit ? network.integers[index] : x, number});
      taken.push_back(x);
    }
    shown = choices.size();
    std::sort(taken.begin(), taken.end());
    for (Variable& x : network.variables)
      if (!x.is_fixed() && &x != network.meanings[0].variable &&
          !std::binary_search(taken.begin(), taken.end(), &x))
        choices.push_back({&x, &x, 0});
  }

  // Begins a search of the solutions in which these literals of shown Booleans are true. If it is
  // lazy, a shown variable wakes propagators only once it is fixed, which is forward checking.
  void start(const vector<int>& literals, int new_heuristic, bool new_is_lazy, bool in_order) {
    part = literals, heuristic = new_heuristic, is_lazy = new_is_lazy, is_in_order = in_order;
    stage = AT_ROOT, share = 1, count = nodes = 0;
    path.clear(), frames.clear(), found.clear(), tally.clear();
  }

  // Searches on for this much work, or until `capacity` more solutions are in `found`. With a
  // capacity of 0 it only counts them. Returns whether the search has finished.
  bool advance(uint64_t work, uint64_t capacity) {
    uint64_t limit = store.work + work, last = capacity ? count + capacity : UINT64_MAX;
    if (stage == AT_ROOT) leave_root(limit);
    while (stage == SEARCHING && count < last && store.work < limit) {
      Store::Result result = propagate(limit);
      if (result == Store::PAUSED) break;
      if (result == Store::FAILED) {
        backtrack();
      } else if (std::optional<Decision> next = decide()) {
        Decision decision = *next;
        frames.push_back({decision, store.mark(), path.size(),
                          decision.literal ? share * (1 - decision.fraction) : share});
        if (decision.literal) path.push_back(decision.literal);
        share *= decision.fraction, nodes++;
        is_alive = take(decision, true);
      } else {
        count++;
        if (capacity)
          network.read_solution(found), found.push_back(0),
              store.work += network.description.reported;
        else if (network.canonical || !network.statistic.empty()) record();
        while (!frames.empty() && !frames.back().decision.literal) frames.pop_back();
        backtrack();
      }
    }
    return stage == FINISHED;
  }

  // Returns the solutions that have been counted and not listed since the last call. It has none
  // unless the search is orderly or has a statistic.
  vector<Tallied> take_tally() {
    vector<Tallied> taken;
    for (auto [key, solutions] : tally)
      taken.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), solutions});
    tally.clear();
    return taken;
  }

  // The model's literals that lead from the start to the current node.
  const vector<int>& decided() const { return path; }

  // Returns the positions in `decided` whose other branch is still open, and then the length of
  // that list for the current node. Each comes with its share of the search.
  vector<std::pair<size_t, double>> open_branches() const {
    vector<std::pair<size_t, double>> branches;
    for (const Frame& frame : frames)
      if (frame.decision.literal) branches.push_back({frame.depth, frame.share});
    branches.push_back({path.size(), share});
    return branches;
  }

  // Estimates a search that has just been started, by Knuth's method: the mean over random paths,
  // for which it has this much work. Its work is infinite if not even one path is that short.
  SearchSize estimate(uint64_t work, unsigned seed) {
    uint64_t first = store.work, limit = first + work;
    leave_root(limit);
    Store::Result result = stage == AT_ROOT ? Store::PAUSED : propagate(limit);
    if (result != Store::STABLE)
      return {result == Store::PAUSED ? INFINITY : double(store.work - first), 0};
    std::mt19937_64 random(seed);
    Store::Mark top = store.mark();
    SearchSize total{0, 0};
    double paths = 0;
    // It stops once it has done as much work as the whole search seems to need.
    while (!paths || double(store.work - first) < std::min(double(work), total.work / paths)) {
      uint64_t path_limit = store.work + work;
      SearchSize size = probe(random, path_limit);
      if (store.work >= path_limit) return {INFINITY, 0};
      store.work++;  // Even a path with nothing to do must bring the loop nearer to its end.
      total.work += size.work + 1, total.solutions += size.solutions, paths++;
      store.undo(top);
      frames.clear();
    }
    return {total.work / paths, total.solutions / paths};
  }
};
}  // namespace everyway::domains
