// The successors of a packed state, and its images under the symmetries.
#pragma once
#include <stdexcept>

#include "matcher.hpp"

namespace everyway::states {

template <int W>
class Moves {
  // What an action does to one word of a state.
  struct Change {
    int word;
    Word kept, set;
  };
  const System& system;
  Width<W> width;
  Matcher legal;
  vector<Change> changes;
  vector<int> first_change{0};
  bool has_chains = false;
  vector<Word> reached;                 // by the move that is being made
  vector<int> last_steps;               // to each of those
  vector<std::pair<Word, int>> latest;  // for each label: the call in which it was legal, and how
  Word calls = 0;

  void apply(int action, const Word* state, Word* next) const {
    width.copy(state, next);
    for (int c = first_change[action]; c < first_change[action + 1]; c++) {
      int word = W == 1 ? 0 : changes[c].word;
      next[word] = (next[word] & changes[c].kept) | changes[c].set;
    }
  }

  void check_label(int action) {
    auto& [call, other] = latest[system.labels[action]];
    if (call == calls) {
      clash = {std::min(other, action), std::max(other, action)};
      throw std::invalid_argument("clash");
    }
    call = calls, other = action;
  }

  // Adds the state after a step, unless the move has been there. A piece has few places to go.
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

  Moves(const System& system, const Packing& packing)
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
    for (auto& own : system.followers) has_chains |= !own.empty();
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

// Each chunk of a state gives its part of every image in one look-up.
template <int W>
class Images {
  static constexpr int CHUNK_BITS = 9;
  static constexpr size_t MOST_TABLE_WORDS = 1 << 18;  // past this, a chunk is one place
  Width<W> width;
  vector<Packing::Chunk> chunks;
  Array<Word> table;  // by entry, then by symmetry
  vector<Word> images;

  void compute(const Word* state) {
    Word* __restrict all = images.data();
    size_t size = images.size();
    std::copy_n(&table[chunks[0].read(state) * size], size, all);
    for (size_t c = 1; c < chunks.size(); c++) {
      const Word* __restrict parts = &table[(chunks[c].entry + chunks[c].read(state)) * size];
      for (size_t i = 0; i < size; i++) all[i] |= parts[i];
    }
  }

 public:
  const int order, rotations;

  Images(const System& system, const Packing& packing, Budget& budget)
      : width{packing.words},
        chunks(packing.chunks(CHUNK_BITS)),
        table(budget),
        images(system.symmetries.size() * width()),
        order(system.symmetries.size()),
        rotations(system.rotations) {
    if (order == 1) return;
    if (Packing::entries(chunks) * images.size() > MOST_TABLE_WORDS) chunks = packing.chunks(0);
    table.zeros(Packing::entries(chunks) * images.size());
    packing.each_entry(chunks, [&](size_t entry, int fact) {
      for (int g = 0; g < order; g++)
        packing.put(system.symmetries[g][fact], &table[entry * images.size() + g * width()]);
      budget.spend(order);
    });
  }

  size_t work() const { return order == 1 ? width() : chunks.size() * images.size(); }

  // The least image, which lasts until the next call.
  const Word* least(const Word* state) {
    if (order == 1) return state;
    compute(state);
    if constexpr (W == 1) {
      Word best = images[0];
      for (int g = 1; g < order; g++) best = std::min(best, images[g]);
      return &(images[0] = best);
    }
    const Word* best = images.data();
    for (int g = 1; g < order; g++)
      if (width.less(&images[g * width()], best)) best = &images[g * width()];
    return best;
  }

  // The size of the state's orbit, and the orbits under rotations into which that falls.
  std::pair<int, int> orbit(const Word* state) {
    if (order == 1) return {1, 1};
    compute(state);
    int fixing = 0, turning = 0;
    for (int g = 0; g < order; g++)
      if (width.same(&images[g * width()], state)) fixing++, turning += g < rotations;
    return {order / fixing, order / fixing / (rotations / turning)};
  }
};

}  // namespace everyway::states
