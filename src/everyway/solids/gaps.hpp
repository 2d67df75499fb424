// Measures how far one piece can slide along each axis before it hits another.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace everyway::solids {

using Coordinate = int16_t;
using Point = std::array<Coordinate, 3>;
// The gap of a piece that never hits the other.
constexpr Coordinate UNBLOCKED = INT16_MAX;

// A piece in one orientation, with the least corner of its box at the origin.
struct CubeShape {
  // A row of consecutive cubes along an axis. `u` and `v` are their other two coordinates.
  struct CubeRun {
    int u, v, first, last;
  };

  Point size{};
  std::array<std::vector<CubeRun>, 3> runs;   // for each axis, sorted by the line that they lie on
  std::array<std::vector<int>, 3> first_run;  // where each line starts in `runs`, then the end

  explicit CubeShape(std::vector<Point> cubes) {
    for (const Point& cube : cubes)
      for (int axis = 0; axis < 3; axis++)
        size[axis] = std::max<Coordinate>(size[axis], cube[axis] + 1);
    for (int axis = 0; axis < 3; axis++) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      std::sort(cubes.begin(), cubes.end(), [&](const Point& a, const Point& b) {
        return Point{a[u], a[v], a[axis]} < Point{b[u], b[v], b[axis]};
      });
      std::vector<CubeRun>& along = runs[axis];
      for (const Point& cube : cubes) {
        const size_t line = cube[u] * size[v] + cube[v];
        if (first_run[axis].size() > line && along.back().last + 1 == cube[axis]) {
          along.back().last++;
        } else {
          first_run[axis].resize(line + 1, along.size());
          along.push_back({cube[u], cube[v], cube[axis], cube[axis]});
        }
      }
      first_run[axis].resize(size[u] * size[v] + 1, along.size());
    }
  }
};

// The distances that a piece can go along each axis, forwards and backwards.
struct Gaps {
  Point ahead, behind;
};

// A numbered collection of shapes, with a cache of the gaps between them.
class GapCache {
 public:
  // Returns the number of the shape with these cubes, and adds it if it is new. The cubes must be
  // sorted, with the least corner of their box at the origin.
  uint32_t number(const std::vector<Point>& cubes) {
    const auto [entry, is_new] = numbers.try_emplace(cubes, shapes.size());
    if (is_new) shapes.emplace_back(cubes);
    return entry->second;
  }

  // Returns the gaps from shape `a` to shape `b`, which lies at `offset` from it.
  Gaps gaps(uint32_t a, uint32_t b, const Point& offset) {
    const uint64_t pair = uint64_t(a) << 32 | b;
    uint64_t place = 1;  // the packed offset, whose leading 1 tells it from an empty slot
    for (Coordinate part : offset) place = place << 16 | uint16_t(part);
    const uint64_t mixed = pair * 0x9e3779b97f4a7c15 + place * 0xc2b2ae3d27d4eb4f;
    CachedGaps& slot = cache[(mixed ^ mixed >> 32) * 0xd6e8feb86659fd93 >> (64 - CACHE_BITS)];
    if (slot.pair != pair || slot.place != place)
      slot = {pair, place, measure(shapes[a], shapes[b], offset)};
    return slot.gaps;
  }

 private:
  // The cache has 2 to this power slots. That is a megabyte, which one core's cache holds.
  static constexpr int CACHE_BITS = 15;
  // The cached gaps for one pair of shapes at one offset.
  struct CachedGaps {
    uint64_t pair, place;
    Gaps gaps;
  };

  // Computes the gaps, by comparing the runs of the two shapes that lie on the same line.
  static Gaps measure(const CubeShape& a, const CubeShape& b, const Point& offset) {
    Gaps gaps;
    for (int axis = 0; axis < 3; axis++) {
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      int ahead = UNBLOCKED, behind = UNBLOCKED;
      for (const CubeShape::CubeRun& run : a.runs[axis]) {
        const int across = run.u - offset[u], down = run.v - offset[v];
        if (across < 0 || across >= b.size[u] || down < 0 || down >= b.size[v]) continue;
        const int* line = &b.first_run[axis][across * b.size[v] + down];
        for (int n = line[0]; n < line[1]; n++) {
          const CubeShape::CubeRun& other = b.runs[axis][n];
          const int room = other.first + offset[axis] - run.last - 1;
          if (room >= 0) ahead = std::min(ahead, room);
          else behind = std::min(behind, run.first - other.last - offset[axis] - 1);
        }
      }
      gaps.ahead[axis] = ahead;
      gaps.behind[axis] = behind;
    }
    return gaps;
  }

  std::vector<CubeShape> shapes;
  std::map<std::vector<Point>, uint32_t> numbers;
  std::vector<CachedGaps> cache = std::vector<CachedGaps>(size_t(1) << CACHE_BITS);
};

}  // namespace everyway::solids
