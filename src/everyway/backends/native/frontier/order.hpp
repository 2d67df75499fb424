// Chooses the order in which the frontier counter decides the variables.
//
// A constraint is open from its first variable to its last. The counter's time grows exponentially
// with the number of constraints that are open at once, so a good order runs along a board's long
// side in a straight front. No one rule finds that everywhere, so there are three, and race.py
// races them.
#pragma once
#include "problem.hpp"

namespace everyway::frontier {

// The variables that one step decides together, of which at most one is true. Choice 0 makes none
// of them true, and choice i makes the ith true.
using StepVariables = vector<int>;
// The most variables in a step, so that a set of its choices fits one word.
constexpr size_t MAX_STEP = 63;

// The rules for ordering, which Python passes as numbers. FEWEST_OPEN keeps few constraints open,
// and FEWEST_NEIGHBOURS keeps few variables that are next to both decided and undecided ones.
enum VariableOrder { AS_WRITTEN, FEWEST_OPEN, FEWEST_NEIGHBOURS };

// Sets of vertices, each sorted. Mostly a scope holds the variables that one constraint is about.
using Scopes = vector<vector<int>>;

inline void sort_without_repeats(vector<int>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

// Returns the scopes that each vertex is in.
inline Scopes inverse(const Scopes& scopes, size_t vertices) {
  Scopes of(vertices);
  for (size_t scope = 0; scope < scopes.size(); scope++)
    for (int vertex : scopes[scope]) of[vertex].push_back(int(scope));
  return of;
}

// A greedy search for an order of the vertices in which few scopes are partly placed at any time.
//
// Each run next places the vertex that opens the fewest scopes. Among equals, most runs take the
// one that was reached last, which follows a rim and so makes rows. The others take the one that
// was reached first, which makes a diagonal front.
class GreedyOrder {
  // The best of this many runs is taken. More runs would trade set-up time for a better order.
  static constexpr size_t RUNS = 8;
  // All runs together read about this many members of scopes at most, so a large model gets fewer.
  static constexpr size_t MAX_MEMBERS_READ = 2'000'000;
  const Scopes& scopes;
  Scopes scopes_of;
  vector<int> by_degree;
  std::mt19937 random;

  // Fills in one order, and returns its cost, in which the widest fronts weigh most.
  double run(int start, bool latest_first, vector<int>& order) {
    // Vertices that are reached together get random precedences below this, so that runs differ.
    constexpr int64_t JITTER = 1024;
    using Entry = std::tuple<int, int64_t, int>;  // gain, precedence, vertex; the greatest is next
    std::priority_queue<Entry> queue;
    vector<int> gain, left, placed(scopes_of.size());
    vector<int64_t> precedence(scopes_of.size());
    for (auto& of_vertex : scopes_of) gain.push_back(-int(of_vertex.size()));
    for (auto& scope : scopes) left.push_back(int(scope.size()));
    auto reach = [&](int vertex) {
      int64_t now = int64_t(order.size() + 1) * JITTER + random() % JITTER;
      if (latest_first || !precedence[vertex]) precedence[vertex] = latest_first ? now : -now;
      queue.emplace(gain[vertex], precedence[vertex], vertex);
    };
    double cost = 0, open = 0;
    reach(start);
    for (size_t unreached = 0; order.size() < scopes_of.size();) {
      if (queue.empty()) reach(by_degree[unreached++]);  // on to an independent part
      int vertex = std::get<2>(queue.top());
      queue.pop();
      if (placed[vertex]++) continue;
      order.push_back(vertex);
      for (int scope : scopes_of[vertex]) {
        bool opens = left[scope]-- == int(scopes[scope].size());
        open += opens - !left[scope];
        if (!opens && left[scope] != 1) continue;
        for (int other : scopes[scope]) {
          if (placed[other]) continue;
          gain[other] += opens + (left[scope] == 1);
          reach(other);
        }
      }
      cost += open * open * open;
    }
    return cost;
  }

 public:
  GreedyOrder(const Scopes& scopes, size_t vertices)
      : scopes(scopes), scopes_of(inverse(scopes, vertices)), by_degree(vertices) {
    std::iota(by_degree.begin(), by_degree.end(), 0);
    auto has_fewer = [&](int a, int b) { return scopes_of[a].size() < scopes_of[b].size(); };
    std::stable_sort(by_degree.begin(), by_degree.end(), has_fewer);
  }

  // Returns the best order. Each run starts at a likely corner: a vertex in the fewest scopes, or
  // the vertex at which the run before it ended.
  vector<int> best() {
    size_t size = by_degree.size() + 1;
    for (auto& scope : scopes) size += scope.size();
    vector<int> best, order;
    double least = INFINITY;
    for (size_t n = 0;
         !by_degree.empty() && n < std::clamp<size_t>(MAX_MEMBERS_READ / size, 1, RUNS); n++) {
      int start = n % 2 ? order.back() : by_degree[0];
      order.clear();
      if (double cost = run(start, n % 4 != 3, order); cost < least) {
        best = order;
        least = cost;
      }
    }
    return best;
  }
};

// A division of a problem's variables into steps, in one of the three orders. It groups them into
// *units*, which are the variables of one exactly-one constraint or else single variables. It then
// orders the units, and turns them into steps.
class StepPlanner {
  // A scope is ignored if it has more units than this and over half of all units, since it then
  // says nothing about which of them are near each other.
  static constexpr size_t LARGE_SCOPE = 16;
  // The members of a scope count as neighbours only up to this size, since their pairs grow with
  // its square.
  static constexpr size_t MAX_NEIGHBOUR_SCOPE = 32;
  // At most this many pairs of neighbours are made, which bounds the memory of the set-up.
  static constexpr size_t MAX_PAIRS = 20'000'000;
  const CountingProblem& problem;
  Scopes exclusive;             // the variables of each sum that lets one at most be true
  vector<StepVariables> units;  // sets of variables that stay together, sorted by their first
  vector<int> unit_of;          // by variable
  Scopes scopes;                // for each constraint, the units that it is about

  // Makes a unit of each set from which exactly one is chosen, and of each other variable.
  void find_units(bool only_consecutive) {
    vector<int> rank(problem.hidden.size());
    for (size_t i = 0; i < problem.free.size(); i++) rank[problem.free[i]] = int(i);
    vector<char> taken(problem.hidden.size());
    for (const SumConstraint& sum : problem.sums) {
      if (!sum.is_exclusive() || sum.terms.empty()) continue;
      StepVariables& variables = exclusive.emplace_back();
      for (const WeightedLiteral& term : sum.terms) variables.push_back(term.literal);
      sort_without_repeats(variables);
      auto is_apart = [&](int v) {
        return taken[v] || problem.hidden[v] != problem.hidden[variables[0]];
      };
      if (sum.low != 1 || std::any_of(variables.begin(), variables.end(), is_apart)) continue;
      if (only_consecutive && rank[variables.back()] - rank[variables[0]] >= int(variables.size()))
        continue;
      for (int variable : variables) taken[variable] = true;
      units.push_back(variables);
    }
    for (int variable : problem.free)
      if (!taken[variable]) units.push_back({variable});
    std::sort(units.begin(), units.end());
    for (size_t unit = 0; unit < units.size(); unit++)
      for (int variable : units[unit]) unit_of[variable] = int(unit);
  }

  // Makes a scope of each sum, of the edges at each node of a cycle, and of each edge of a region.
  void find_scopes() {
    auto add = [&](vector<int>& scope, int literal) {
      if (!is_constant(literal)) scope.push_back(unit_of[std::abs(literal)]);
    };
    for (const SumConstraint& sum : problem.sums) {
      add(scopes.emplace_back(), sum.guard);
      for (const WeightedLiteral& term : sum.terms) add(scopes.back(), term.literal);
    }
    for (const GraphConstraint& graph : problem.graphs) {
      Scopes at(graph.nodes.size());
      for (auto [a, b, literal] : graph.edges) {
        if (graph.kind == GraphConstraint::REGION) scopes.emplace_back();
        for (int end : {a, b})
          if (graph.kind == GraphConstraint::REGION) add(scopes.back(), graph.nodes[end]);
          else add(at[end], literal);
      }
      scopes.insert(scopes.end(), at.begin(), at.end());
    }
    for (auto& scope : scopes) sort_without_repeats(scope);
    auto says_nothing = [&](const vector<int>& scope) {
      return scope.size() < 2 || scope.size() > std::max(LARGE_SCOPE, units.size() / 2);
    };
    scopes.erase(std::remove_if(scopes.begin(), scopes.end(), says_nothing), scopes.end());
    std::sort(scopes.begin(), scopes.end());
    scopes.erase(std::unique(scopes.begin(), scopes.end()), scopes.end());
  }

  // Returns a scope for each unit, of itself and its neighbours.
  Scopes neighbourhoods() const {
    Scopes near(units.size());
    size_t pairs = 0;
    for (auto& scope : scopes)
      for (int unit : scope)
        if (scope.size() <= MAX_NEIGHBOUR_SCOPE && (pairs += scope.size()) < MAX_PAIRS)
          near[unit].insert(near[unit].end(), scope.begin(), scope.end());
    for (auto& neighbours : near) sort_without_repeats(neighbours);
    return near;
  }

  // Returns the units in the order in which they are written. Helpers are often made last, so each
  // helper moves up to where the other units of one of its scopes are decided.
  vector<int> as_written() const {
    int count = int(units.size());
    vector<int> order(count), place(count);
    for (int unit = 0; unit < count; unit++) place[unit] = is_hidden(unit) ? count : unit;
    Scopes scopes_of = inverse(scopes, count);
    for (int unit = 0; unit < count; unit++)
      for (int scope : is_hidden(unit) ? scopes_of[unit] : vector<int>()) {
        int last = -1;
        for (int other : scopes[scope])
          if (other != unit && place[other] < count) last = std::max(last, place[other]);
        if (last >= 0) place[unit] = std::min(place[unit], last);
      }
    std::iota(order.begin(), order.end(), 0);
    auto rank = [&](int unit) { return std::make_tuple(place[unit], is_hidden(unit), unit); };
    std::sort(order.begin(), order.end(), [&](int a, int b) { return rank(a) < rank(b); });
    return order;
  }

  bool is_hidden(int unit) const { return problem.hidden[units[unit][0]]; }

  // Turns the ordered units into steps. Consecutive units that exclude each other share a step.
  vector<StepVariables> steps_of(const vector<int>& order) const {
    Scopes sums_of = inverse(exclusive, problem.hidden.size());
    auto shared = [&](vector<int> sums, const StepVariables& unit) {
      for (int variable : unit) {
        vector<int> both, of_variable = sums_of[variable];
        std::set_intersection(sums.begin(), sums.end(), of_variable.begin(), of_variable.end(),
                              std::back_inserter(both));
        sums = both;
      }
      return sums;
    };
    vector<StepVariables> steps;
    vector<int> common;  // the exclusive sums that hold all of the last step
    for (int unit : order) {
      const StepVariables& variables = units[unit];
      common = shared(common, variables);
      if (common.empty() || steps.back().size() + variables.size() > MAX_STEP ||
          problem.hidden[steps.back()[0]] != is_hidden(unit)) {
        steps.emplace_back();
        common = shared(sums_of[variables[0]], variables);
      }
      for (int variable : variables) {
        if (steps.back().size() == MAX_STEP) steps.emplace_back();
        steps.back().push_back(variable);
      }
    }
    return steps;
  }

 public:
  vector<StepVariables> steps;

  StepPlanner(const CountingProblem& problem, VariableOrder order)
      : problem(problem), unit_of(problem.hidden.size()) {
    find_units(order == AS_WRITTEN);
    find_scopes();
    if (order == FEWEST_NEIGHBOURS) scopes = neighbourhoods();
    steps = steps_of(order == AS_WRITTEN ? as_written() : GreedyOrder(scopes, units.size()).best());
    if (steps.empty()) steps.emplace_back();  // constraints with no variable are tested in a step
  }
};
}  // namespace everyway::frontier
