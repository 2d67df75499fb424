// How far one piece can slide along each axis before it hits another.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace everyway::solids {

using Coordinate = int16_t;
using Point = std::array<Coordinate, 3>;
constexpr Coordinate FOR_EVER = INT16_MAX;

// A piece in one orientation, with the least corner of its box at the origin.
struct Shape {
  // Cubes that follow each other along an axis. `u` and `v` are their other two coordinates.
  struct Run {
    int u, v, first, last;
  };

  Point size{};
  std::array<std::vector<Run>, 3> runs;       // for each axis, by their lines
  std::array<std::vector<int>, 3> first_run;  // of each line, and then the number of runs

  explicit Shape(std::vector<Point> cubes) {
    for (const Point& cube : cubes)
      for (int axis = 0; axis < 3; axis++)
        size[axis] = std::max<Coordinate>(size[axis], cube[axis] + 1);
    for (int axis = 0; axis < 3; axis++) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      std::sort(cubes.begin(), cubes.end(), [&](const Point& a, const Point& b) {
        return Point{a[u], a[v], a[axis]} < Point{b[u], b[v], b[axis]};
      });
      std::vector<Run>& own = runs[axis];
      for (const Point& cube : cubes) {
        const size_t line = cube[u] * size[v] + cube[v];
        if (first_run[axis].size() > line && own.back().last + 1 == cube[axis]) {
          own.back().last++;
        } else {
          first_run[axis].resize(line + 1, own.size());
          own.push_back({cube[u], cube[v], cube[axis], cube[axis]});
        }
      }
      first_run[axis].resize(size[u] * size[v] + 1, own.size());
    }
  }
};

// The distances that a piece can go along each axis, forwards and backwards.
struct Gaps {
  Point ahead, behind;
};

// Numbers the shapes, and remembers the gaps between those that it was last asked about.
class Shapes {
 public:
  // The cubes must be sorted, with the least corner of their box at the origin.
  uint32_t number(const std::vector<Point>& cubes) {
    const auto [entry, is_new] = numbers.try_emplace(cubes, shapes.size());
    if (is_new) shapes.emplace_back(cubes);
    return entry->second;
  }

  // The gaps of shape `a` towards shape `b`, which lies at `offset` from it.
  Gaps gaps(uint32_t a, uint32_t b, const Point& offset) {
    const uint64_t pair = uint64_t(a) << 32 | b;
    uint64_t place = 1;  // so that no key is that of an empty slot
    for (Coordinate part : offset) place = place << 16 | uint16_t(part);
    const uint64_t mixed = pair * 0x9e3779b97f4a7c15 + place * 0xc2b2ae3d27d4eb4f;
    Slot& slot = cache[(mixed ^ mixed >> 32) * 0xd6e8feb86659fd93 >> (64 - CACHE_BITS)];
    if (slot.pair != pair || slot.place != place)
      slot = {pair, place, measure(shapes[a], shapes[b], offset)};
    return slot.gaps;
  }

 private:
  static constexpr int CACHE_BITS = 15;  // a megabyte, which the processor's own cache holds
  struct Slot {
    uint64_t pair, place;
    Gaps gaps;
  };

  static Gaps measure(const Shape& a, const Shape& b, const Point& offset) {
    Gaps gaps;
    for (int axis = 0; axis < 3; axis++) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      int ahead = FOR_EVER, behind = FOR_EVER;
      for (const Shape::Run& own : a.runs[axis]) {
        const int across = own.u - offset[u], down = own.v - offset[v];
        if (across < 0 || across >= b.size[u] || down < 0 || down >= b.size[v]) continue;
        const int* line = &b.first_run[axis][across * b.size[v] + down];
        for (int n = line[0]; n < line[1]; n++) {
          const Shape::Run& other = b.runs[axis][n];
          const int room = other.first + offset[axis] - own.last - 1;
          if (room >= 0) ahead = std::min(ahead, room);
          else behind = std::min(behind, own.first - other.last - offset[axis] - 1);
        }
      }
      gaps.ahead[axis] = ahead, gaps.behind[axis] = behind;
    }
    return gaps;
  }

  std::vector<Shape> shapes;
  std::map<std::vector<Point>, uint32_t> numbers;
  std::vector<Slot> cache = std::vector<Slot>(size_t(1) << CACHE_BITS);
};

}  // namespace everyway::solids
