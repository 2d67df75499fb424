// The last levels of the search in fewest.hpp, where nearly all its nodes are. Once every item has
// room for one option only, an option is a set of items, and two options clash if their sets meet.
// A node is then just the list of its live options, so that its cost falls with their number.
//
// A set of items is held in P words of 32 bits, called *planes*. The list has an array for each
// plane, so one vector tests several options at once. As items are filled, the rest move together
// into fewer planes.
#include "lanes.hpp"

// Each number of planes is compiled separately, so this trades build time and size against how
// early in the search an endgame can take over.
constexpr int MAX_PLANES = 8;

// The list of a node's live options. Each of its arrays is padded with zeros to a whole vector.
struct OptionList {
  uint32_t* names;  // the planes follow at intervals of `stride`, so this is plane -1
  int stride, size;

  // Returns a list in this memory that can take up to so many options, with a vector to spare.
  static OptionList with_room(uint32_t* memory, int room) {
    return {memory, (room + 2 * LANES - 1) / LANES * LANES, 0};
  }

  uint32_t* plane(int number) const { return names + (number + 1) * stride; }
};

// The search of the last levels, for sets of items that take P planes.
template <int P>
class Endgame {
  // This many children are tested before any is searched. A larger batch mispredicts fewer
  // branches, and takes more of the stack.
  static constexpr int BATCH = 16;

 public:
  using Items = std::array<uint32_t, P>;

  // Searches for the ways to cover the `open` items, which are those still needed. `held` is the
  // union of the live options' items. It may change the list, and use the memory after it.
  static void search(OptionList list, Items open, Items held, Slice& slice) {
    if constexpr (P > 1) {
      int count = 0;
      for (uint32_t items : held) count += count_bits(items);
      if (count <= 32 * (P - 1)) return search_narrower(list, open, held, slice);
    }
    if (slice.must_stop()) return;
    uint32_t* choices = list.plane(P);
    int count = fewest_choices(list, open, choices);
    for (int first = 0; first < count; first += BATCH) {
      // Most children leave some open item with no option. `alive` gets a bit for each of the
      // others, without an `if`, which the CPU could not predict.
      Word alive = 0;
      Items held_by_child[BATCH];
      for (int i = first; i < std::min(count, first + BATCH); i++) {
        Items taken = items_of(list, choices[i]);
        Items left = held_by_child[i - first] = held_after(list, taken);
        uint32_t uncoverable = 0;
        for (int p = 0; p < P; p++) uncoverable |= open[p] & ~(taken[p] | left[p]);
        alive |= Word(!uncoverable) << (i - first);
      }
      FOR_EACH_BIT (bit, alive) {
        int i = first + bit, name = int(list.names[choices[i]]);
        slice.path.push_back(name);
        take(list, open, items_of(list, choices[i]), held_by_child[bit], slice);
        slice.path.pop_back();
        if (!slice.stopped) continue;
        TrailLevel& level = slice.trail.emplace_back(TrailLevel{name, {}, count - i - 1, count});
        for (int n = 0; n < i; n++) level.finished.push_back(list.names[choices[n]]);
        return;
      }
    }
  }

 private:
  // Returns the items of the option at this index of the list.
  static Items items_of(OptionList list, int option) {
    Items items;
    for (int p = 0; p < P; p++) items[p] = list.plane(p)[option];
    return items;
  }

  // Returns all ones for each option, in the vector from `at`, that has none of these items.
  static Lanes avoiding(OptionList list, int at, const Items& items) {
    Lanes common = {};
    for (int p = 0; p < P; p++) common |= load(list.plane(p) + at) & items[p];
    return where_zero(common);
  }

  // Returns the items of all options that stay live when these items are taken.
  static Items held_after(OptionList list, const Items& taken) {
    Lanes lanes[P] = {};
    for (int at = 0; at < list.size; at += LANES) {
      Lanes live = avoiding(list, at, taken);
      for (int p = 0; p < P; p++) lanes[p] |= load(list.plane(p) + at) & live;
    }
    Items held;
    for (int p = 0; p < P; p++) held[p] = union_of(lanes[p]);
    return held;
  }

  // Writes the options of the open item that has the fewest, and returns how many they are.
  static int fewest_choices(OptionList list, const Items& open, uint32_t* choices) {
    // `best` is (32 * options + bit) * P + plane, so its least value has the fewest options.
    int best = INT_MAX, count = 0;
    for (int p = 0; p < P; p++)
      if (P == 1 || open[p])
        best = std::min(best, BitCounts(list.plane(p), list.size).least(open[p]) * P + p);
    const uint32_t* plane = list.plane(best % P);
    for (int at = 0; at < list.size; at += LANES) {
      LaneSelection selection(top_bits(load(plane + at) << (31 - best / P % 32)));
      selection.number(at, choices + count);
      count += selection.size;
    }
    return count;
  }

  // Searches beneath the option that has these items. `held` has those of the options left.
  static void take(OptionList list, Items open, Items taken, Items held, Slice& slice) {
    uint32_t any_open = 0;
    for (int p = 0; p < P; p++) any_open |= open[p] &= ~taken[p];
    if (!any_open) {
      if (!slice.must_stop()) slice.record_solution();
      return;
    }
    OptionList next = OptionList::with_room(list.plane(P + 1), list.size);
    for (int at = 0; at < list.size; at += LANES) {
      LaneSelection selection(top_bits(avoiding(list, at, taken)));
      for (int p = -1; p < P; p++) selection.copy(list.plane(p) + at, next.plane(p) + next.size);
      next.size += selection.size;
    }
    // The zeros that pad the last vector clash with nothing and were copied too, so drop them.
    next.size -= -list.size & (LANES - 1);
    for (int p = 0; p < P; p++) store(next.plane(p) + next.size, Lanes{});
    search(next, open, held, slice);
  }

  // Moves the items of the last plane to bits that are free in the others, and searches on.
  static void search_narrower(OptionList list, Items open, Items held, Slice& slice) {
    typename Endgame<P - 1>::Items new_open, new_held;
    uint32_t &waiting = held[P - 1], *last = list.plane(P - 1);
    for (int p = 0; p < P - 1; p++) {
      while (waiting && ~held[p]) {
        // Rotating the last plane by `turn` brings its first item to a free bit, and often others.
        int turn = (lowest_bit(~held[p]) - lowest_bit(waiting)) & 31, back = -turn & 31;
        uint32_t moving = waiting & ~(held[p] >> turn | held[p] << back);
        auto moved = [&](auto items) {
          return (items & moving) << turn | (items & moving) >> back;
        };
        for (int at = 0; at < list.size; at += LANES)
          store(list.plane(p) + at, load(list.plane(p) + at) | moved(load(last + at)));
        open[p] |= moved(open[P - 1]);
        held[p] |= moved(moving);
        waiting &= ~moving;
      }
      new_open[p] = open[p];
      new_held[p] = held[p];
    }
    Endgame<P - 1>::search(list, new_open, new_held, slice);
  }
};
