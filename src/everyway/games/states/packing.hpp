// Describes a game as Python hands it over, and packs its states into words.
//
// A game has places, and a state gives each place one value. A fact says that one place has one
// value. With two places of 2 and 3 values, the facts are 1, 2 and 3, 4, 5. The state of the facts
// 2 and 5 has the values 1 and 2, and is packed as the bits 10 1, with the first place lowest.
#pragma once
#include "store.hpp"

namespace everyway::states {

// A list of facts, which are numbered from 1, place by place.
using Facts = vector<int>;
// A condition on a state. Each member lists, in ascending order, the facts that one place may have.
using Needs = vector<Facts>;

// One step of a move, as in system.py.
struct Action {
  Needs needs;                         // when it is legal
  Facts sets;                          // the facts that it makes true
  vector<std::pair<int, int>> copies;  // each a target place and its source
  Word cost;
  vector<int> followers;  // the actions that can continue the same move
};

// The rules of a game, as numbers.
struct System {
  vector<int> sizes;   // how many values each place has
  vector<int> values;  // by fact: a number for its value, which is the same in every place
  vector<Action> actions;
  vector<Needs> goals;       // a state is a goal if it meets any of these
  vector<int> labels;        // by action; empty if no two of one label can be legal together
  vector<Facts> symmetries;  // the image of each fact; the identity first, and mirrors last
  int rotations = 1;         // how many of the symmetries are no mirrors
};

// The most bits in a chunk. More would make the tables outgrow the processor's fastest cache.
constexpr int CHUNK_BITS = 9;

// A run of bits within one word of a state.
struct Field {
  int word = 0, shift = 0;
  Word mask = 0;
  Word read(const Word* state) const { return state[word] >> shift & mask; }
};

// The layout of a packed state, in which each place gets the bits that its values need.
struct StatePacking {
  // The bits of some neighbouring places, which one look-up in a table can serve together.
  struct Chunk : Field {
    int first, last;  // its places, from `first` up to but not including `last`
    size_t entry;     // where its values start in a table of all chunks' values
  };
  vector<Field> fields;           // by place
  vector<int> sizes, first_fact;  // by place
  vector<int> place_of{0};        // by fact; there is no fact 0
  vector<int> gapped;             // the places whose bits could hold more values than they have
  int words = 1;

  explicit StatePacking(const vector<int>& sizes) : sizes(sizes) {
    int used = 0;
    for (int size : sizes) {
      int bits = 0;
      while (1 << bits < size) bits++;
      if (used + bits > 64) {
        words++;
        used = 0;
      }
      if (size < 1 << bits) gapped.push_back(fields.size());
      first_fact.push_back(place_of.size());
      place_of.resize(place_of.size() + size, fields.size());
      fields.push_back({words - 1, bits ? used : 0, (Word(1) << bits) - 1});
      used += bits;
    }
  }

  // Returns the fact that holds at a place.
  int fact_at(int place, const Word* state) const {
    return first_fact[place] + fields[place].read(state);
  }
  bool is_state(const Word* state) const {
    auto has_value = [&](int place) { return fields[place].read(state) < Word(sizes[place]); };
    return std::all_of(gapped.begin(), gapped.end(), has_value);
  }
  // Makes a fact true in a state.
  void put(int fact, Word* state) const {
    int place = place_of[fact];
    const Field& field = fields[place];
    state[field.word] &= ~(field.mask << field.shift);
    state[field.word] |= Word(fact - first_fact[place]) << field.shift;
  }
  vector<Word> pack(const Facts& facts) const {
    vector<Word> state(words);
    for (int fact : facts) put(fact, state.data());
    return state;
  }
  Facts unpack(const Word* state) const {
    Facts facts;
    for (size_t place = 0; place < fields.size(); place++) facts.push_back(fact_at(place, state));
    return facts;
  }

  // Divides a state into chunks of at most this many bits. A wider place is a chunk by itself.
  vector<Chunk> chunks(int bits) const {
    vector<Chunk> found;
    for (int place = 0; place < int(fields.size()); place++) {
      const Field& field = fields[place];
      Chunk* last = found.empty() ? nullptr : &found.back();
      // A place with only one value has no bits, and so can join any chunk.
      bool is_next = last && (!field.mask || (last->word == field.word && last->mask));
      Word added_bits = is_next && field.mask ? field.mask << (field.shift - last->shift) : 0;
      if (is_next && !(added_bits >> bits)) {
        last->mask |= added_bits;
        last->last++;
      } else {
        found.push_back({field, place, place + 1, entries(found)});
      }
    }
    return found;
  }
  // Returns the size of a table that has an entry for each value of each chunk.
  static size_t entries(const vector<Chunk>& chunks) {
    return chunks.empty() ? 0 : chunks.back().entry + chunks.back().mask + 1;
  }

  // Calls `visit(entry, fact)` with each fact that each value of each chunk stands for.
  template <class Visit>
  void each_entry(const vector<Chunk>& chunks, Visit visit) const {
    for (const Chunk& chunk : chunks)
      for (int place = chunk.first; place < chunk.last; place++)
        for (Word value = 0; value <= chunk.mask; value++) {
          Word at_place = value << chunk.shift >> fields[place].shift & fields[place].mask;
          if (at_place < Word(sizes[place]))
            visit(chunk.entry + value, first_fact[place] + int(at_place));
        }
  }
};

}  // namespace everyway::states
