// Stores packed states in the order in which they were found, with a hash index that finds each.
#pragma once
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <new>
#include <utility>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace everyway::states {

using std::vector;
using Word = uint64_t;
using Number = uint32_t;  // of a state, from 0
constexpr Number NONE = ~Number(0);
// Memory is fetched this many states ahead of the one that is looked up. It must be enough to hide
// the wait for memory, and few enough that what is fetched stays in the cache.
constexpr size_t AHEAD = 12;
// Work is counted in words that are read or written, and only decides when to poll and to start
// threads. Handling one state or one move counts as this much more.
constexpr size_t BASE_WORK = 8;

// The limit on a search's memory, and a callback that it calls regularly. `poll` throws if the
// search must stop.
struct WorkBudget {
  std::atomic<size_t> used = 0;
  size_t limit = 0;
  std::function<void()> poll;

  // Counts some work, and polls after what takes about a hundredth of a second. Only the main
  // thread calls it, and only while no other thread runs.
  void spend(size_t work) {
    if ((spent += work) < WORK_PER_POLL) return;
    spent = 0;
    poll();
  }

 private:
  // The work between two polls. This trades the cost of calling Python against a late stop.
  static constexpr size_t WORK_PER_POLL = 2'000'000;
  size_t spent = 0;
};

// A vector of plain numbers that throws bad_alloc at the budget's limit. It grows by realloc, which
// moves the pages of a large block and so never needs room for two copies.
template <class T>
class BudgetArray {
  WorkBudget* budget;
  T* items = nullptr;
  size_t length = 0, room = 0;

  void reserve(size_t wanted) {
    if (budget->used + (wanted - room) * sizeof(T) > budget->limit) throw std::bad_alloc();
    T* moved = static_cast<T*>(std::realloc(items, wanted * sizeof(T)));
    if (!moved) throw std::bad_alloc();
    budget->used += (wanted - room) * sizeof(T);
    items = moved;
    room = wanted;
  }

 public:
  explicit BudgetArray(WorkBudget& budget) : budget(&budget) {}
  BudgetArray(BudgetArray&& other) noexcept
      : budget(other.budget),
        items(std::exchange(other.items, nullptr)),
        length(other.length),
        room(std::exchange(other.room, 0)) {}
  ~BudgetArray() { clear(); }

  size_t size() const { return length; }
  T& operator[](size_t i) const { return items[i]; }
  T* data() const { return items; }
  void truncate(size_t count) { length = count; }

  void clear() {
    std::free(std::exchange(items, nullptr));
    budget->used -= room * sizeof(T);
    length = room = 0;
  }

  void append(const T* first, size_t count) {
    if (length + count > room) reserve(room + room / 8 + count + 64);
    for (size_t i = 0; i < count; i++) items[length++] = first[i];
  }
  void push(T item) { append(&item, 1); }

  // Replaces the contents with this many zeros.
  void zeros(size_t count) {
    // The bytes of a page and of a huge page on common processors.
    constexpr uintptr_t PAGE = 4096;
    constexpr uintptr_t HUGE_PAGE = 2 << 20;
    clear();
    if (budget->used + count * sizeof(T) > budget->limit) throw std::bad_alloc();
    if (!(items = static_cast<T*>(std::calloc(count + 1, sizeof(T))))) throw std::bad_alloc();
    budget->used += (length = room = count) * sizeof(T);
#ifdef MADV_HUGEPAGE
    // Random access to small pages would wait for the page table most of the time.
    auto page = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(items) & ~(PAGE - 1));
    if (count * sizeof(T) >= 2 * HUGE_PAGE) madvise(page, count * sizeof(T), MADV_HUGEPAGE);
#endif
  }
};

// The number of words in a state, with the operations that depend on it. It is W, which lets the
// compiler unroll the loops; or if W is 0, it is known only at run time.
template <int W>
struct StateWidth {
  int words;
  int operator()() const { return W ? W : words; }

  void copy(const Word* from, Word* to) const {
    for (int w = 0; w < (*this)(); w++) to[w] = from[w];
  }
  bool same(const Word* a, const Word* b) const {
    for (int w = 0; w < (*this)(); w++)
      if (a[w] != b[w]) return false;
    return true;
  }
  bool less(const Word* a, const Word* b) const {
    int w = 0;
    while (w + 1 < (*this)() && a[w] == b[w]) w++;
    return a[w] < b[w];
  }
  // A checkpoint stores states by their shards, so it depends on this function.
  Word hash(const Word* state) const {
    Word mixed = 0;
    for (int w = 0; w < (*this)(); w++) {
      mixed = (mixed ^ state[w]) * 0x9E3779B97F4A7C15;
      mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93;
    }
    return mixed;
  }
};

// A list of states, numbered from 0, with a hash index of those from `first` on.
//
// A slot of the index is 0 if it is empty. Otherwise its low bits hold the state's number, counted
// so that `first` is 1. Its high bits, the tag, hold part of the state's hash, which saves most
// comparisons of states.
template <int W>
class alignas(64) StateStore {
  StateWidth<W> width;
  BudgetArray<Word> states;
  BudgetArray<Number> slots;
  Number first = 0, count = 0, slot_mask = 0;
  int bits = 0;

  size_t home(Word hash) const { return hash >> (64 - bits); }
  Number tag(Word hash) const { return Number(hash) & ~slot_mask; }

  // Returns the state's slot, or else the empty one where it belongs.
  [[gnu::always_inline]] Number& probe(const Word* state, Word hash) const {
    for (size_t i = home(hash);; i = (i + 1) & slot_mask) {
      Number& slot = slots[i];
      if (!slot) return slot;
      if ((slot & ~slot_mask) == tag(hash) && width.same(state, at(number_in(slot)))) return slot;
    }
  }
  Number number_in(Number slot) const { return first + (slot & slot_mask) - 1; }

 public:
  StateStore(StateWidth<W> width, WorkBudget& budget)
      : width(width), states(budget), slots(budget) {
    index_from(0, 0);
  }

  Number size() const { return count; }
  // Returns a state. A prefetch may ask for the address past the last one, so this forms no
  // reference.
  const Word* at(Number number) const { return states.data() + size_t(number) * width(); }

  // Makes a new index of the states from this one on, with room for about this many.
  void index_from(Number start, size_t expected) {
    for (bits = 4; size_t(1) << bits <= 2 * std::max<size_t>(expected, count - start);) bits++;
    if (bits > 31) throw std::bad_alloc();
    slots.zeros(size_t(1) << bits);
    first = start;
    slot_mask = Number(slots.size() - 1);
    for (Number n = first; n < count; n++) {
      if (n + AHEAD < count) __builtin_prefetch(&slots[home(width.hash(at(n + AHEAD)))]);
      Word hash = width.hash(at(n));
      probe(at(n), hash) = tag(hash) | (n - first + 1);
    }
  }

  // Prefetching has two stages: first a hash's slot, and later the state to which that slot points.
  void fetch_slot(Word hash) const { __builtin_prefetch(&slots[home(hash)]); }
  void fetch_state(Word hash) const {
    Number slot = slots[home(hash)];
    __builtin_prefetch(at(slot ? number_in(slot) : first));
  }

  // Returns the state's number, or NONE if it is not in the index.
  Number find(const Word* state, Word hash) const {
    Number slot = probe(state, hash);
    return slot ? number_in(slot) : NONE;
  }

  // Adds the state if it is not in the index, or if `is_replaced` says so of the number that it has
  // there. Returns its number in the end.
  template <class IsReplaced>
  Number add(const Word* state, Word hash, IsReplaced is_replaced) {
    Number& slot = probe(state, hash);
    if (slot && !is_replaced(number_in(slot))) return number_in(slot);
    if (count == NONE - 1) throw std::bad_alloc();
    states.append(state, width());
    slot = tag(hash) | (++count - first);
    // The index is rebuilt larger once it is five eighths full, so that probes stay short.
    if (count - first > slot_mask / 8 * 5) index_from(first, 0);
    return count - 1;
  }
  Number add(const Word* state, Word hash) {
    return add(state, hash, [](Number) { return false; });
  }
};

}  // namespace everyway::states
