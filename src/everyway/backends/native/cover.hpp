// Exact cover with multiplicities: choose options so that each item is in `need` to `room` of them.
// For items a, b, c, each needed once, and options 1 = ab, 2 = c, 3 = bc, the one solution is 1 2.
//
// This file has what the three methods share: the problem, a slice of search, and the estimator.
#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <new>
#include <random>
#include <tuple>
#include <utility>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace everyway {
using std::vector;
using Word = uint64_t;

// The solutions that have all of some options and none of others. Options are named from 1.
struct Part {
  vector<int> chosen;
  vector<int> banned;
};

struct Cover {
  vector<int> need, room;       // for each item
  vector<vector<int>> options;  // each one's items, sorted; an item twice counts twice
  vector<int> names;            // the number by which the caller knows each option
  bool impossible = false;

  // What is left to decide within a part, without the items that can no longer matter.
  Cover within(const Part& part) const {
    vector<int> needs = need, rooms = room, supply(need.size()), renamed(need.size());
    vector<char> gone(options.size());
    for (int name : part.banned) gone[name - 1] = true;
    Cover rest;
    for (int name : part.chosen) {
      rest.impossible |= gone[name - 1];
      gone[name - 1] = true;
      for (int item : options[name - 1]) needs[item]--, rest.impossible |= --rooms[item] < 0;
    }
    for (size_t option = 0; option < options.size(); option++) {
      for (int item : options[option]) gone[option] |= rooms[item] <= 0;
      if (!gone[option])
        for (int item : options[option]) supply[item]++;
    }
    for (size_t item = 0; item < need.size(); item++) {
      rest.impossible |= supply[item] < needs[item];
      bool matters = needs[item] > 0 || supply[item] > std::max(rooms[item], 0);
      renamed[item] = matters ? int(rest.need.size()) : -1;
      if (!matters) continue;
      rest.need.push_back(std::max(needs[item], 0));
      rest.room.push_back(std::min(rooms[item], supply[item]));
    }
    for (size_t option = 0; option < options.size(); option++) {
      if (gone[option]) continue;
      rest.names.push_back(int(option) + 1);
      rest.options.emplace_back().reserve(options[option].size());
      for (int item : options[option])
        if (renamed[item] >= 0) rest.options.back().push_back(renamed[item]);
    }
    return rest;
  }
};

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// A choice that was under way when a slice ended.
struct Level {
  int chosen;        // 0: none of the options
  vector<int> done;  // the options that came before it
  int left, of;      // how many branches come after it, and how many there are
};

// A bounded stretch of search. If it stops early, `trail` says exactly what remains, deepest
// level first. Threads, checkpoints and Ctrl-C need nothing more from the kernel.
struct Slice {
  double deadline = 0;
  size_t capacity = 0;  // solutions to list before stopping; 0: only count
  size_t settled = 0;   // the length of the path on entry
  Word count = 0, nodes = 0, next_look = 0;
  bool stopped = false;
  vector<int> path, found;  // in `found`, a 0 ends each solution
  vector<Level> trail;

  // Called on entering a node. Stopping also bounds the recursion, and with it the stack.
  bool must_stop() {
    if (++nodes < next_look) return false;
    if (nodes == 1) return settled = path.size(), next_look = 16, false;
    next_look = nodes + std::min<Word>(nodes, 512);
    return stopped = now() > deadline || full() || path.size() > settled + 3000;
  }
  bool full() const { return count >> 52 || (capacity && count >= capacity) || found.size() > 100000; }
  void add(Word solutions) {
    count += solutions;
    if (count >> 52) next_look = 0;
  }
  void record() {
    add(1);
    if (!capacity) return;
    for (int name : path)
      if (name) found.push_back(name);
    found.push_back(0);
    if (full()) next_look = 0;
  }
};

struct Estimate {
  double nanoseconds = 0, solutions = 0;
};

// Knuth's estimate of a tree's size, from `width` paths at once, which steadies it a great deal.
// `branch(node, estimate)` adds the node's own cost and gives its choices; `child` takes one.
template <class Node, class Branch, class Child>
Estimate estimate_tree(Node root, size_t width, unsigned seed, Branch branch, Child child) {
  std::mt19937 random(seed);
  vector<Node> level{std::move(root)};
  Estimate total;
  double weight = 1;
  while (!level.empty()) {
    Estimate own;
    vector<std::pair<size_t, int>> choices;
    for (size_t i = 0; i < level.size(); i++)
      for (int choice : branch(level[i], own)) choices.emplace_back(i, choice);
    total.nanoseconds += weight * own.nanoseconds;
    total.solutions += weight * own.solutions;
    if (weight > 1e30) return {weight, weight};  // too large to care how large
    vector<Node> next;
    double step = std::max(1.0, double(choices.size()) / double(width));
    for (double at = step * (random() / 4294967296.0); at < double(choices.size()); at += step)
      next.push_back(child(level[choices[size_t(at)].first], choices[size_t(at)].second));
    weight *= step;
    level = std::move(next);
  }
  return total;
}

// Zeroed words that cost nothing until they are touched.
class Pages {
  std::unique_ptr<void, void (*)(void*)> block{nullptr, std::free};
  Word* start = nullptr;

 public:
  Pages() = default;
  explicit Pages(size_t words) : block(std::calloc(words + 8, sizeof(Word)), std::free) {
    if (!block) throw std::bad_alloc();
    auto address = reinterpret_cast<uintptr_t>(block.get());
    start = reinterpret_cast<Word*>((address + 63) & ~uintptr_t(63));
#ifdef MADV_HUGEPAGE  // hash tables jump about, and small pages would overflow the TLB
    if (words >= 1 << 19)
      madvise(reinterpret_cast<void*>(address & ~uintptr_t(4095)), words * 8, MADV_HUGEPAGE);
#endif
  }
  Word* get() const { return start; }
};

// Lists or counts the solutions of parts. Threads may share one.
struct Searcher {
  virtual ~Searcher() = default;
  virtual Estimate estimate(size_t width, unsigned seed) const = 0;
  // False if this searcher cannot take the part; one made for the part itself always can.
  virtual bool search(const Part& part, Slice& slice) const = 0;
};

// Counts solutions without listing them. Numbers are words, lowest first.
struct Counter {
  enum Status { WORKING, DONE, OUT_OF_MEMORY };
  virtual ~Counter() = default;
  virtual Status advance(double seconds) = 0;
  virtual vector<Word> total() const = 0;
  virtual vector<int> solution(vector<Word> rank) const = 0;  // only if layers were kept
  double fraction = 0;      // of the layers
  double states = 0;        // dealt with so far
  double states_ahead = 0;  // to come, if layers stay as large as they are now
};
}  // namespace everyway
