// The frontier counter for any model, which counts by dynamic programming, without listing.
//
// It decides the variables step by step. All the ways to reach one state have the same future, so a
// layer keeps each state once, with its number of ways. Time and memory go with the states, which
// are few if few constraints are open at once. order.hpp defines steps and their choices.
//
// Take the variables a, b, c, where neither a and b nor b and c may both be true. A state only has
// to say whether the next variable is forbidden. The numbers of ways are then:
//
//   after a:  free 1, forbidden 1
//   after b:  free 2, forbidden 1
//   after c:  5, since a free state has two choices and a forbidden state has one
//
// Solutions that differ only in helper variables count as one. So if there are helpers, an entry of
// a layer is a set of states: all that the helpers can lead to, given the shown variables so far.
//
// A layer with one entry separates the steps before it from the steps after it. Its number is set
// aside as a factor, so that independent parts and free variables never make the numbers long.
#pragma once
#include "../limbs.hpp"
#include "graphs.hpp"
#include "layer.hpp"
#include "sums.hpp"

namespace everyway::frontier {

// One way to reach the entry at `place`: a choice that is made in the entry `from` of the layer
// before.
struct Arrival {
  size_t place, from;
  int choice;

  bool operator<(const Arrival& other) const { return place < other.place; }
};

// One count of a problem, in one order of its variables.
class ModelCounter {
  // The estimated nanoseconds for a successor, for each of its words, and for each sum or event
  // that it updates. Giving up depends on these and not on the clock, so it is the same in every
  // run.
  static constexpr double STATE_NS = 35;
  static constexpr double WORD_NS = 12;
  static constexpr double UPDATE_NS = 6;
  // With an exponent the numbers are long, and each limb after the first costs only this.
  static constexpr double LONG_LIMB_NS = 1.5;
  // This many successors wait together, so that the fetches of their slots from memory overlap.
  static constexpr size_t BATCH = 32;
  // A number is set aside as a factor only if it has more bits than this. That keeps the factors
  // few, and the numbers mostly within one limb.
  static constexpr size_t FACTOR_BITS = 40;
  // A set of states may take this many words. A larger one counts as running out of memory, since
  // sorting it would delay a stop.
  static constexpr size_t MAX_SET = 1 << 20;

  // An entry that waits to be added to the next layer.
  struct Successor {
    size_t key, from;  // its place in `keys`, and that of the entry which it came from
    Word hash;
    int choice;
  };

 public:
  MemoryBudget memory;  // comes first, so that it outlives the layers

 private:
  vector<char> hidden;
  Timetable timetable;
  Flags flags{timetable};
  Sums sums{timetable};
  vector<Connectivity> graphs;
  vector<vector<Connectivity*>> graphs_at;  // by step
  BitAllocator space;
  std::unique_ptr<ModelLayer> layer, next;
  size_t place = 0, done = 0;  // the next entry of the layer, and how many came before it
  size_t beam;                 // about how many entries of a layer go on, or 0 for all
  size_t stride = 1;           // to keep to the beam, only one entry in this many goes on
  int limbs = 1;               // that the layer's numbers need
  double state_ns = 0;         // the estimated cost of a successor in this step
  double layer_start = 0;      // the value of `spent` when the step began
  bool keep;
  vector<Word> state;  // the result of `widened`
  vector<Word> keys;   // of the successors that wait
  vector<Word> found;  // the states of the set that is being built
  vector<Successor> waiting;
  vector<vector<size_t>> shifts;  // by step and choice, what it adds to the exponent, if anything
  vector<Word> shifted;           // a number that is being added to a successor's
  bool has_exponent;
  vector<const Word*> sorted;                // pointers into `found`
  vector<std::unique_ptr<ModelLayer>> kept;  // by step, the layer before it
  vector<BudgetVector<Arrival>> arrivals;    // by step

  // Prepares the constraints and an empty next layer for the current step.
  void begin_step() {
    space.next_step();
    flags.allot(step, space);
    sums.allot(step, space);
    size_t updates = sums.updates_at(step);
    for (Connectivity* graph : graphs_at[step]) updates += graph->allot(step, space);
    flags.prepare(step, space.words());
    state.resize(space.words());
    int bits = layer->number_bits();
    limbs = (bits + 63) / 64;
    bits += bit_length(layer->size * timetable.choices(step));
    if (!shifts[step].empty()) bits += *std::max_element(shifts[step].begin(), shifts[step].end());
    stride = beam ? (layer->size + beam - 1) / beam : 1;
    skipped += std::log2(double(stride));
    next->has_sets = layer->has_sets;
    next->reset(space.words(), (bits + 63) / 64, layer->size / stride);
    if (keep) arrivals.emplace_back(&memory);
    state_ns = STATE_NS + WORD_NS * (space.words() + limbs) + UPDATE_NS * updates;
    if (has_exponent) state_ns -= (WORD_NS - LONG_LIMB_NS) * (limbs - 1);
    place = done = 0;
    layer_start = spent;
  }

  // Returns a state of the current layer, padded to the width of the next layer.
  const Word* widened(const Word* source) {
    if (layer->words == next->words) return source;
    std::fill(std::copy_n(source, layer->words, state.begin()), state.end(), 0);
    return state.data();
  }

  // Appends the state after the choice to `out`, and says whether it may still lead to a solution.
  bool take(const Word* source, int choice, vector<Word>& out, size_t& end) {
    if (out.size() < end + next->words) out.resize(2 * (end + next->words));
    flags.take(source, choice, &out[end]);
    spent += state_ns;
    if (!sums.take(step, choice, &out[end])) return false;
    for (const Connectivity* graph : graphs_at[step])
      if (!graph->take(choice, &out[end])) return false;
    end += next->words;
    return true;
  }

  // Appends to `keys` the set of states that these choices lead to from a set. If that is empty, it
  // appends nothing and returns false.
  bool take_all(const Word* set, Word choices, size_t& end) {
    size_t size = 0, words = next->words;
    for (const Word* member = set + 1; member < set + set[0]; member += layer->words) {
      const Word* source = widened(member);
      for (Word rest = choices & flags.choices(source); rest; rest &= rest - 1)
        take(source, lowest_bit(rest), found, size);
      if (size > MAX_SET || end > 2 * MAX_SET) throw std::bad_alloc();
    }
    if (!size) return false;
    spent += WORD_NS * double(size) * bit_length(size / words);  // for the sort
    sorted.clear();
    for (size_t at = 0; at < size; at += words) sorted.push_back(&found[at]);
    std::sort(sorted.begin(), sorted.end(), [&](const Word* a, const Word* b) {
      return std::lexicographical_compare(a, a + words, b, b + words);
    });
    keys.resize(std::max(keys.size(), end + size + 1));
    size_t start = end++;
    for (const Word* member : sorted)
      if (end == start + 1 || !std::equal(member, member + words, &keys[end - words]))
        end = std::copy_n(member, words, &keys[end]) - keys.data();
    keys[start] = end - start;
    return true;
  }

  // Adds the numbers of a few entries to those of their successors.
  void push_batch() {
    size_t end = 0;
    bool is_hidden = !timetable.steps[step].empty() && hidden[timetable.steps[step][0]];
    waiting.clear();
    auto has_room = [&] { return waiting.size() < BATCH && end < MAX_SET; };
    for (; layer->has(place) && has_room(); place = layer->after(place), done++) {
      if (stride > 1 && (mix(place, step) >> 32) % stride) continue;
      const Word* source = layer->has_sets ? layer->key(place) : widened(layer->key(place));
      // The choices of a helper all lead into one set, so they count as a single choice.
      Word choices = 1;
      if (!is_hidden)
        choices = layer->has_sets ? timetable.all_choices(step) : flags.choices(source);
      for (; choices; choices &= choices - 1) {
        int choice = lowest_bit(choices);
        size_t start = end;
        Word in_set = is_hidden ? ~Word(0) : Word(1) << choice;
        if (layer->has_sets ? !take_all(source, in_set, end) : !take(source, choice, keys, end))
          continue;
        waiting.push_back({start, place, ModelLayer::hash(&keys[start], end - start), choice});
        next->prefetch(waiting.back().hash);
      }
    }
    for (auto [key, from, hash, choice] : waiting) {
      if (size_t places = shifts[step].empty() ? 0 : shifts[step][choice]) {
        shift_left(layer->number(from), limbs, places, shifted);
        next->add(&keys[key], hash, shifted.data(), shifted.size());
        continue;
      }
      size_t to = next->add(&keys[key], hash, layer->number(from), limbs);
      if (keep) arrivals.back().push_back({to, from, choice});
    }
  }

  // Makes the next layer the current one, and sets its number aside if it has one entry.
  void end_step() {
    if (keep) {
      std::stable_sort(arrivals.back().begin(), arrivals.back().end());
      kept.push_back(std::exchange(layer, std::make_unique<ModelLayer>(&memory)));
    }
    std::swap(layer, next);
    step = layer->size ? step + 1 : steps;
    if (step < steps && (layer->size > 1 || layer->number_bits() <= int(FACTOR_BITS))) return;
    factor_steps.push_back(step);
    factors.emplace_back();
    if (!layer->size) return;
    factors.back().assign(layer->number(0), layer->number(0) + layer->limbs);
    std::fill_n(layer->number(0), layer->limbs, 0);
    layer->number(0)[0] = 1;
  }

 public:
  int step = 0, steps;
  vector<vector<Word>> factors;  // each as limbs; their product is the count
  vector<int> factor_steps;      // for each factor, the step before which it was set aside
  double skipped = 0;            // a count with a beam must be multiplied by 2 to this power
  // Estimated nanoseconds: so far, and to come if the layers stay as large as they are.
  double spent = 0, ahead = 0;

  // With `keep`, solutions can be read off afterwards. With a beam, a layer keeps about that many
  // entries, chosen at random, which gives a rough count in little time.
  ModelCounter(const CountingProblem& problem, VariableOrder order, size_t bytes, bool keep,
               size_t beam)
      : hidden(problem.hidden), timetable(problem, order), beam(beam), keep(keep) {
    memory.limit = bytes;
    steps = timetable.size();
    shifts.resize(steps);
    has_exponent = !problem.exponent.terms.empty();
    for (auto [literal, weight] : problem.exponent.terms) {
      vector<size_t>& by_choice = shifts[timetable.step(literal)];
      by_choice.resize(timetable.choices(timetable.step(literal)));
      for (Word rest = timetable.making(literal); rest; rest &= rest - 1)
        by_choice[lowest_bit(rest)] += weight;
    }
    for (const SumConstraint& sum : problem.sums) sums.add(sum, flags);
    graphs.reserve(problem.graphs.size());
    graphs_at.resize(steps);
    for (const GraphConstraint& graph : problem.graphs) {
      Connectivity& connectivity = graphs.emplace_back(graph, timetable);
      for (int at : connectivity.steps()) graphs_at[at].push_back(&connectivity);
      if (connectivity.is_impossible()) flags.add_clause({});
    }
    layer = std::make_unique<ModelLayer>(&memory);
    next = std::make_unique<ModelLayer>(&memory);
    auto is_hidden = [&](int variable) { return hidden[variable]; };
    layer->has_sets = std::any_of(problem.free.begin(), problem.free.end(), is_hidden);
    layer->reset(1, 1, 1);
    // The first key is the state 0 or, with helpers, the set of that state: its length 2, then 0.
    const Word one = 1, set[] = {2, 0}, *key = set + !layer->has_sets;
    layer->add(key, ModelLayer::hash(key, layer->key_length(key)), &one, 1);
    begin_step();
  }

  // Works for about this many nanoseconds, and says whether the count is done.
  bool advance(double nanoseconds) {
    for (double until = spent + nanoseconds; step < steps;) {
      push_batch();
      double per_entry = (spent - layer_start) / double(done), left = double(layer->size - done);
      ahead = per_entry * (left + double(std::max(layer->size, next->size)) * (steps - step - 1));
      if (!left) end_step();
      if (!left && step < steps) begin_step();
      if (spent > until) break;
    }
    return step == steps;
  }

  // Returns the ways into an entry of the layer after the step. This and the next two need `keep`.
  vector<Arrival> arrivals_at(int step, size_t place) const {
    auto [first, last] =
        std::equal_range(arrivals[step].begin(), arrivals[step].end(), Arrival{place, 0, 0});
    return {first, last};
  }

  // Returns the number of an entry of the layer before the step.
  vector<Word> number_at(int step, size_t place) const {
    return {kept[step]->number(place), kept[step]->number(place) + kept[step]->limbs};
  }

  // Returns the variable that a choice makes true, or 0.
  int chosen(int step, int choice) const { return choice ? timetable.steps[step][choice - 1] : 0; }
};
}  // namespace everyway::frontier
