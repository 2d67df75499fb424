// Computes the images of a packed state under the symmetries.
//
// Each chunk of the state (a few places; see packing.hpp) selects one row of a table, which holds
// that chunk's part of every image. The OR of those rows is the list of all the images.
#pragma once
#include "packing.hpp"

namespace everyway::states {

// The table of images for a game whose states have W words.
template <int W>
class ImageTable {
  // If the table would have more words than this, each place is made a chunk by itself. That trades
  // more look-ups for a table that the cache can hold.
  static constexpr size_t MAX_TABLE_WORDS = 1 << 18;
  // This many words of a row are gathered at once, which is few enough to stay in registers.
  static constexpr size_t LANES = 4;
  StateWidth<W> width;
  int order, rotations;  // how many symmetries there are, and how many are no mirrors
  size_t row;            // the words of all images, padded to a multiple of LANES
  vector<StatePacking::Chunk> chunks;
  BudgetArray<Word> table;

  // Calls `visit(n, word)` with each word of the images, which lie end to end.
  template <class Visit>
  void each_word(const Word* state, Visit visit) const {
    for (size_t first = 0; first < row; first += LANES) {
      Word lanes[LANES] = {};
      for (const auto& chunk : chunks) {
        const Word* parts = &table[(chunk.entry + chunk.read(state)) * row + first];
        for (size_t i = 0; i < LANES; i++) lanes[i] |= parts[i];
      }
      for (size_t i = 0; i < LANES; i++) visit(first + i, lanes[i]);
    }
  }
  void compute(const Word* state, Word* images) const {
    each_word(state, [=](size_t n, Word word) { images[n] = word; });
  }

 public:
  ImageTable(const System& system, const StatePacking& packing, WorkBudget& budget)
      : width{packing.words},
        order(system.symmetries.size()),
        rotations(system.rotations),
        row((order * width() + LANES - 1) / LANES * LANES),
        chunks(packing.chunks(CHUNK_BITS)),
        table(budget) {
    if (order == 1) return;
    if (StatePacking::entries(chunks) * row > MAX_TABLE_WORDS) chunks = packing.chunks(0);
    table.zeros(StatePacking::entries(chunks) * row);
    // Spare lanes repeat an image, so that the least of all lanes is the least image.
    packing.each_entry(chunks, [&](size_t entry, int fact) {
      for (size_t g = 0; g < row / width(); g++)
        packing.put(system.symmetries[g % order][fact], &table[entry * row + g * width()]);
      budget.spend(order);
    });
  }

  size_t work() const { return order == 1 ? width() : chunks.size() * row; }

  // Returns how many words of working space the functions below need as `images`.
  size_t room() const { return row; }

  // Returns the least image, which is either `state` or lies in `images`.
  const Word* least(const Word* state, Word* images) const {
    if (order == 1) return state;
    if constexpr (W == 1) {
      Word best = ~Word(0);
      each_word(state, [&](size_t, Word image) { best = std::min(best, image); });
      return &(images[0] = best);
    }
    compute(state, images);
    const Word* best = images;
    for (int g = 1; g < order; g++)
      if (width.less(&images[g * width()], best)) best = &images[g * width()];
    return best;
  }

  // Returns the size of the state's orbit, and into how many orbits under rotations it splits.
  std::pair<int, int> orbit(const Word* state, Word* images) const {
    if (order == 1) return {1, 1};
    compute(state, images);
    int fixing = 0, fixing_rotations = 0;
    for (int g = 0; g < order; g++)
      if (width.same(&images[g * width()], state)) {
        fixing++;
        fixing_rotations += g < rotations;
      }
    return {order / fixing, order / fixing / (rotations / fixing_rotations)};
  }
};

}  // namespace everyway::states
