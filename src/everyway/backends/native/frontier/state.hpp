// The layout of the frontier counter's states.
//
// A state is a few words that hold all that the steps so far mean for the steps to come. Each
// constraint borrows bits of the state when it opens, and hands them back as zeros when it closes.
#pragma once
#include "order.hpp"

namespace everyway::frontier {

// A run of bits within one word of a state.
struct Field {
  int word = 0, shift = 0;
  Word mask = 0;

  Word get(const Word* state) const { return state[word] >> shift & mask; }
  void set(Word* state, Word value) const {
    state[word] = (state[word] & ~(mask << shift)) | value << shift;
  }
};

// An allocator of the bits of a state.
class BitAllocator {
  vector<Word> used{0};
  vector<Field> returned;
  size_t first_open = 0;  // the words before this one are full

 public:
  int words() const { return int(used.size()); }

  // Returns the first free field that can hold numbers up to `most`.
  Field borrow(Word most) {
    int bits = std::max(bit_length(most), 1);
    while (first_open + 1 < used.size() && !~used[first_open]) first_open++;
    for (size_t word = first_open;; word++) {
      if (word == used.size()) used.push_back(0);
      Word starts = ~used[word];
      for (int bit = 1; bit < bits && starts; bit++) starts &= ~used[word] >> bit;
      if (!starts) continue;
      Field field{int(word), lowest_bit(starts), (Word(1) << bits) - 1};
      used[word] |= field.mask << field.shift;
      return field;
    }
  }

  // Frees a field from the next step on, since the current step may still read it.
  void hand_back(Field field) { returned.push_back(field); }

  // Frees the fields that were handed back during the last step.
  void next_step() {
    for (Field field : returned) {
      field.set(used.data(), 0);
      first_open = std::min<size_t>(first_open, field.word);
    }
    returned.clear();
  }
};

// The list of the steps, with the step and the choice that make each variable true.
struct Timetable {
  vector<StepVariables> steps;
  vector<int> step_of, choice_of;  // by variable

  Timetable(const CountingProblem& problem, VariableOrder order)
      : steps(StepPlanner(problem, order).steps),
        step_of(problem.hidden.size()),
        choice_of(step_of) {
    for (int step = 0; step < size(); step++)
      for (size_t i = 0; i < steps[step].size(); i++) {
        step_of[steps[step][i]] = step;
        choice_of[steps[step][i]] = int(i) + 1;
      }
  }

  int size() const { return int(steps.size()); }
  int choices(int step) const { return int(steps[step].size()) + 1; }
  Word all_choices(int step) const { return ~Word(0) >> (64 - choices(step)); }
  int step(int literal) const { return step_of[std::abs(literal)]; }

  // Returns the choices of its step that make the literal true.
  Word making(int literal) const {
    if (literal == ALWAYS) return ~Word(0);
    Word setting = Word(1) << choice_of[std::abs(literal)];
    return literal > 0 ? setting : all_choices(step(literal)) & ~setting;
  }
};
}  // namespace everyway::frontier
