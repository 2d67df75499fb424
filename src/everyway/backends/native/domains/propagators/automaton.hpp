// The values of some variables, read in order, lead an automaton from its start to a final state.
//
// One pass goes forwards and notes the transitions that can be reached. A second goes backwards
// through those, and keeps the values of the ones that lead on to a final state.
#pragma once
#include "../store.hpp"

namespace everyway::domains {

class Automaton : public Propagator {
  struct Transition {
    size_t from, to;
    Value value;
  };

  vector<Variable*> variables;
  vector<vector<Transition>> leaving;  // for each state
  vector<Value> finals;
  // A state is in the current set if its mark equals `mark`, so a new set needs no clearing.
  vector<uint64_t> marks[2];
  uint64_t mark = 0;
  vector<const Transition*> reached;
  vector<size_t> layers;  // where the transitions of each variable start in `reached`
  vector<size_t> states, following;
  Supports supports;

 public:
  // States are numbered from 0, which is the start. A transition is a state, a value and a state.
  Automaton(vector<Variable*> variables, size_t count, const vector<Value>& transitions,
            vector<Value> finals)
      : variables(variables), leaving(count), finals(finals), layers(variables.size() + 1) {
    for (size_t n = 0; n < transitions.size(); n += 3)
      leaving[transitions[n]].push_back(
          {size_t(transitions[n]), size_t(transitions[n + 2]), transitions[n + 1]});
    for (vector<uint64_t>& set : marks) set.resize(count);
    for (Variable* x : variables) watch(x);
    std::sort(variables.begin(), variables.end());
    is_stable = std::adjacent_find(variables.begin(), variables.end()) == variables.end();
    is_costly = true;
  }

  bool propagate(Store& store) override {
    reached.clear();
    mark++;  // A run that failed may have used the next mark.
    states.assign(1, 0);
    for (size_t n = 0; n < variables.size(); n++) {
      mark++;
      following.clear();
      for (size_t state : states)
        for (const Transition& transition : leaving[state]) {
          if (!variables[n]->has(transition.value)) continue;
          reached.push_back(&transition);
          if (marks[0][transition.to] != mark) following.push_back(transition.to);
          marks[0][transition.to] = mark;
        }
      states.swap(following);
      layers[n + 1] = reached.size();
    }
    store.work += 4 * reached.size();
    mark++;
    for (Value state : finals) marks[mark % 2][state] = mark;
    for (size_t n = variables.size(); n--; mark++) {
      supports.start(*variables[n]);
      for (size_t at = layers[n]; at < layers[n + 1]; at++) {
        auto [from, to, value] = *reached[at];
        if (marks[mark % 2][to] == mark)
          marks[(mark + 1) % 2][from] = mark + 1, supports.add(value);
      }
      if (!supports.apply(store)) return false;
    }
    return true;
  }
};
}  // namespace everyway::domains
