// The positions that a breadth-first search has reached, in the order in which it did.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "gaps.hpp"

namespace everyway::solids {

// A position is a row of coordinates. Past its memory, `add` throws bad_alloc.
class Positions {
 public:
  void restart(size_t coordinates, size_t bytes) {
    width = coordinates, memory = bytes, count = 0;
    stride = width + PARENT, in_a_block = BLOCK / stride;
    blocks.resize(std::min<size_t>(blocks.size(), KEPT_BLOCKS));
    if (table.size() > FIRST_TABLE) table = std::vector<Entry>();
    table.assign(FIRST_TABLE, Entry{});
  }

  size_t size() const { return count; }

  Coordinate* operator[](size_t number) const {
    return &blocks[uint32_t(number) / in_a_block][uint32_t(number) % in_a_block * stride];
  }

  // The position from which this one was first reached.
  uint32_t parent(size_t number) const {
    uint32_t found;
    std::memcpy(&found, (*this)[number] + width, sizeof found);
    return found;
  }

  // Adds the position, unless it is there.
  void add(const Coordinate* position, uint32_t hash, uint32_t parent) {
    size_t slot = hash & (table.size() - 1);
    for (; table[slot].number; slot = (slot + 1) & (table.size() - 1))
      if (table[slot].hash == hash &&
          std::equal(position, position + width, (*this)[table[slot].number - 1]))
        return;
    if (count == blocks.size() * in_a_block) {
      require((blocks.size() + 1) * BLOCK, table.size());
      blocks.emplace_back(new Coordinate[BLOCK]);
    }
    std::memcpy(std::copy_n(position, width, (*this)[count]), &parent, sizeof parent);
    table[slot] = {hash, uint32_t(++count)};
    if (2 * count > table.size()) grow();
  }

 private:
  struct Entry {
    uint32_t hash, number;  // from 1; an empty slot has 0
  };
  static constexpr size_t BLOCK = 1 << 14, KEPT_BLOCKS = 4, FIRST_TABLE = 128;
  static constexpr size_t PARENT = sizeof(uint32_t) / sizeof(Coordinate);

  void require(size_t coordinates, size_t entries) const {
    const size_t bytes = coordinates * sizeof(Coordinate) + entries * sizeof(Entry);
    if (bytes > memory || entries > UINT32_MAX) throw std::bad_alloc();
  }

  void grow() {
    require(blocks.size() * BLOCK, 3 * table.size());
    std::vector<Entry> larger(2 * table.size());
    for (const Entry& entry : table) {
      if (!entry.number) continue;
      size_t slot = entry.hash & (larger.size() - 1);
      while (larger[slot].number) slot = (slot + 1) & (larger.size() - 1);
      larger[slot] = entry;
    }
    table.swap(larger);
  }

  size_t width = 0, stride = 0, memory = 0, count = 0;
  uint32_t in_a_block = 1;
  std::vector<std::unique_ptr<Coordinate[]>> blocks;
  std::vector<Entry> table;
};

}  // namespace everyway::solids
