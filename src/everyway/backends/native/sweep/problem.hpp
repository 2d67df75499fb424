// What a sweep counts: the values of some Boolean variables that meet all sums and all graphs.
// A literal is a variable's number, negative for its negation, or one of two constants.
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

namespace everyway::sweep {
using std::vector;
using Word = uint64_t;

constexpr int ALWAYS = 1 << 30, NEVER = -ALWAYS;

inline bool is_constant(int literal) { return std::abs(literal) == ALWAYS; }
inline int lowest_bit(Word word) { return __builtin_ctzll(word); }
inline int bit_length(Word word) { return word ? 64 - __builtin_clzll(word) : 0; }

// Returns a hash with the word mixed into it. The factors are from common mixers.
inline Word mix(Word hash, Word word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
}

struct Term {
  int literal;
  int64_t weight;  // positive
};

// If the guard is true, the weights of the true literals add up to a number in the range, or to one
// outside it. A clause is a sum from 1. For PARITY, only the last bit of the number is looked at.
struct Sum {
  enum Kind { INSIDE, OUTSIDE, PARITY };
  vector<Term> terms;
  int64_t low = 0, high = 0;
  Kind kind = INSIDE;
  int guard = ALWAYS;

  bool is_plain() const { return kind == INSIDE && guard == ALWAYS; }

  // Says whether it lets one of its terms at most be true, and negates none.
  bool is_exclusive() const {
    auto is_unit = [](const Term& term) { return term.literal > 0 && term.weight == 1; };
    return is_plain() && high == 1 && std::all_of(terms.begin(), terms.end(), is_unit);
  }

  int64_t total() const {
    int64_t sum = 0;
    for (const Term& term : terms) sum += term.weight;
    return sum;
  }
};

struct Edge {
  int a, b, literal;
};

// The true edges form one cycle; or the true nodes form one region, or none.
struct Graph {
  enum Kind { CYCLE, CYCLE_OR_NONE, REGION };
  Kind kind = CYCLE;
  vector<int> nodes;   // a literal for each, which only a region reads
  vector<Edge> edges;  // only a cycle reads their literals
};

struct Problem {
  vector<char> hidden;  // by variable: whether solutions that differ only in it are the same
  vector<Sum> sums;
  vector<Graph> graphs;
  vector<int> free, fixed_true;  // the variables that are left to decide, and those that are true

  // Puts `image[v]` in place of each variable v, and then a constant in place of each that the
  // sums plainly fix. A variable is decided only if it is its own image.
  void simplify(vector<int> image) {
    // Later rounds find little, and what they would find the sweep finds too.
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
    for (Sum& sum : sums) {
      size_t kept = 0;
      rename(sum.guard);
      for (Term term : sum.terms) {
        rename(term.literal);
        if (!is_constant(term.literal)) sum.terms[kept++] = term;
        if (term.literal != ALWAYS) continue;
        if (sum.kind == Sum::PARITY) sum.low = sum.high = sum.low ^ 1;
        else sum.low -= term.weight, sum.high -= term.weight;
      }
      sum.terms.resize(kept);
    }
    auto holds = [](const Sum& sum) {
      return sum.guard == NEVER || (sum.is_plain() && sum.low <= 0 && sum.total() <= sum.high);
    };
    sums.erase(std::remove_if(sums.begin(), sums.end(), holds), sums.end());
    for (Graph& graph : graphs) {
      for (int& literal : graph.nodes) rename(literal);
      for (Edge& edge : graph.edges) rename(edge.literal);
    }
  }

  // Fixes each literal that would put a sum out of its range, and says whether there was any. A
  // contradiction needs no care here, since the sum that it breaks stays.
  bool propagate(vector<int>& values) const {
    bool changed = false;
    for (const Sum& sum : sums) {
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
}  // namespace everyway::sweep
