// Counts the solutions of plain constraints, by splitting them into components and caching those.
#pragma once
#include <new>
#include <string>
#include <unordered_map>
#include "order.hpp"

namespace everyway::components {

// A whole number of any size, in digits of 32 bits with the lowest first. Zero has none.
using Number = vector<uint32_t>;

// Adds `a * b` to the sum.
inline void add_product(Number& sum, const Number& a, const Number& b) {
  sum.resize(std::max(sum.size(), a.size() + b.size()) + 1);
  for (size_t i = 0; i < a.size(); i++) {
    uint64_t carry = 0;
    for (size_t j = 0; j < b.size() || carry; j++) {
      carry += sum[i + j] + (j < b.size() ? uint64_t(a[i]) * b[j] : 0);
      sum[i + j] = uint32_t(carry), carry >>= 32;
    }
  }
  while (!sum.empty() && !sum.back()) sum.pop_back();
}

class ComponentCounter {
  // The search is recursive, so a deeper one is given up before it can overflow a thread's stack.
  static constexpr int MOST_DEPTH = 1000;
  // A cached count takes about this many bytes besides its key and its digits.
  static constexpr size_t BYTES_PER_ENTRY = 128;
  // The next variable is a shown one if possible, then one of a high level, and then one that is in
  // many constraints. Its score is the number of those, plus these weights.
  static constexpr double SHOWN_WEIGHT = 1e9, LEVEL_WEIGHT = 1000;

  struct Paused {};

  // How many of a constraint's literals are true, and how many are not false.
  struct Tally {
    int least, most, low, high;
    uint64_t mark = 0;

    bool is_met() const { return least >= low && most <= high; }
  };
  struct Component {
    vector<int> variables;
    std::string key;  // its variables, and how far each constraint has got that is partly decided
    int first;        // the variable to branch on
  };

  vector<Constraint> constraints;
  vector<Tally> tallies;
  vector<vector<int>> occurrences;  // for each variable, its constraints; `~index` if it is negated
  vector<bool> is_shown;
  vector<double> priorities;
  vector<signed char> values;  // 1, -1, or 0 if the variable is open
  vector<uint64_t> marks;
  uint64_t mark = 0;
  vector<int> trail, partly_decided;
  std::unordered_map<std::string, Number> cache;
  // The memory of the cache, that of the components on the way to the current one, and the limit.
  size_t cached_bytes = 0, waiting_bytes = 0, most_bytes = 0;
  uint64_t limit = 0;

  void assign(int literal) {
    int variable = std::abs(literal);
    values[variable] = literal > 0 ? 1 : -1;
    trail.push_back(literal);
    tally(literal, 1);
  }

  void tally(int literal, int step) {
    for (int at : occurrences[std::abs(literal)]) {
      Tally& tally = tallies[at < 0 ? ~at : at];
      if ((at >= 0) == (literal > 0)) tally.least += step;
      else tally.most -= step;
    }
    work += occurrences[std::abs(literal)].size();
  }

  void undo(size_t length) {
    for (; trail.size() > length; trail.pop_back())
      values[std::abs(trail.back())] = 0, tally(trail.back(), -1);
  }

  // Assigns what the constraint forces. Returns false if it cannot hold.
  bool enforce(int index) {
    auto [least, most, low, high, _] = tallies[index];
    if (least > high || most < low) return false;
    if (least < most && (least == high || most == low))
      for (int literal : constraints[index].literals)
        if (!values[std::abs(literal)]) assign(least == high ? -literal : literal);
    return true;
  }

  // Propagates the assignments from this position of the trail on.
  bool propagate(size_t next) {
    for (; next < trail.size(); next++)
      for (int at : occurrences[std::abs(trail[next])])
        if (!enforce(at < 0 ? ~at : at)) return false;
    return true;
  }

  static void append(std::string& key, uint32_t number) {
    for (; number >= 128; number >>= 7) key.push_back(char(number | 128));
    key.push_back(char(number));
  }

  // Returns the component of an open variable, and marks its variables and constraints.
  Component component_of(int start) {
    Component component{{start}, {}, start};
    vector<int>& variables = component.variables;
    marks[start] = mark;
    partly_decided.clear();
    double best = -1;
    for (size_t next = 0; next < variables.size(); next++) {
      int variable = variables[next], open_constraints = 0;
      for (int at : occurrences[variable]) {
        int index = at < 0 ? ~at : at;
        Tally& tally = tallies[index];
        if (tally.is_met()) continue;
        open_constraints++;
        if (tally.mark == mark) continue;
        tally.mark = mark;
        const vector<int>& literals = constraints[index].literals;
        if (tally.most - tally.least < int(literals.size())) partly_decided.push_back(index);
        for (int literal : literals)
          if (int other = std::abs(literal); !values[other] && marks[other] != mark)
            marks[other] = mark, variables.push_back(other);
        work += literals.size();
      }
      work += 10 + occurrences[variable].size();
      double score = priorities[variable] + open_constraints;
      if (score > best || (score == best && variable < component.first))
        best = score, component.first = variable;
    }
    std::sort(variables.begin(), variables.end());
    std::sort(partly_decided.begin(), partly_decided.end());
    int last = 0;
    for (int variable : variables) append(component.key, variable - last), last = variable;
    append(component.key, last = 0);
    for (int index : partly_decided)
      append(component.key, index - last), append(component.key, tallies[index].least),
          last = index;
    return component;
  }

  // Returns the count of the open ones among these variables, which is the product over components.
  Number count_all(const vector<int>& variables, int depth) {
    vector<Component> components;
    size_t free = 0;  // shown variables that no constraint needs any more
    mark++;
    for (int variable : variables) {
      if (values[variable] || marks[variable] == mark) continue;
      Component component = component_of(variable);
      if (component.variables.size() > 1) components.push_back(std::move(component));
      else free += is_shown[variable];
    }
    Number product(free / 32 + 1);
    product.back() = uint32_t(1) << free % 32;
    for (size_t n = 0; n < components.size() && !product.empty(); n++) {
      Number next;
      add_product(next, count(components[n], depth), product);
      work += product.size();
      product.swap(next);
    }
    return product;
  }

  const Number& count(Component& component, int depth) {
    if (auto known = cache.find(component.key); known != cache.end()) return known->second;
    if (work > limit) throw Paused();
    if (depth > MOST_DEPTH || cached_bytes + waiting_bytes > most_bytes) throw std::bad_alloc();
    size_t bytes = 2 * (sizeof(int) * component.variables.size() + component.key.size());
    waiting_bytes += bytes;
    Number total;
    // Helpers are branched on last, so a component that starts with one only has to be satisfiable.
    for (int literal : {component.first, -component.first}) {
      size_t length = trail.size();
      assign(literal);
      if (propagate(length)) add_product(total, count_all(component.variables, depth + 1), {1});
      undo(length);
      if (!total.empty() && !is_shown[component.first]) break;
    }
    waiting_bytes -= bytes;
    cached_bytes +=
        BYTES_PER_ENTRY + component.key.capacity() + sizeof(uint32_t) * total.capacity();
    return cache.emplace(std::move(component.key), std::move(total)).first->second;
  }

 public:
  uint64_t work = 0;  // a measure of the time spent, which is the same on every machine
  Number total;

  ComponentCounter(int variables, const vector<int>& shown, const vector<Constraint>& all)
      : constraints(all),
        occurrences(variables + 1),
        is_shown(variables + 1),
        values(variables + 1),
        marks(variables + 1) {
    for (const auto& [literals, low, high] : constraints) {
      int index = tallies.size();
      for (int literal : literals)
        occurrences[std::abs(literal)].push_back(literal > 0 ? index : ~index);
      tallies.push_back({0, int(literals.size()), low, high});
    }
    priorities = levels(variables, constraints);
    for (double& priority : priorities) priority *= LEVEL_WEIGHT;
    for (int variable : shown) is_shown[variable] = true, priorities[variable] += SHOWN_WEIGHT;
  }

  // Counts the solutions in which the assumptions are true for this much work, and returns whether
  // `total` is then known. Each call starts from the top, and gets back to where the last one was
  // through the cache. It throws bad_alloc if the cache outgrows `memory`.
  bool advance(const vector<int>& assumptions, uint64_t more_work, size_t memory) {
    limit = work + more_work, most_bytes = memory, waiting_bytes = 0;
    undo(0);
    total.clear();
    for (int literal : assumptions) assign(literal);
    for (size_t index = 0; index < constraints.size(); index++)
      if (!enforce(index)) return true;
    if (!propagate(0)) return true;
    vector<int> variables;
    for (size_t variable = 1; variable < values.size(); variable++) variables.push_back(variable);
    try {
      total = count_all(variables, 0);
    } catch (Paused) {
      return false;
    }
    return true;
  }

  size_t cached() const { return cache.size(); }
};
}  // namespace everyway::components
