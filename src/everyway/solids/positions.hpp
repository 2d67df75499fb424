// Stores the positions that a breadth-first search has reached, in the order in which it reached
// them.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "gaps.hpp"

namespace everyway::solids {

// A list of distinct positions with a hash index. A position is a row of coordinates, three for
// each piece. Positions lie in blocks that never move, so pointers to them stay valid.
class PositionStore {
 public:
  // Empties the store, for positions of this many coordinates and with this limit on its memory.
  void restart(size_t coordinates, size_t bytes) {
    width = coordinates;
    memory = bytes;
    count = 0;
    stride = width + PARENT;
    per_block = BLOCK / stride;
    blocks.resize(std::min<size_t>(blocks.size(), KEPT_BLOCKS));
    if (table.size() > FIRST_TABLE) table = std::vector<IndexSlot>();
    table.assign(FIRST_TABLE, IndexSlot{});
  }

  size_t size() const { return count; }

  Coordinate* operator[](size_t number) const {
    return &blocks[uint32_t(number) / per_block][uint32_t(number) % per_block * stride];
  }

  // Returns the position from which this one was first reached.
  uint32_t parent(size_t number) const {
    uint32_t found;
    std::memcpy(&found, (*this)[number] + width, sizeof found);
    return found;
  }

  // Adds the position unless it is there already. Throws bad_alloc at the limit on memory.
  void add(const Coordinate* position, uint32_t hash, uint32_t parent) {
    size_t slot = hash & (table.size() - 1);
    for (; table[slot].number; slot = (slot + 1) & (table.size() - 1))
      if (table[slot].hash == hash &&
          std::equal(position, position + width, (*this)[table[slot].number - 1]))
        return;
    if (count == blocks.size() * per_block) {
      require((blocks.size() + 1) * BLOCK, table.size());
      blocks.emplace_back(new Coordinate[BLOCK]);
    }
    std::memcpy(std::copy_n(position, width, (*this)[count]), &parent, sizeof parent);
    table[slot] = {hash, uint32_t(++count)};
    if (2 * count > table.size()) grow();
  }

 private:
  // A slot of the hash index.
  struct IndexSlot {
    uint32_t hash, number;  // `number` is that of the position plus 1, or 0 in an empty slot
  };
  // The coordinates in a block. Larger blocks need fewer allocations, and waste more on a short
  // search.
  static constexpr size_t BLOCK = 1 << 14;
  // This many blocks are kept for the next search, so that a short one allocates nothing.
  static constexpr size_t KEPT_BLOCKS = 4;
  // The index starts with this few slots, since every search must clear them and most are short.
  static constexpr size_t FIRST_TABLE = 128;
  // The room, in coordinates, for the number of its parent that follows each position.
  static constexpr size_t PARENT = sizeof(uint32_t) / sizeof(Coordinate);

  // Throws bad_alloc if so many coordinates and slots would exceed the limit.
  void require(size_t coordinates, size_t entries) const {
    const size_t bytes = coordinates * sizeof(Coordinate) + entries * sizeof(IndexSlot);
    if (bytes > memory || entries > UINT32_MAX) throw std::bad_alloc();
  }

  // Doubles the index. For a moment, the old one and the new one both take memory.
  void grow() {
    require(blocks.size() * BLOCK, 3 * table.size());
    std::vector<IndexSlot> larger(2 * table.size());
    for (const IndexSlot& entry : table) {
      if (!entry.number) continue;
      size_t slot = entry.hash & (larger.size() - 1);
      while (larger[slot].number) slot = (slot + 1) & (larger.size() - 1);
      larger[slot] = entry;
    }
    table.swap(larger);
  }

  size_t width = 0, stride = 0, memory = 0, count = 0;
  uint32_t per_block = 1;
  std::vector<std::unique_ptr<Coordinate[]>> blocks;
  std::vector<IndexSlot> table;
};

}  // namespace everyway::solids
