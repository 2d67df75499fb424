// The solution is the least of its images under a group. This makes the search *orderly*.
//
// The group permutes some of the model's Booleans, which are its *points*. Of two solutions, the
// lesser is the one that has the first point at which they differ. The true points that come before
// all open ones are *leading*. A partial solution is rejected as soon as an image of its true
// points is less than those, whatever the open points become.
//
// The test is Linton's method. It keeps the images that begin as the solution does, and takes the
// leading points in rising order. For each, it first checks that the elements which fix the earlier
// ones cannot move a point of any image to before it. Then it moves each point that can get there
// to it, which gives the next images. Those that are left at the end are the solution's stabiliser.
//
// Take the rotations of the points 0 to 3. The images of {0, 3} that begin with 0 are {0, 3} and
// {0, 1}. The second has a point before 3, so {0, 3} is rejected.
#pragma once
#include <unordered_map>
#include "../store.hpp"
#include "../subgroup.hpp"

namespace everyway::domains {

// The statement that a variable of any size has a value.
struct Fact {
  Variable* variable;
  Value value;
  int number;  // of the model's Boolean
};

class Canonical : public Propagator {
  // Stabilisers are kept for later tests until they take this many integers.
  static constexpr size_t MOST_HELD = 20'000'000;
  // The images of one step may have this many points. The test of a partial solution gives up at
  // the first limit, and that of a whole one runs out of memory at the second.
  static constexpr size_t MOST_IF_PARTIAL = 2'000'000, MOST_IF_WHOLE = 40'000'000;
  // Open points are followed too, to rule them out, while the images have at most this many.
  static constexpr size_t MOST_WITH_OPEN = 10'000;
  // With fewer images than this, looking for equal ones costs more than it saves.
  static constexpr size_t MANY_IMAGES = 64;
  // A deep test saves little. So those with the same number of leading points may do one unit of
  // work in vain for this many that the rest of the search does.
  static constexpr uint64_t WORK_RATIO = 16;

  // Some images of the solution, of which the first is itself. Each is a row with the images of the
  // true points that have not been fixed, of the mirror point, and perhaps of the open points.
  struct Images {
    vector<int> rows;
    vector<uint64_t> ways;  // by row: how many choices led to it
  };

  vector<Fact> facts;  // by point
  // After the points come two more, which just the mirrors exchange. The first is the mirror point.
  const int mirror;
  Subgroup whole;
  size_t held = 0;
  vector<int> own, open;  // the true and the open points
  Images images, onward;
  std::unordered_map<Word, size_t> row_by_hash;
  vector<uint64_t> work_at;  // by the number of leading points
  uint64_t partial_work = 0;

  // Sets `onward` to the images in which some point has been moved to the target, and dropped. The
  // step is null if the group fixes the target.
  void move_to(int target, const int* least, const Subgroup::Step* step, size_t length,
               size_t followed) {
    size_t width = images.rows.size() / images.ways.size();
    onward.rows.clear(), onward.ways.clear();
    for (size_t n = 0; n < images.ways.size(); n++) {
      const int* row = &images.rows[n * width];
      for (size_t i = 0; i < length; i++) {
        if (least[row[i]] != target) continue;
        size_t start = onward.rows.size();
        onward.rows.insert(onward.rows.end(), row, row + i);
        onward.rows.insert(onward.rows.end(), row + i + 1, row + length + 1 + followed);
        onward.ways.push_back(images.ways[n]);
        if (row[i] == target) continue;
        const int* back = step->transversal.back[row[i]].data();
        for (size_t j = start; j < onward.rows.size(); j++) onward.rows[j] = back[onward.rows[j]];
      }
    }
  }

  // Adds up the rows of `onward` that have the same set of points in this many first places.
  void merge_equal(size_t length) {
    row_by_hash.clear();
    size_t kept = 0, width = onward.rows.size() / onward.ways.size();
    for (size_t n = 0; n < onward.ways.size(); n++) {
      int* row = &onward.rows[n * width];
      Word hash = 0;
      for (size_t i = 0; i < length; i++) {
        Word mixed = Word(row[i] + 1) * 0x9E3779B97F4A7C15;
        hash += (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93;
      }
      auto [entry, is_new] = row_by_hash.try_emplace(hash, kept);
      if (!is_new && std::is_permutation(row, row + length, &onward.rows[entry->second * width])) {
        onward.ways[entry->second] += onward.ways[n];
      } else {
        if (kept < n) std::copy_n(row, width, &onward.rows[kept * width]);
        onward.ways[kept++] = onward.ways[n];
      }
    }
    onward.rows.resize(kept * width), onward.ways.resize(kept);
  }

  bool rule_out(Store& store, int point) {
    auto [x, value, _] = facts[point];
    bool was_fixed = x->is_fixed(), holds = store.remove(*x, value);
    is_stable &= was_fixed || !x->is_fixed();
    return holds;
  }

  // Tests the current solution, which has this many leading points.
  bool test(Store& store, size_t leading) {
    const bool is_whole = open.empty();
    size_t length = own.size(), followed = open.size();  // the true and the open points of a row
    images.rows = own, images.ways = {1};
    images.rows.push_back(mirror);
    images.rows.insert(images.rows.end(), open.begin(), open.end());
    Subgroup* group = &whole;
    bool may_tie = false;  // whether an open point may still give another image
    for (size_t depth = 0;; depth++, length--) {
      size_t width = length + 1 + followed, count = images.ways.size();
      if (group->order == 1 && count == 1) {  // No other image is left.
        store.set(stabiliser, images.ways[0]), store.set(is_symmetric, false);
        return may_tie || store.mark_entailed(this);
      }
      if (depth == leading && is_whole) break;
      const int target = depth < leading ? own[depth] : open[0];
      const int* least = group->least.data();
      size_t ties = 0;
      // Once the group is trivial, the first row has nothing to tell.
      for (size_t n = group->order == 1; n < count; n++) {
        const int* row = &images.rows[n * width];
        for (size_t i = 0; i < length; i++) {
          if (least[row[i]] < target) return false;
          ties += least[row[i]] == target;
        }
        for (size_t i = 0; i < followed; i++) {
          int reach = least[row[length + 1 + i]];
          may_tie |= reach == target;
          if (reach < target && !rule_out(store, open[i])) return false;
        }
      }
      store.work += count * width / 2;
      if (depth == leading) return store.set(is_symmetric, group->order > 1), true;
      if (ties * length > (is_whole ? MOST_IF_WHOLE : MOST_IF_PARTIAL)) {
        if (is_whole) throw std::bad_alloc();
        return true;
      }
      const Subgroup::Step* step = group->moves(target) ? &group->step(target, held) : nullptr;
      bool is_merging = step && ties > MANY_IMAGES;  // That loses the open points of some rows.
      may_tie |= !is_whole && (is_merging || ties * width > MOST_WITH_OPEN);
      if (ties * width > MOST_WITH_OPEN) followed = 0;
      move_to(target, least, step, length, followed);
      store.work += onward.rows.size() / (is_merging ? 1 : 2);
      if (is_merging) merge_equal(length);
      std::swap(images, onward);
      if (step) group = step->stabiliser.get();
    }
    uint64_t ways = std::accumulate(images.ways.begin(), images.ways.end(), uint64_t(0));
    store.set(stabiliser, ways * group->order);
    store.set(has_mirror, group->moves(mirror) ||
                              std::count(images.rows.begin(), images.rows.end(), mirror + 1));
    return true;
  }

 public:
  // Once all points are decided, these are the order of the solution's stabiliser, and whether that
  // has a mirror.
  Word stabiliser = 1, has_mirror = false;
  // Whether the last test left elements that fix the leading points. The points should then be
  // decided in their order, since only that lets the next test reject more.
  Word is_symmetric = true;

  Canonical(vector<Fact> all, const vector<Permutation>& generators, uint64_t order)
      : facts(all), mirror(all.size()), whole(generators, order, mirror + 2), work_at(mirror + 1) {
    waits_for = FIXED, is_costly = true;
    for (Fact fact : facts)
      if (scope.empty() || scope.back() != fact.variable) watch(fact.variable);
  }

  const Fact* first_open() const {
    for (const Fact& fact : facts)
      if (!fact.variable->is_fixed() && fact.variable->has(fact.value)) return &fact;
    return nullptr;
  }

  bool propagate(Store& store) override {
    if (held > MOST_HELD) whole.forget_steps(), held = 0;
    own.clear(), open.clear();
    size_t leading = 0;
    for (int point = 0; point < mirror; point++) {
      auto [x, value, _] = facts[point];
      if (!x->has(value)) continue;
      (x->is_fixed() ? own : open).push_back(point);
      leading += open.empty();
    }
    store.work += mirror / 2;
    is_stable = true;
    if (open.empty()) return test(store, leading);
    if (!is_symmetric && work_at[leading] * WORK_RATIO > store.work - partial_work) return true;
    uint64_t before = store.work;
    bool holds = test(store, leading);
    partial_work += store.work - before;
    if (holds) work_at[leading] += store.work - before;
    return holds;
  }
};
}  // namespace everyway::domains
