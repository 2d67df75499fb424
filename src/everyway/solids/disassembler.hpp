// Takes an assembly apart by straight slides, with the fewest moves to each separation.
//
// A breadth-first search slides subsets of the pieces until one subset can leave, and each half is
// then searched alone. For example, if a bolt holds a lid on a box, and can slide aside but not
// out, then the search reaches the position with the bolt aside, where the lid can leave. It goes
// on with the box and the bolt.
//
// The first separation that it finds is as good as any other: every move can be undone, and fewer
// pieces never block more. Pieces that share a group are allowed to stay together.
#pragma once

#include <chrono>

#include "blocking.hpp"
#include "positions.hpp"

namespace everyway::solids {

// One move of a subset of the pieces along an axis.
struct SubsetSlide {
  std::vector<int> pieces;  // by their positions in the assembly
  int axis, distance;       // the distance is 1 or -1 if they leave
  bool leaves;              // they go on for ever, and so part from the others
};

// A piece in one particular place on the board.
struct PlacedPiece {
  std::vector<int> cells;  // by their numbers
  uint64_t groups;         // a bit for each group of pieces that it may be in
  bool is_always_grouped;  // the piece and all its copies are in exactly one group
};

using Assembly = std::vector<int>;  // the numbers of its placements, from 1
// A callback that returns 0 to let a search go on.
using Poll = int (*)(void*);
// The exception that ends a search early.
struct Stopped {};

// The interface through which Python takes assemblies apart, whatever their number of pieces.
class Disassembler {
 public:
  virtual ~Disassembler() = default;

  // Says whether the assembly comes apart. Throws bad_alloc if that needs more than `memory` bytes.
  // It regularly calls `poll(context)`, and throws Stopped unless that returns 0. If `poll` is
  // null, it throws Stopped as soon as the search turns out not to be short.
  virtual bool take_apart(const Assembly&, size_t memory, Poll poll, void* context) = 0;

  // Says of each assembly whether a short search shows that it does not come apart. The list ends
  // early if the time runs out.
  std::vector<bool> sift(const std::vector<Assembly>& assemblies, double seconds) {
    // Most assemblies take very little time, so the clock is read only after this many.
    constexpr size_t CLOCK_INTERVAL = 16;
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + std::chrono::duration<double>(seconds);
    std::vector<bool> locked;
    for (const Assembly& assembly : assemblies) {
      try {
        locked.push_back(!take_apart(assembly, SIZE_MAX, nullptr, nullptr));
      } catch (const Stopped&) {
        locked.push_back(false);
      }
      if (locked.size() % CLOCK_INTERVAL == 0 && Clock::now() > end) break;
    }
    return locked;
  }

  std::vector<SubsetSlide> slides;  // of the last assembly, if it came apart
};

// The disassembler for assemblies whose pieces fit a set of the type `Pieces`.
template <class Pieces>
class DisassemblerOf : public Disassembler {
 public:
  DisassemblerOf(const std::vector<Point>& cells, std::vector<PlacedPiece> placements)
      : cells(cells), placements(std::move(placements)), shaped(this->placements.size()) {
    uint64_t seed = 0;
    for (uint64_t& weight : weights) weight = mix(mix(seed += 0x9e3779b97f4a7c15));
  }

  bool take_apart(const Assembly& assembly, size_t bytes, Poll on_poll,
                  void* poll_context) override {
    memory = bytes;
    poll = on_poll;
    context = poll_context;
    slides.clear();
    work_left = poll ? WORK_PER_POLL : SHORT_WORK;
    const Pieces all = lay(assembly);
    if (all.size() < 2) return true;
    if (has_locked_part(all)) return false;
    all.for_each([&](int piece) {
      for (int other = 0; other < piece; other++) measure(other, piece);
    });
    return separate(all, true);
  }

 private:
  static constexpr int MAX_PIECES = Pieces::CAPACITY;
  // Work is counted in the pieces of the positions that are made or read. A short search may do
  // this much, which takes about a millisecond.
  static constexpr size_t SHORT_WORK = 100'000;
  // The work between two polls takes about 20 ms, since a poll may have to wait for Python's lock.
  static constexpr size_t WORK_PER_POLL = 2'000'000;

  // The shape of a placement, and where the least corner of its box lies.
  struct PlacedShape {
    bool is_known = false;
    uint32_t shape;
    Point corner;
  };

  static uint64_t mix(uint64_t value) { return (value ^ value >> 32) * 0xd6e8feb86659fd93; }

  // Returns the shape of a placement, which is worked out on first use.
  const PlacedShape& shape_of(size_t number) {
    PlacedShape& outline = shaped[number];
    if (outline.is_known) return outline;
    std::vector<Point> cubes;
    outline.corner = {UNBLOCKED, UNBLOCKED, UNBLOCKED};
    for (int cell : placements[number].cells) cubes.push_back(cells[cell]);
    for (int axis = 0; axis < 3; axis++) {
      for (const Point& cube : cubes)
        outline.corner[axis] = std::min(outline.corner[axis], cube[axis]);
      for (Point& cube : cubes) cube[axis] -= outline.corner[axis];
    }
    std::sort(cubes.begin(), cubes.end());
    outline.shape = shapes.number(cubes);
    outline.is_known = true;
    return outline;
  }

  // Puts the pieces where the assembly has them, and returns the set of them all. It records only
  // which pieces touch, since that is enough to show that most assemblies are locked.
  Pieces lay(const Assembly& assembly) {
    Pieces all;
    for (int piece = 0; piece < int(assembly.size()); piece++) {
      const PlacedShape& outline = shape_of(assembly[piece] - 1);
      placed[piece] = &placements[assembly[piece] - 1];
      shape[piece] = outline.shape;
      at[piece] = outline.corner;
      std::array<Pieces, 3> ahead, behind;  // of this piece
      for (int other = 0; other < piece; other++) {
        const Gaps gaps = gaps_between(other, piece);
        for (int axis = 0; axis < 3; axis++) {
          behind[axis].put(other, !gaps.ahead[axis]);
          ahead[axis].put(other, !gaps.behind[axis]);
        }
      }
      for (int axis = 0; axis < 3; axis++) touching[axis].add(piece, ahead[axis], behind[axis]);
      all.put(piece, true);
    }
    return all;
  }

  Gaps gaps_between(int a, int b) {
    Point offset;
    for (int axis = 0; axis < 3; axis++) offset[axis] = at[b][axis] - at[a][axis];
    return shapes.gaps(shape[a], shape[b], offset);
  }

  // Records the gaps between two pieces in their current positions.
  void measure(int a, int b) {
    const Gaps gaps = gaps_between(a, b);
    for (int axis = 0; axis < 3; axis++) {
      const Coordinate ahead = gaps.ahead[axis], behind = gaps.behind[axis];
      room[axis][a][b] = ahead;
      room[axis][b][a] = behind;
      touching[axis].put(a, b, !ahead);
      touching[axis].put(b, a, !behind);
      facing[axis].put(a, b, ahead < UNBLOCKED);
      facing[axis].put(b, a, behind < UNBLOCKED);
    }
  }

  // Says whether the part is one piece, or all its pieces share a group.
  bool may_stay_together(const Pieces& part) const {
    uint64_t groups = ~uint64_t(0);
    part.for_each([&](int piece) { groups &= placed[piece]->groups; });
    return groups || part.size() == 1;
  }

  // Says whether it is certain that the part need not come apart. If a group might lack room for
  // its pieces, the part is still split as far as possible, and sieve.py checks what remains.
  bool is_done(const Pieces& part) const {
    bool is_grouped = true;
    part.for_each([&](int piece) { is_grouped &= placed[piece]->is_always_grouped; });
    return part.size() == 1 || (is_grouped && may_stay_together(part));
  }

  // Says whether some pieces that must come apart could not move at all, even without the others.
  // That takes no search, and it rules out most assemblies.
  bool has_locked_part(const Pieces& part) const {
    if (may_stay_together(part)) return false;
    for (const BlockingGraph<Pieces>& graph : touching)
      if (const Pieces rigid = graph.component(part); !(rigid == part))
        return has_locked_part(rigid) || has_locked_part(part - rigid);
    return true;
  }

  // Adds the slides that take the part to pieces, and says whether that is possible. The whole
  // assembly must split even if all its pieces share a group.
  bool separate(const Pieces& part, bool is_whole = false) {
    if (!is_whole && is_done(part)) return true;
    if (!reach_a_separation(part)) return !is_whole && may_stay_together(part);
    const Pieces leaving = add_leaving_slide(part);
    return separate(part - leaving) && separate(leaving);
  }

  // Says whether some subset of the part can leave along an axis without hitting the rest.
  bool can_split(const Pieces& part) const {
    return std::any_of(facing.begin(), facing.end(),
                       [&](const auto& graph) { return !(graph.component(part) == part); });
  }

  // Adds the fewest slides after which a subset can leave, and puts the pieces there. Returns false
  // if there are no such slides.
  bool reach_a_separation(const Pieces& part) {
    if (can_split(part)) return true;
    members.clear();
    position.clear();
    part.for_each([&](int piece) { members.push_back(piece); });
    for (int piece : members) position.insert(position.end(), at[piece].begin(), at[piece].end());
    positions.restart(position.size(), memory);
    positions.add(position.data(), mix(hash_of_position()) >> 32, 0);
    for (size_t number = 0; number < positions.size(); number++) {
      move_to(positions[number]);
      if (can_split(part)) {
        add_slides_to(number);
        return true;
      }
      expand(part, number);
    }
    return false;
  }

  // Returns a hash that is linear in the coordinates, so that a slide can update it cheaply.
  uint64_t hash_of_position() const {
    uint64_t hash = 0;
    for (size_t n = 0; n < position.size(); n++) hash += weights[n] * uint64_t(position[n]);
    return hash;
  }

  // Puts the members where the coordinates say, and measures the pairs that this changes.
  void move_to(const Coordinate* target) {
    const int size = members.size();
    std::array<uint64_t, MAX_PIECES> shifts;  // of each member, with 16 bits for each axis
    for (int n = 0; n < size; n++) {
      shifts[n] = 0;
      for (int axis = 0; axis < 3; axis++) {
        shifts[n] = shifts[n] << 16 | uint16_t(target[3 * n + axis] - at[members[n]][axis]);
        at[members[n]][axis] = position[3 * n + axis] = target[3 * n + axis];
      }
    }
    // Two members that shifted alike keep their gaps. If both shifted, they are measured only once.
    for (int n = 0; n < size; n++)
      for (int other = 0; shifts[n] && other < size; other++)
        if (shifts[other] != shifts[n] && (other < n || !shifts[other]))
          measure(members[std::min(n, other)], members[std::max(n, other)]);
    spend(4 * size);
  }

  // Adds each position that is one move further. Only the relative positions of the pieces matter,
  // so the first member never moves: the others go the opposite way instead.
  void expand(const Pieces& part, size_t number) {
    const uint64_t hash = hash_of_position();
    for (int axis = 0; axis < 3; axis++) {
      auto add_slides = [&](const Pieces& going) {
        if (going.empty() || going == part) return;
        const Pieces still = part - going;
        // `most` is finite, since the search would have ended if a subset could leave.
        Coordinate most = UNBLOCKED;
        going.for_each([&](int a) {
          (facing[axis].arcs[0][a] & still).for_each([&](int b) {
            most = std::min(most, room[axis][a][b]);
          });
        });
        const bool is_reversed = going.has(members[0]);
        const Pieces& moved = is_reversed ? still : going;
        const int step = is_reversed ? -1 : 1;
        uint64_t new_hash = hash;
        next = position;
        for (int distance = 1; distance <= most; distance++) {
          for (size_t n = 0; n < members.size(); n++)
            if (moved.has(members[n])) {
              next[3 * n + axis] += step;
              new_hash += weights[3 * n + axis] * uint64_t(step);
            }
          positions.add(next.data(), mix(new_hash) >> 32, number);
          spend(members.size());
        }
      };
      touching[axis].each_movable(part, add_slides);
    }
  }

  // Counts some work, and polls or stops when enough has been done.
  void spend(size_t amount) {
    work_left -= std::min(amount, work_left);
    if (work_left) return;
    if (!poll || poll(context)) throw Stopped();
    work_left = WORK_PER_POLL;
  }

  // Adds the slides that led to the position. Each is told as a move of the side with fewer cubes.
  void add_slides_to(size_t number) {
    const size_t first = slides.size();
    for (; number; number = positions.parent(number)) {
      const Coordinate *after = positions[number], *before = positions[positions.parent(number)];
      Pieces moved, still;
      int axis = 0, distance = 0;
      for (size_t n = 0; n < position.size(); n++) {
        still.put(members[n / 3], true);
        if (after[n] == before[n]) continue;
        moved.put(members[n / 3], true);
        axis = n % 3;
        distance = after[n] - before[n];
      }
      still = still - moved;
      const bool is_lighter = cubes_in(moved) <= cubes_in(still);
      add_slide(is_lighter ? moved : still, axis, is_lighter ? distance : -distance, false);
    }
    std::reverse(slides.begin() + first, slides.end());
  }

  // Adds the slide of the subset with the fewest cubes that can leave, and returns that subset.
  Pieces add_leaving_slide(const Pieces& part) {
    Pieces best = part;
    size_t least = cubes_in(part);
    int best_way = 0;
    // A way is twice its axis, plus one for backwards. This order prefers upwards among equals.
    for (int way : {0, 2, 4, 3, 5, 1})
      part.for_each([&](int piece) {
        const Pieces leaving = facing[way / 2].pushed(piece, part, way % 2);
        if (const size_t cubes = cubes_in(leaving); cubes < least) {
          best = leaving;
          least = cubes;
          best_way = way;
        }
      });
    add_slide(best, best_way / 2, best_way % 2 ? -1 : 1, true);
    spend(part.size() * part.size());
    return best;
  }

  void add_slide(const Pieces& pieces, int axis, int distance, bool leaves) {
    slides.push_back({{}, axis, distance, leaves});
    pieces.for_each([&](int piece) { slides.back().pieces.push_back(piece); });
  }

  size_t cubes_in(const Pieces& pieces) const {
    size_t cubes = 0;
    pieces.for_each([&](int piece) { cubes += placed[piece]->cells.size(); });
    return cubes;
  }

  const std::vector<Point> cells;
  const std::vector<PlacedPiece> placements;
  std::vector<PlacedShape> shaped;
  GapCache shapes;
  std::array<uint64_t, 3 * MAX_PIECES> weights;  // of the coordinates in a position's hash

  // These describe the current assembly, by piece.
  std::array<const PlacedPiece*, MAX_PIECES> placed;
  std::array<uint32_t, MAX_PIECES> shape;
  std::array<Point, MAX_PIECES> at;
  // By axis: how far one piece can go forwards before it hits another.
  Coordinate room[3][MAX_PIECES][MAX_PIECES];
  // By axis: which pieces a piece would hit at once, and which it would hit at any distance.
  std::array<BlockingGraph<Pieces>, 3> touching, facing;
  size_t memory, work_left;
  Poll poll;
  void* context;

  // These describe the part that is being searched.
  std::vector<int> members;                // its pieces
  std::vector<Coordinate> position, next;  // three coordinates for each member
  PositionStore positions;
};

// Returns a disassembler with the narrowest sets that hold this many pieces.
inline Disassembler* new_disassembler(const std::vector<std::vector<int>>& cells,
                                      std::vector<PlacedPiece>& placements, int most_pieces) {
  std::vector<Point> points;
  for (const std::vector<int>& cell : cells)
    points.push_back({Coordinate(cell[0]), Coordinate(cell[1]), Coordinate(cell[2])});
  if (most_pieces <= PieceSet<1>::CAPACITY)
    return new DisassemblerOf<PieceSet<1>>(points, std::move(placements));
  return new DisassemblerOf<PieceSet<4>>(points, std::move(placements));
}

}  // namespace everyway::solids
