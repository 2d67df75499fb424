// Generates the successors of a packed state.
//
// A move is one action, or a chain of actions in which each is a follower of the one before. For
// example, a block may slide several cells in one move.
#pragma once
#include <optional>
#include <stdexcept>

#include "matcher.hpp"

namespace everyway::states {

// A generator of the legal moves of a game whose states have W words.
template <int W>
class MoveGenerator {
  // The effect of an action on one word of a state: the bits that it keeps, and those that it sets.
  struct Change {
    int word;
    Word kept, set;
  };
  const System& system;
  StateWidth<W> width;
  NeedsMatcher legal;
  vector<Change> changes;
  vector<int> first_change{0};  // by action: where its changes begin
  bool has_chains = false;
  vector<Word> reached;    // the states that the moves from one state reach
  vector<int> last_steps;  // for each of those, the action that led to it
  // For each label, the last call of `each` in which an action with that label was legal, and the
  // action.
  vector<std::pair<Word, int>> latest;
  Word calls = 0;

  // Writes the state after the action to `next`.
  void apply(int action, const Word* state, Word* next) const {
    width.copy(state, next);
    for (int c = first_change[action]; c < first_change[action + 1]; c++) {
      int word = W == 1 ? 0 : changes[c].word;
      next[word] = (next[word] & changes[c].kept) | changes[c].set;
    }
  }

  // Throws if another action with the same label is legal in the same state.
  void check_label(int action) {
    auto& [call, other] = latest[system.labels[action]];
    if (call == calls) {
      clash = {std::min(other, action), std::max(other, action)};
      throw std::invalid_argument("clash");
    }
    call = calls;
    other = action;
  }

  // Applies the action to the state at offset `from` of `reached`, and appends the result unless it
  // is there already. A piece has few places to go, so a linear search is enough.
  void step(int action, size_t from) {
    size_t end = reached.size();
    reached.resize(end + width());
    apply(action, &reached[from], &reached[end]);
    for (size_t other = 0; other < end; other += width())
      if (width.same(&reached[other], &reached[end])) return reached.resize(end);
    last_steps.push_back(action);
  }

 public:
  vector<int> clash;  // two actions of one label that were legal together

  MoveGenerator(const System& system, const StatePacking& packing)
      : system(system), width{packing.words}, legal(packing, system.needs), reached(width()) {
    for (const Facts& facts : system.sets) {
      for (int fact : facts) {
        const Field& field = packing.fields[packing.place_of[fact]];
        if (int(changes.size()) == first_change.back() || changes.back().word != field.word)
          changes.push_back({field.word, ~Word(0), 0});
        changes.back().kept &= ~(field.mask << field.shift);
        changes.back().set |= Word(fact - packing.first_fact[packing.place_of[fact]])
                              << field.shift;
      }
      first_change.push_back(changes.size());
    }
    for (auto& followers : system.followers) has_chains |= !followers.empty();
    latest.resize(system.labels.size());
  }

  size_t work() const { return legal.work; }

  // Calls `visit` with the state after each legal move.
  template <class Visit>
  void each(const Word* state, Visit visit) {
    calls++;
    if (!has_chains) {
      legal.each(state, [&](int action) {
        if (!latest.empty()) check_label(action);
        apply(action, state, reached.data());
        visit(reached.data());
      });
      return;
    }
    // Chains are searched breadth first. Entry 0 is the state itself, to which no action led.
    reached.assign(state, state + width());
    last_steps.assign(1, -1);
    legal.each(state, [&](int action) { step(action, 0); });
    for (size_t n = 1; n < last_steps.size(); n++) {
      for (int action : system.followers[last_steps[n]])
        if (legal.meets(&reached[n * width()], action)) step(action, n * width());
      visit(&reached[n * width()]);
    }
  }
};

// Returns the same game played backwards, or nothing if the state before some action cannot be told
// from the state after it.
inline std::optional<System> reversed(const System& system, const StatePacking& packing) {
  System back;
  back.needs = system.needs;
  back.followers.resize(system.needs.size());
  for (size_t action = 0; action < system.needs.size(); action++) {
    Needs& needs = back.needs[action];
    back.sets.emplace_back();
    for (int fact : system.sets[action]) {
      auto need = std::find_if(needs.begin(), needs.end(), [&](const Facts& facts) {
        return packing.place_of[facts[0]] == packing.place_of[fact];
      });
      if (need == needs.end() || need->size() > 1) return std::nullopt;
      back.sets.back().push_back(std::exchange(need->front(), fact));
    }
    for (int next : system.followers[action]) back.followers[next].push_back(action);
  }
  return back;
}

}  // namespace everyway::states
