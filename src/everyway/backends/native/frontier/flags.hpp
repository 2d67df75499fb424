// Keeps clauses, and constraints that allow at most one true literal, as single bits of a state.
//
// Such a bit is called a flag. It stands for what is left of a constraint: "one of these literals
// must be true" or "none of them may be". Constraints with the same remainder share the flag, so
// that states which differ only in how they came about are equal. For example, a king on either of
// two squares raises the one flag "no king on the square below both".
#pragma once
#include "state.hpp"

namespace everyway::frontier {

// The choices of one step that make a literal of a constraint true.
struct Hit {
  int step;
  Word choices;
};

// All the flags of a problem, with the bit masks that update them in the current step.
class Flags {
  // These stand in place of a next flag, if the constraint has no later step.
  static constexpr int MET = -1;
  static constexpr int BROKEN = -2;

  // The remainder of a constraint. At its step, a choice in `hit` settles it, and any other choice
  // passes it on to the flag `next`.
  struct Flag {
    int step, next;
    Word hit;
    bool forbids;  // a hit breaks the constraint; else it meets it

    bool operator==(const Flag& other) const {
      return step == other.step && next == other.next && hit == other.hit &&
             forbids == other.forbids;
    }
    // Returns a flag's hash.
    size_t operator()(const Flag& flag) const {
      return mix(mix(Word(flag.step) << 32 | uint32_t(flag.next), flag.hit), flag.forbids) >> 16;
    }
  };
  // A flag that is raised by some choices of a step.
  struct Raising {
    Word choices;
    int flag;
  };

  const Timetable& timetable;
  vector<Flag> flags;
  vector<Field> fields;  // by flag; it has no mask until the flag may be raised
  std::unordered_map<Flag, int, Flag> numbers;
  vector<vector<Raising>> starts;  // by step
  vector<vector<int>> due;         // by step: the flags that may be raised by then

  // The rest is about the current step.
  int words = 0;         // in a state
  Word allowed = 0;      // the choices that break no constraint by themselves
  vector<Word> watched;  // the bits of the flags that forbid some choice
  // By choice and then by word: the bits that it keeps, that it sets, and that it moves elsewhere.
  vector<Word> kept, raised, moved;
  vector<Word> barred;    // by bit of the state: the choices that it forbids
  vector<Field> targets;  // by bit of the state: where it moves to

  // Returns the flag's number, which is shared by all equal flags.
  int number_of(Flag flag) {
    // To need one of the last choices is to forbid the others.
    if (flag.next == BROKEN)
      flag = {flag.step, MET, timetable.all_choices(flag.step) & ~flag.hit, true};
    auto [entry, is_new] = numbers.try_emplace(flag, int(flags.size()));
    if (is_new) {
      flags.push_back(flag);
      fields.emplace_back();
    }
    return entry->second;
  }

  // Gives a flag its bit, and notes the step at which it is settled or passed on.
  void assign(int flag, Field field) {
    fields[flag] = field;
    due[flags[flag].step].push_back(flag);
  }

  // Gives the field this value in the masks of each of these choices.
  void mark(vector<Word>& masks, Word choices, Field field, Word value) const {
    for (; choices; choices &= choices - 1) field.set(&masks[lowest_bit(choices) * words], value);
  }

 public:
  explicit Flags(const Timetable& timetable)
      : timetable(timetable), starts(timetable.size()), due(timetable.size()) {}

  // Adds the constraint that at least one of the hits happens. They must be sorted by step.
  void add_clause(const vector<Hit>& hits) {
    int next = BROKEN;
    for (size_t i = hits.size(); i-- > 1;)
      next = number_of({hits[i].step, next, hits[i].choices, false});
    Hit first = hits.empty() ? Hit{0, 0} : hits[0];
    starts[first.step].push_back({timetable.all_choices(first.step) & ~first.choices, next});
  }

  // Adds the constraint that at most one of the hits happens.
  void add_exclusion(const vector<Hit>& hits) {
    int next = MET;
    for (size_t i = hits.size(); i-- > 1;) {
      next = number_of({hits[i].step, next, hits[i].choices, true});
      starts[hits[i - 1].step].push_back({hits[i - 1].choices, next});
    }
  }

  // Finds bits for the flags that the step may raise. If it can, a flag takes over the bit of the
  // flag before it, so that passing it on costs nothing.
  void allot(int step, BitAllocator& space) {
    for (int flag : due[step])
      if (int next = flags[flag].next; next >= 0 && !fields[next].mask) assign(next, fields[flag]);
      else space.hand_back(fields[flag]);
    for (auto [choices, flag] : starts[step])
      if (flag >= 0 && !fields[flag].mask) assign(flag, space.borrow(1));
  }

  // Makes the masks of the step, for states of this many words.
  void prepare(int step, int state_words) {
    words = state_words;
    Word all = allowed = timetable.all_choices(step);
    size_t size = size_t(timetable.choices(step)) * words;
    watched.assign(words, 0);
    kept.assign(size, ~Word(0));
    raised.assign(size, 0);
    moved.assign(size, 0);
    barred.resize(64 * words);
    targets.resize(64 * words);
    for (int number : due[step]) {
      const Flag& flag = flags[number];
      Field field = fields[number], next = flag.next >= 0 ? fields[flag.next] : Field{};
      bool stays = next.mask && next.word == field.word && next.shift == field.shift;
      mark(kept, stays ? flag.hit : all, field, 0);
      mark(moved, next.mask && !stays ? all & ~flag.hit : 0, field, 1);
      field.set(watched.data(), flag.forbids);
      barred[field.word * 64 + field.shift] = flag.hit;
      targets[field.word * 64 + field.shift] = next;
    }
    for (auto [choices, flag] : starts[step])
      if (flag == BROKEN) allowed &= ~choices;
      else mark(raised, choices, fields[flag], 1);
  }

  // Returns the choices that no flag of the state forbids.
  Word choices(const Word* state) const {
    Word left = allowed;
    for (int w = 0; w < words; w++)
      for (Word rest = state[w] & watched[w]; rest; rest &= rest - 1)
        left &= ~barred[w * 64 + lowest_bit(rest)];
    return left;
  }

  // Writes the state after the choice. Fields that are no flags are copied.
  void take(const Word* state, int choice, Word* next) const {
    const int count = words, at = choice * words;
    for (int w = 0; w < count; w++) next[w] = (state[w] & kept[at + w]) | raised[at + w];
    for (int w = 0; w < count; w++)
      for (Word rest = state[w] & moved[at + w]; rest; rest &= rest - 1) {
        Field target = targets[w * 64 + lowest_bit(rest)];
        next[target.word] |= Word(1) << target.shift;
      }
  }
};
}  // namespace everyway::frontier
