// Ranks the variables, so that those which cut the formula into pieces are fixed first.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <queue>
#include <vector>

namespace everyway::components {
using std::vector;

// From `low` to `high` of the literals are true. No variable occurs twice.
struct Constraint {
  vector<int> literals;
  int low, high;
};

// Returns each variable's level, from 0 for those to fix last to 1 for those to fix first.
//
// Two variables are neighbours if they share a constraint. The one with the fewest neighbours is
// taken out again and again, and its neighbours are joined. That builds a tree in which a
// variable's parent is the first of those neighbours to go, and any variable with its ancestors
// cuts off its subtrees. The level falls with the depth in that tree.
inline vector<double> levels(int variables, const vector<Constraint>& constraints) {
  // This bounds the time, and the memory. The variables that are left then all have the top level.
  int64_t work_left = 20'000'000;
  vector<vector<int>> neighbours(variables + 1);
  for (const Constraint& constraint : constraints) {
    if ((work_left -= constraint.literals.size() * constraint.literals.size()) < 0) break;
    for (int a : constraint.literals)
      for (int b : constraint.literals)
        if (a != b) neighbours[std::abs(a)].push_back(std::abs(b));
  }
  // Each entry is minus the number of a variable's neighbours, and the variable.
  std::priority_queue<std::pair<int, int>> waiting;
  for (int variable = 1; variable <= variables; variable++) {
    vector<int>& list = neighbours[variable];
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    waiting.push({-int(list.size()), variable});
  }
  vector<int> order, joined;
  vector<bool> is_out(variables + 1);
  while (!waiting.empty() && work_left > 0) {
    auto [score, variable] = waiting.top();
    waiting.pop();
    const vector<int>& list = neighbours[variable];
    if (is_out[variable] || -score != int(list.size())) continue;
    is_out[variable] = true, order.push_back(variable);
    for (int other : list) {
      joined.clear();
      std::set_union(list.begin(), list.end(), neighbours[other].begin(), neighbours[other].end(),
                     std::back_inserter(joined));
      auto is_either = [&, variable = variable](int n) { return n == other || n == variable; };
      neighbours[other].assign(joined.begin(),
                               std::remove_if(joined.begin(), joined.end(), is_either));
      waiting.push({-int(neighbours[other].size()), other});
      work_left -= joined.size();
    }
  }
  vector<double> depths(variables + 1);
  double deepest = 1;
  for (auto variable = order.rbegin(); variable != order.rend(); ++variable)
    for (int other : neighbours[*variable])
      deepest =
          std::max(deepest, depths[*variable] = std::max(depths[*variable], depths[other] + 1));
  for (double& depth : depths) depth = 1 - depth / deepest;
  return depths;
}
}  // namespace everyway::components
