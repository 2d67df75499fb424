// The input of the frontier counter for any model: Boolean variables, with constraints on sums and
// on graphs. A literal is a variable's number, negative for its negation, or one of two constants.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <new>
#include <numeric>
#include <queue>
#include <random>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace everyway::frontier {
using std::vector;
using Word = uint64_t;

// The constant literals. They lie beyond every variable, and each is the negation of the other.
constexpr int ALWAYS = 1 << 30;
constexpr int NEVER = -ALWAYS;

inline bool is_constant(int literal) { return std::abs(literal) == ALWAYS; }
inline int lowest_bit(Word word) { return __builtin_ctzll(word); }
inline int bit_length(Word word) { return word ? 64 - __builtin_clzll(word) : 0; }

// Returns a hash with the word mixed into it. The factors are from common mixers.
inline Word mix(Word hash, Word word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
}

// A term of a sum, which adds its weight if its literal is true.
struct WeightedLiteral {
  int literal;
  int64_t weight;  // positive
};

// A constraint on the sum of the weights of the true literals. The sum must lie INSIDE the range
// from `low` to `high`, or OUTSIDE it, or have the PARITY of `low`. The constraint binds only if
// its guard is true. A clause is a sum of at least 1.
struct SumConstraint {
  enum Kind { INSIDE, OUTSIDE, PARITY };
  vector<WeightedLiteral> terms;
  int64_t low = 0, high = 0;
  Kind kind = INSIDE;
  int guard = ALWAYS;

  // Says whether the sum must lie inside its range, with no guard.
  bool is_plain() const { return kind == INSIDE && guard == ALWAYS; }

  // Says whether the constraint lets at most one of its literals be true, and negates none.
  bool is_exclusive() const {
    auto is_unit = [](const WeightedLiteral& term) { return term.literal > 0 && term.weight == 1; };
    return is_plain() && high == 1 && std::all_of(terms.begin(), terms.end(), is_unit);
  }

  // Returns the sum of all the weights.
  int64_t total() const {
    int64_t sum = 0;
    for (const WeightedLiteral& term : terms) sum += term.weight;
    return sum;
  }
};

// An edge between the nodes a and b, which is present if its literal is true.
struct GraphEdge {
  int a, b, literal;
};

// A constraint on a graph. Either its true edges must form one cycle, or its true nodes must form
// one connected region. CYCLE_OR_NONE and REGION also allow that nothing is true.
struct GraphConstraint {
  enum Kind { CYCLE, CYCLE_OR_NONE, REGION };
  Kind kind = CYCLE;
  vector<int> nodes;        // a literal for each, which only a region reads
  vector<GraphEdge> edges;  // only a cycle reads their literals
};

// A model whose solutions are to be counted.
struct CountingProblem {
  vector<char> hidden;  // by variable: whether it is a helper, which tells no solutions apart
  vector<SumConstraint> sums;
  vector<GraphConstraint> graphs;
  // Each solution counts as 2 to the power of this sum minus its `low`, so as 1 if it has no term.
  SumConstraint exponent;
  vector<int> free, fixed_true;  // the variables that are left to decide, and those that are true

  // Puts `image[v]` in place of each variable v, and then a constant in place of each that the
  // sums plainly fix. A variable is decided only if it is its own image.
  void simplify(vector<int> image) {
    // Propagation stops after this many rounds. Later rounds find little, and the count is right
    // without them.
    constexpr int ROUNDS = 10;
    vector<int> values(image.size());
    std::iota(values.begin(), values.end(), 0);
    substitute(image);
    for (int round = 0; round < ROUNDS && propagate(values); round++) substitute(values);
    for (int variable = 1; variable < int(image.size()); variable++) {
      if (values[variable] == ALWAYS) fixed_true.push_back(variable);
      if (values[variable] == image[variable]) free.push_back(variable);
    }
  }

 private:
  // Renames all literals, and drops the terms and the sums that constants settle.
  void substitute(const vector<int>& image) {
    auto rename = [&](int& literal) {
      if (!is_constant(literal)) literal = literal > 0 ? image[literal] : -image[-literal];
    };
    auto simplify_sum = [&](SumConstraint& sum) {
      size_t kept = 0;
      rename(sum.guard);
      for (WeightedLiteral term : sum.terms) {
        rename(term.literal);
        if (!is_constant(term.literal)) sum.terms[kept++] = term;
        if (term.literal != ALWAYS) continue;
        if (sum.kind == SumConstraint::PARITY) sum.low = sum.high = sum.low ^ 1;
        else sum.low -= term.weight, sum.high -= term.weight;
      }
      sum.terms.resize(kept);
    };
    std::for_each(sums.begin(), sums.end(), simplify_sum);
    simplify_sum(exponent);
    auto holds = [](const SumConstraint& sum) {
      return sum.guard == NEVER || (sum.is_plain() && sum.low <= 0 && sum.total() <= sum.high);
    };
    sums.erase(std::remove_if(sums.begin(), sums.end(), holds), sums.end());
    for (GraphConstraint& graph : graphs) {
      for (int& literal : graph.nodes) rename(literal);
      for (GraphEdge& edge : graph.edges) rename(edge.literal);
    }
  }

  // Fixes each literal that would put a sum out of its range, and says whether there was any. A
  // contradiction needs no care here, since the sum that it breaks stays.
  bool propagate(vector<int>& values) const {
    bool changed = false;
    for (const SumConstraint& sum : sums) {
      int64_t spare = sum.total() - sum.low;
      for (auto [literal, weight] : sum.terms) {
        if (!sum.is_plain() || (weight <= sum.high && weight <= spare)) continue;
        if (is_constant(values[std::abs(literal)])) continue;
        values[std::abs(literal)] = (weight > spare) == (literal > 0) ? ALWAYS : NEVER;
        changed = true;
      }
    }
    return changed;
  }
};
}  // namespace everyway::frontier
