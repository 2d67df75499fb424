// A group of permutations whose order is known, with the stabilisers that have been asked for.
#pragma once
#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

namespace everyway::domains {
using std::vector;
using Permutation = vector<int>;  // Point p goes to entry p.

inline Permutation identity_on(size_t points) {
  Permutation identity(points);
  std::iota(identity.begin(), identity.end(), 0);
  return identity;
}

inline Permutation inverse(const Permutation& permutation) {
  Permutation back(permutation.size());
  for (size_t point = 0; point < back.size(); point++) back[permutation[point]] = point;
  return back;
}

// Returns the permutation that applies the first and then the second.
inline Permutation composed(Permutation first, const Permutation& second) {
  for (int& image : first) image = second[image];
  return first;
}

// The orbit of a point, with an element for each member that takes it back to that point.
struct Transversal {
  vector<int> orbit;
  vector<Permutation> back;  // by point; empty for those outside the orbit

  Transversal(int point, size_t points) : orbit{point}, back(points) {
    back[point] = identity_on(points);
  }

  // Extends the orbit until the generators lead to nothing new.
  void close(const vector<Permutation>& generators) {
    for (size_t n = 0; n < orbit.size(); n++)
      for (const Permutation& generator : generators)
        if (int image = generator[orbit[n]]; back[image].empty()) {
          back[image] = composed(inverse(generator), back[orbit[n]]);
          orbit.push_back(image);
        }
  }
};

// Returns a few generators of a group of this order, given a function that draws its elements.
//
// This is the random form of the algorithm of Schreier and Sims. It builds a stabiliser chain until
// that has the right order, so chance affects only how long it takes.
template <class Draw>
vector<Permutation> generators_of(uint64_t order, size_t points, Draw draw) {
  vector<Transversal> levels;
  vector<vector<Permutation>> generators(1);  // by level
  for (uint64_t reached = 1; reached < order;) {
    Permutation element = draw();
    size_t depth = 0;
    for (; depth < levels.size(); depth++) {
      const Permutation& back = levels[depth].back[element[levels[depth].orbit[0]]];
      if (back.empty()) break;
      element = composed(std::move(element), back);
    }
    if (depth == levels.size()) {
      size_t moved = 0;
      while (moved < points && element[moved] == int(moved)) moved++;
      if (moved == points) continue;
      levels.emplace_back(moved, points);
      generators.resize(levels.size());
    }
    reached = 1;
    for (size_t n = 0; n < levels.size(); n++) {
      if (n <= depth) generators[n].push_back(element), levels[n].close(generators[n]);
      reached *= levels[n].orbit.size();
    }
  }
  return generators[0];
}

class Subgroup {
 public:
  // What it takes to fix one more point.
  struct Step {
    Transversal transversal;
    std::unique_ptr<Subgroup> stabiliser;
  };

  const uint64_t order;
  vector<int> least;  // by point: the least point of its orbit

  Subgroup(vector<Permutation> given, uint64_t order, size_t points)
      : order(order), least(points, -1), generators(std::move(given)) {
    vector<int> orbit;
    for (int first = 0; first < int(points); first++) {
      if (least[first] >= 0) continue;
      orbit = {least[first] = first};
      for (size_t n = 0; n < orbit.size(); n++)
        for (const Permutation& generator : generators)
          if (int image = generator[orbit[n]]; least[image] < 0)
            least[image] = first, orbit.push_back(image);
    }
  }

  bool moves(int point) const {
    auto moves_it = [&](const Permutation& generator) { return generator[point] != point; };
    return std::any_of(generators.begin(), generators.end(), moves_it);
  }

  // Returns the step for a point that the group moves. If it is new, `held` grows by about the
  // number of integers that it takes.
  const Step& step(int point, size_t& held) {
    if (auto known = steps.find(point); known != steps.end()) return known->second;
    size_t points = least.size();
    Transversal transversal(point, points);
    transversal.close(generators);
    std::mt19937 random;
    Permutation walk = identity_on(points);  // a random walk through the group
    auto draw = [&] {
      for (const Permutation& generator : generators)
        if (random() % 2) walk = composed(std::move(walk), generator);
      return composed(walk, transversal.back[walk[point]]);
    };
    uint64_t left = order / transversal.orbit.size();
    auto stabiliser = std::make_unique<Subgroup>(generators_of(left, points, draw), left, points);
    held += points * (transversal.orbit.size() + stabiliser->generators.size() + 8);
    return steps.emplace(point, Step{std::move(transversal), std::move(stabiliser)}).first->second;
  }

  void forget_steps() { steps.clear(); }

 private:
  vector<Permutation> generators;
  std::map<int, Step> steps;
};
}  // namespace everyway::domains
