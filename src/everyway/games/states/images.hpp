// The images of a packed state under the symmetries.
//
// Each chunk of the state gives its part of every image in one row of a table.
#pragma once
#include "packing.hpp"

namespace everyway::states {

template <int W>
class Images {
  static constexpr size_t MOST_TABLE_WORDS = 1 << 18;  // past this, a chunk is one place
  static constexpr size_t LANES = 4;                   // words that are gathered in registers
  Width<W> width;
  int order, rotations;
  size_t row;  // the words of all images, filled up to whole lanes
  vector<Packing::Chunk> chunks;
  Array<Word> table;
  vector<Word> images;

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
  void compute(const Word* state) {
    each_word(state, [all = images.data()](size_t n, Word word) { all[n] = word; });
  }

 public:
  Images(const System& system, const Packing& packing, Budget& budget)
      : width{packing.words},
        order(system.symmetries.size()),
        rotations(system.rotations),
        row((order * width() + LANES - 1) / LANES * LANES),
        chunks(packing.chunks(CHUNK_BITS)),
        table(budget),
        images(row) {
    if (order == 1) return;
    if (Packing::entries(chunks) * row > MOST_TABLE_WORDS) chunks = packing.chunks(0);
    table.zeros(Packing::entries(chunks) * row);
    // Spare lanes repeat an image, so that the least of all lanes is the least image.
    packing.each_entry(chunks, [&](size_t entry, int fact) {
      for (size_t g = 0; g < row / width(); g++)
        packing.put(system.symmetries[g % order][fact], &table[entry * row + g * width()]);
      budget.spend(order);
    });
  }

  size_t work() const { return order == 1 ? width() : chunks.size() * row; }

  // The least image, which lasts until the next call.
  const Word* least(const Word* state) {
    if (order == 1) return state;
    if constexpr (W == 1) {
      Word best = ~Word(0);
      each_word(state, [&](size_t, Word image) { best = std::min(best, image); });
      return &(images[0] = best);
    }
    compute(state);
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
