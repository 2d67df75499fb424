// Generates the successors of a packed state.
//
// A move is one action, or a chain of actions in which each is a follower of the one before. For
// example, a block may slide several cells in one move.
#pragma once
#include <map>
#include <stdexcept>

#include "matcher.hpp"

namespace everyway::states {

// The error for two actions of one label that are legal in the same state.
struct Clash {
  int first, second;
};

// The memory that one thread needs while it generates moves.
struct MoveScratch {
  vector<Word> reached;    // the states that the moves from one state reach
  vector<int> last_steps;  // for each of those, the action that led to it
  // For each label, the last call of `each` in which an action with that label was legal, and the
  // action.
  vector<std::pair<Word, int>> latest;
  Word calls = 0;
};

// A generator of the legal moves of a game whose states have W words.
template <int W>
class MoveGenerator {
  // The effect of an action on one word of a state: the bits that it keeps, and those that it sets.
  struct Change {
    int word;
    Word kept, set;
  };
  // The copies between places that number their values alike, and lie equally far apart. They are
  // made together, by rotating the source's word to the left and keeping the targets' bits.
  struct Rotation {
    int source, target, by;
    Word mask;
  };
  // A copy between places that number their values differently.
  struct Translation {
    Field source, target;
    const vector<int>* values;  // the target's number for each value of the source
  };
  // All that one action does.
  struct Effect {
    Change first{0, ~Word(0), 0};  // This is apart from the rest, since most actions have only one.
    vector<Change> changes;
    vector<Rotation> rotations;
    vector<Translation> translations;
  };
  const System& system;
  const StatePacking& packing;
  StateWidth<W> width;
  NeedsMatcher legal;
  vector<Effect> effects;
  std::map<std::pair<int, int>, vector<int>> dictionaries;  // by target and source
  bool has_chains = false, has_copies = false;

  static vector<Needs> needs_of(const System& system) {
    vector<Needs> needs;
    for (const Action& action : system.actions) needs.push_back(action.needs);
    return needs;
  }

  // Returns the target's number for each value of the source, or nothing if the numbers are equal.
  const vector<int>& dictionary(int target, int source) {
    auto [entry, is_new] = dictionaries.try_emplace({target, source});
    const int* from = &system.values[packing.first_fact[source]];
    const int* to = &system.values[packing.first_fact[target]];
    if (is_new && !std::equal(from, from + packing.sizes[source], to, to + packing.sizes[target])) {
      std::map<int, int> numbers;
      for (int n = 0; n < packing.sizes[target]; n++) numbers[to[n]] = n;
      // A value that the target lacks gets the number 0. The action's needs rule it out.
      for (int n = 0; n < packing.sizes[source]; n++) entry->second.push_back(numbers[from[n]]);
    }
    return entry->second;
  }

  Effect effect_of(const Action& action) {
    std::map<int, Change> changes;
    std::map<std::tuple<int, int, int>, Word> rotated;
    Effect effect;
    auto put = [&](int place, Word value) {
      const Field& field = packing.fields[place];
      Change& change =
          changes.try_emplace(field.word, Change{field.word, ~Word(0), 0}).first->second;
      change.kept &= ~(field.mask << field.shift);
      change.set |= value << field.shift;
    };
    for (int fact : action.sets)
      put(packing.place_of[fact], fact - packing.first_fact[packing.place_of[fact]]);
    for (auto [target, source] : action.copies) {
      const Field &to = packing.fields[target], &from = packing.fields[source];
      put(target, 0);
      if (const vector<int>& values = dictionary(target, source); !values.empty())
        effect.translations.push_back({from, to, &values});
      else rotated[{from.word, to.word, (to.shift - from.shift) & 63}] |= to.mask << to.shift;
    }
    if (!changes.empty()) effect.first = changes.extract(changes.begin()).mapped();
    for (auto& [word, change] : changes) effect.changes.push_back(change);
    for (auto& [key, mask] : rotated)
      effect.rotations.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), mask});
    return effect;
  }

  // Throws if another action with the same label is legal in the same state.
  void check_label(int action, MoveScratch& scratch) const {
    scratch.latest.resize(system.labels.size());
    auto& [call, other] = scratch.latest[system.labels[action]];
    if (call == scratch.calls) throw Clash{std::min(other, action), std::max(other, action)};
    call = scratch.calls;
    other = action;
  }

  // Applies the action to the state at offset `from` of `reached`, and appends the result unless it
  // is there already. A piece has few places to go, so a linear search is enough.
  void step(int action, size_t from, MoveScratch& scratch) const {
    vector<Word>& reached = scratch.reached;
    size_t end = reached.size();
    reached.resize(end + width());
    apply(action, &reached[from], &reached[end]);
    for (size_t other = 0; other < end; other += width())
      if (width.same(&reached[other], &reached[end])) return reached.resize(end);
    scratch.last_steps.push_back(action);
  }

  // Writes the state after the action to `next`.
  [[gnu::always_inline]] void apply(int action, const Word* __restrict state,
                                    Word* __restrict next) const {
    const Effect& effect = effects[action];
    auto word = [](int number) { return W == 1 ? 0 : number; };
    width.copy(state, next);
    auto change = [&](const Change& c) {
      next[word(c.word)] = (next[word(c.word)] & c.kept) | c.set;
    };
    change(effect.first);
    if constexpr (W != 1)
      for (const Change& c : effect.changes) change(c);
    if (!has_copies) return;
    for (const Rotation& r : effect.rotations) {
      Word bits = state[word(r.source)];
      next[word(r.target)] |= (bits << r.by | bits >> (-r.by & 63)) & r.mask;
    }
    for (const Translation& t : effect.translations)
      next[word(t.target.word)] |= Word((*t.values)[t.source.read(state)]) << t.target.shift;
  }

 public:
  MoveGenerator(const System& system, const StatePacking& packing)
      : system(system), packing(packing), width{packing.words}, legal(packing, needs_of(system)) {
    for (const Action& action : system.actions) {
      effects.push_back(effect_of(action));
      has_chains |= !action.followers.empty();
      has_copies |= !action.copies.empty();
    }
  }

  size_t work() const { return legal.work; }

  // Calls `room_for` with the last action of each legal move, and writes the state after the move
  // to where that points. It returns null if the state is not wanted.
  template <class RoomFor>
  void each(const Word* state, MoveScratch& scratch, RoomFor room_for) const {
    if (!has_chains) {
      bool may_clash = !system.labels.empty();
      scratch.calls += may_clash;
      legal.each(state, [&](int action) {
        if (may_clash) check_label(action, scratch);
        if (Word* next = room_for(action)) apply(action, state, next);
      });
      return;
    }
    // Chains are searched breadth first. Entry 0 is the state itself, to which no action led.
    scratch.reached.assign(state, state + width());
    scratch.last_steps.assign(1, -1);
    legal.each(state, [&](int action) { step(action, 0, scratch); });
    for (size_t n = 1; n < scratch.last_steps.size(); n++) {
      for (int action : system.actions[scratch.last_steps[n]].followers)
        if (legal.meets(&scratch.reached[n * width()], action)) step(action, n * width(), scratch);
      if (Word* next = room_for(scratch.last_steps[n]))
        width.copy(&scratch.reached[n * width()], next);
    }
  }
};

}  // namespace everyway::states
