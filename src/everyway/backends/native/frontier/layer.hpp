// The hash table in which the frontier counter keeps the states after one step.
#pragma once
#include "../budget.hpp"
#include "problem.hpp"

namespace everyway::frontier {

// An allocator that books its blocks with a budget, and throws bad_alloc at the limit.
template <class T>
struct BudgetAllocator {
  using value_type = T;
  MemoryBudget* memory;

  BudgetAllocator(MemoryBudget* memory) : memory(memory) {}
  template <class U>
  BudgetAllocator(const BudgetAllocator<U>& other) : memory(other.memory) {}
  bool operator==(const BudgetAllocator& other) const { return memory == other.memory; }
  bool operator!=(const BudgetAllocator& other) const { return memory != other.memory; }

  T* allocate(size_t count) {
    memory->take(count * sizeof(T));
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* block, size_t count) {
    memory->give_back(count * sizeof(T));
    std::allocator<T>().deallocate(block, count);
  }
};

template <class T>
using BudgetVector = vector<T, BudgetAllocator<T>>;

// The states after one step, each kept once with the number of ways to reach it.
//
// Entries lie end to end in the order in which they were added, and an entry's place is its offset.
// An entry holds its number, as 64-bit limbs with the lowest first, and then its key. A key is one
// state. If the model has helpers, a key is its own length followed by a sorted set of states.
class ModelLayer {
  // A slot of the table is 0, or an entry's place plus one in this many bits. That is enough for
  // any memory, and the other bits hold part of the hash, which saves most comparisons of keys.
  static constexpr int PLACE_BITS = 40;
  static constexpr Word PLACE_MASK = (Word(1) << PLACE_BITS) - 1;
  BudgetVector<Word> data, table;
  size_t end = 0;  // of the entries
  int table_bits = 0;

  // Returns the key's slot, or else the empty one where it belongs.
  Word& probe(const Word* key, size_t length, Word hash) {
    for (size_t i = hash >> (64 - table_bits);; i = (i + 1) & (table.size() - 1)) {
      if (!table[i]) return table[i];
      // A slot whose stored bits of the hash differ holds another key.
      if ((table[i] ^ hash << PLACE_BITS / 2) >> PLACE_BITS) continue;
      const Word* other = this->key((table[i] & PLACE_MASK) - 1);
      size_t same = 0;
      while (same < length && other[same] == key[same]) same++;
      if (same == length) return table[i];
    }
  }

  // Returns the value of the slot that points to this place.
  static Word slot_for(size_t place, Word hash) {
    return (hash << PLACE_BITS / 2 & ~PLACE_MASK) | (place + 1);
  }

  // Makes a table of 2 to the power `bits` slots for the present entries.
  void rebuild_table(int bits) {
    table.assign(size_t(1) << (table_bits = bits), 0);
    for (size_t place = 0; place < end; place = after(place)) {
      Word key_hash = hash(key(place), key_length(key(place)));
      probe(key(place), key_length(key(place)), key_hash) = slot_for(place, key_hash);
    }
  }

 public:
  bool has_sets = false;
  int words = 1, limbs = 1;  // of a state, and of a number
  size_t size = 0;

  explicit ModelLayer(MemoryBudget* memory) : data(memory), table(memory) {}

  // Empties the layer, and readies it for about this many entries. It keeps its memory.
  void reset(int state_words, int number_limbs, size_t expected) {
    words = state_words;
    limbs = number_limbs;
    size = end = 0;
    rebuild_table(bit_length(2 * expected + 1));
  }

  static Word hash(const Word* key, size_t length) {
    Word mixed = 0;
    for (size_t i = 0; i < length; i++) mixed = mix(mixed, key[i]);
    return mixed;
  }

  bool has(size_t place) const { return place < end; }
  Word* number(size_t place) { return &data[place]; }
  const Word* key(size_t place) const { return &data[place + limbs]; }
  size_t key_length(const Word* key) const { return has_sets ? key[0] : words; }
  size_t after(size_t place) const { return place + limbs + key_length(key(place)); }
  void prefetch(Word hash) const { __builtin_prefetch(&table[hash >> (64 - table_bits)]); }

  // Adds an amount to the key's number, and returns the entry's place. The sum must fit.
  size_t add(const Word* key, Word hash, const Word* amount, int amount_limbs) {
    size_t length = key_length(key);
    Word& slot = probe(key, length, hash);
    if (slot) {
      Word *sum = number((slot & PLACE_MASK) - 1), carry = 0;
      for (int i = 0; i < limbs; i++) {
        carry = __builtin_add_overflow(sum[i], carry, &sum[i]);
        carry |= __builtin_add_overflow(sum[i], i < amount_limbs ? amount[i] : 0, &sum[i]);
      }
      return (slot & PLACE_MASK) - 1;
    }
    size_t place = end, needed = end + limbs + length;
    if (needed > data.size()) {  // by a half, since doubling would reach the limit too soon
      data.reserve(needed + needed / 2);
      data.resize(data.capacity());
    }
    Word* entry = number(place);
    for (int i = 0; i < limbs; i++) entry[i] = i < amount_limbs ? amount[i] : 0;
    for (size_t i = 0; i < length; i++) entry[limbs + i] = key[i];
    slot = slot_for(place, hash);
    end = needed;
    // The table doubles when it is two thirds full, which trades memory against long probes.
    if (++size * 3 > table.size() * 2) rebuild_table(table_bits + 1);
    return place;
  }

  // Returns how many binary digits the largest number has.
  int number_bits() {
    for (int limb = limbs; limb--;) {
      Word any = 0;
      for (size_t place = 0; place < end; place = after(place)) any |= number(place)[limb];
      if (any) return 64 * limb + bit_length(any);
    }
    return 0;
  }
};
}  // namespace everyway::frontier
