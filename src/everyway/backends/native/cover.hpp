// Exact cover with multiplicities: choose options so that each item is in `need` to `room` of them.
// For items a, b, c, each needed once, and options 1 = ab, 2 = c, 3 = bc, the one solution is 1 2.
//
// An item is *needed* while it has fewer than `need` options, and *full* once it has `room`.
//
// Three algorithms solve it: scan.hpp and fewest.hpp search, and frontier.hpp counts without
// listing. This file has what they share: the problem, a slice of search, the estimator, and the
// interfaces that Python calls. Unlike the algorithms, it is compiled once for all CPUs.
#pragma once
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <random>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "budget.hpp"

namespace everyway {
using std::vector;
using Word = uint64_t;

// A subset of the solutions: those that have all the chosen options and none of the banned ones.
// Both lists are sorted and hold names. An option's name is its index in the caller's cover plus
// one, so 0 is no option.
struct Part {
  vector<int> chosen, banned;

  bool chooses(int name) const { return std::binary_search(chosen.begin(), chosen.end(), name); }
  bool bans(int name) const { return std::binary_search(banned.begin(), banned.end(), name); }
};

// An exact cover problem with multiplicities.
struct Cover {
  vector<int> need, room;       // for each item, the fewest and the most options that may hold it
  vector<vector<int>> options;  // each one's items, sorted; an item twice counts twice
  vector<int> names;            // of the options; set by `within`, which renumbers them
  bool impossible = false;      // whether `within` saw that there is no solution

  // Returns what is left to decide within a part, without the items that can no longer matter.
  Cover within(const Part& part) const {
    vector<int> needs = need, rooms = room, supply(need.size()), new_index(need.size());
    vector<char> gone(options.size());
    for (int name : part.banned) gone[name - 1] = true;
    Cover rest;
    for (int name : part.chosen) {
      rest.impossible |= gone[name - 1];
      gone[name - 1] = true;
      for (int item : options[name - 1]) {
        needs[item]--;
        rest.impossible |= --rooms[item] < 0;
      }
    }
    // An option goes if one of its items is full. Those that stay are the supply of their items.
    for (size_t option = 0; option < options.size(); option++) {
      for (int item : options[option]) gone[option] |= rooms[item] <= 0;
      if (!gone[option])
        for (int item : options[option]) supply[item]++;
    }
    // An item matters if it is still needed, or if its supply could overfill it.
    for (size_t item = 0; item < need.size(); item++) {
      rest.impossible |= supply[item] < needs[item];
      bool matters = needs[item] > 0 || supply[item] > std::max(rooms[item], 0);
      new_index[item] = matters ? int(rest.need.size()) : -1;
      if (!matters) continue;
      rest.need.push_back(std::max(needs[item], 0));
      rest.room.push_back(std::min(rooms[item], supply[item]));
    }
    for (size_t option = 0; option < options.size(); option++) {
      if (gone[option]) continue;
      rest.names.push_back(int(option) + 1);
      rest.options.emplace_back().reserve(options[option].size());
      for (int item : options[option])
        if (new_index[item] >= 0) rest.options.back().push_back(new_index[item]);
    }
    return rest;
  }
};

// Returns the seconds on a clock that never goes back.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// One level of the search tree, as it stood when a slice stopped.
struct TrailLevel {
  int chosen;               // the option of the current branch, or 0 if that branch takes none
  vector<int> finished;     // the options of the branches before it
  int remaining, branches;  // how many branches come after it, and how many there are in all
};

// The number of solutions of each weight. A solution's weight is the sum of its options' weights.
struct WeightCounts {
  vector<Word> weights;  // by name
  std::unordered_map<Word, Word> counts;

  void add(const vector<int>& names) {
    Word sum = 0;
    for (int name : names) sum += weights[name];
    counts[sum]++;
  }
};

// One run of the search, with its limits and its results. If it stops early, `trail` says exactly
// what remains, deepest level first. That is all that threads, checkpoints and Ctrl-C need.
struct Slice {
  // The limits are first checked after this many nodes, so that even a slice with no time makes
  // progress. The interval then doubles.
  static constexpr Word FIRST_CHECK = 16;
  // The most nodes between two checks, which trades the cost of reading the clock against a late
  // stop.
  static constexpr Word MAX_CHECK_INTERVAL = 512;
  // A slice stops at this depth, so that the recursion does not overflow the stack.
  static constexpr size_t MAX_DEPTH = 3000;
  // A slice stops once it has listed this many names, which bounds its memory.
  static constexpr size_t MAX_FOUND = 100000;
  // A slice stops once its count has more bits than this. The spare bits keep the count from
  // overflowing before the next check.
  static constexpr size_t COUNT_BITS = 52;
  double deadline = 0;
  size_t capacity = 0;                // solutions to list before stopping, or 0 to only count
  WeightCounts* histogram = nullptr;  // if there is one, it takes the solutions in place of `found`
  size_t root_depth = 0;              // the length of the path at the first node
  Word count = 0, nodes = 0, next_check = 0;
  bool stopped = false;
  vector<int> path, found;  // names of options; in `found`, a 0 ends each solution
  vector<TrailLevel> trail;
  std::unique_ptr<uint32_t[]> memory;
  size_t memory_size = 0;

  // Returns room for this many numbers, which is reused by the next call and is never cleared.
  uint32_t* scratch(size_t size) {
    constexpr size_t LINE = 16;  // numbers in a cache line, on which the room starts
    if (size > memory_size) memory.reset(new uint32_t[(memory_size = size) + LINE]);
    // The offset is the distance to the next multiple of LINE.
    return memory.get() + -(reinterpret_cast<uintptr_t>(memory.get()) / 4) % LINE;
  }

  // Counts a node that is being entered, and says whether the search must stop before it.
  bool must_stop() {
    if (++nodes < next_check) return false;
    if (nodes == 1) {
      root_depth = path.size();
      next_check = FIRST_CHECK;
      return false;
    }
    next_check = nodes + std::min(nodes, MAX_CHECK_INTERVAL);
    stopped = now() > deadline || is_full() || path.size() > root_depth + MAX_DEPTH;
    return stopped;
  }

  // Says whether the slice has as many solutions as it may count or list.
  bool is_full() const {
    return count >> COUNT_BITS || (capacity && count >= capacity) || found.size() > MAX_FOUND;
  }

  // Counts solutions without listing them.
  void add(Word solutions) {
    count += solutions;
    // Setting `next_check` to 0 makes the next node check the limits.
    if (count >> COUNT_BITS) next_check = 0;
  }

  // Counts the path as a solution, and lists it if solutions are wanted.
  void record_solution() {
    add(1);
    if (!capacity) return;
    if (histogram) return histogram->add(path);
    for (int name : path)
      if (name) found.push_back(name);
    found.push_back(0);
    if (is_full()) next_check = 0;
  }
};

// The estimated time of a search, and the estimated number of its solutions.
struct TreeEstimate {
  double nanoseconds = 0, solutions = 0;
};

// Returns Knuth's estimate of a tree's cost, from `width` random paths at once, which steadies it.
// `branch(node, estimate)` adds the node's own cost and returns its choices, and
// `child(node, choice)` returns the node that a choice leads to.
template <class Node, class Branch, class Child>
TreeEstimate estimate_tree(Node root, size_t width, unsigned seed, Branch branch, Child child) {
  // No search of a tree this wide would end, so a better estimate would be of no use.
  constexpr double ENDLESS = 1e30;
  std::mt19937 random(seed);
  vector<Node> level{std::move(root)};
  TreeEstimate total;
  double weight = 1;  // how many nodes of the tree each node of the level stands for
  while (!level.empty()) {
    TreeEstimate on_level;
    vector<std::pair<size_t, int>> choices;
    for (size_t i = 0; i < level.size(); i++)
      for (int choice : branch(level[i], on_level)) choices.emplace_back(i, choice);
    total.nanoseconds += weight * on_level.nanoseconds;
    total.solutions += weight * on_level.solutions;
    if (weight > ENDLESS) return {weight, weight};
    // Systematic sampling keeps evenly spaced choices, from a random start within the first step.
    vector<Node> next;
    double step = std::max(1.0, double(choices.size()) / double(width));
    for (double at = step * (random() / (random.max() + 1.0)); at < choices.size(); at += step)
      next.push_back(child(level[choices[size_t(at)].first], choices[size_t(at)].second));
    weight *= step;
    level = std::move(next);
  }
  return total;
}

// Maps a hash evenly to a number below `buckets`, with a multiplication in place of a division.
inline size_t bucket_of(Word hash, size_t buckets) { return (hash >> 32) * buckets >> 32; }

// A block of zeroed words for a hash table. It starts on a cache line, and costs no memory until it
// is touched.
class ZeroedWords {
  // The bytes of a cache line and of a page on common processors.
  static constexpr uintptr_t CACHE_LINE = 64;
  static constexpr uintptr_t PAGE = 4096;
  // The bytes of a huge page. A hash table is read at random, so a large one on small pages would
  // overflow the processor's cache of addresses. A block of twice this size holds a whole huge
  // page, wherever it starts.
  static constexpr uintptr_t HUGE_PAGE = 2 << 20;
  std::unique_ptr<void, void (*)(void*)> block{nullptr, std::free};
  Word* start = nullptr;

 public:
  ZeroedWords() = default;
  explicit ZeroedWords(size_t words) : block(std::calloc(words + CACHE_LINE / 8, 8), std::free) {
    if (!block) throw std::bad_alloc();
    auto address = reinterpret_cast<uintptr_t>(block.get());
    start = reinterpret_cast<Word*>((address + CACHE_LINE - 1) & ~(CACHE_LINE - 1));
#ifdef MADV_HUGEPAGE
    if (words * 8 >= 2 * HUGE_PAGE)
      madvise(reinterpret_cast<void*>(address & ~(PAGE - 1)), words * 8, MADV_HUGEPAGE);
#endif
  }
  Word* get() const { return start; }
};

// A depth-first search that lists or counts the solutions of parts. It is made for one part, its
// base, and takes only parts within that. Threads may share one searcher.
struct Searcher {
  virtual ~Searcher() = default;
  // Estimates the base part from `width` random paths, as if there were no cache.
  virtual TreeEstimate estimate(size_t width, unsigned seed) const = 0;
  // Searches until the part is done or the slice stops. Returns false if this searcher cannot take
  // the part; one made for the part itself always can.
  virtual bool search(const Part& part, Slice& slice) const = 0;
};

// A count of a cover's solutions without listing them. A large number is a vector of 64-bit digits,
// called limbs, with the lowest first.
struct CoverCounter {
  enum Status { WORKING, DONE, OUT_OF_MEMORY };
  virtual ~CoverCounter() = default;
  // Works for about this long, and always takes at least one step.
  virtual Status advance(double seconds) = 0;
  // Returns the names in the solution of this rank, once the count is done with all layers kept.
  virtual vector<int> solution(vector<Word> rank) const = 0;

  // Empty, or a number for each name from 0. A solution then counts as 2 to the power of those of
  // its options that the part has not chosen. The layers must not be kept.
  vector<size_t> shifts;
  vector<Word> total;       // the number of solutions, once the count is done
  double fraction = 0;      // of the layers that are done
  double states = 0;        // in those layers
  double states_ahead = 0;  // to come, if the layers stay as large as the current one
};
}  // namespace everyway
