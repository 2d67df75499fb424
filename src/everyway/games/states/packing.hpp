// A game as Python hands it over, and how its states are packed into words.
#pragma once
#include "store.hpp"

namespace everyway::states {

using Facts = vector<int>;    // numbered from 1, place by place
using Needs = vector<Facts>;  // each holds the facts that one place may have, in order

struct System {
  vector<int> sizes;  // how many values each place has
  vector<Needs> needs, goals;
  vector<Facts> sets;
  vector<int> labels;             // of the actions; empty if no two of one label can clash
  vector<vector<int>> followers;  // the actions that can go on from each within one move
  vector<Facts> symmetries;       // the image of each fact; the identity first, and mirrors last
  int rotations = 1;
  vector<int> estimates;  // if any: by fact, and their sum is no more than the moves to a goal
};

constexpr int CHUNK_BITS = 9;  // more would make the tables outgrow the fastest cache

// Some bits of a state.
struct Field {
  int word = 0, shift = 0;
  Word mask = 0;
  Word read(const Word* state) const { return state[word] >> shift & mask; }
};

// Each place gets the bits that its values need. Neighbouring places form chunks, so that one
// look-up in a table can serve several of them.
struct Packing {
  struct Chunk : Field {
    int first, last;  // its places, without the last
    size_t entry;     // where its values start in a table of all chunks' values
  };
  vector<Field> fields;
  vector<int> sizes, first_fact, place_of{0};
  int words = 1;

  explicit Packing(const vector<int>& sizes) : sizes(sizes) {
    int used = 0;
    for (int size : sizes) {
      int bits = 0;
      while (1 << bits < size) bits++;
      if (used + bits > 64) words++, used = 0;
      first_fact.push_back(place_of.size());
      place_of.resize(place_of.size() + size, fields.size());
      fields.push_back({words - 1, bits ? used : 0, (Word(1) << bits) - 1});
      used += bits;
    }
  }

  int fact_at(int place, const Word* state) const {
    return first_fact[place] + fields[place].read(state);
  }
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

  // Chunks of up to this many bits, or of one place.
  vector<Chunk> chunks(int bits) const {
    vector<Chunk> found;
    for (int place = 0; place < int(fields.size()); place++) {
      const Field& field = fields[place];
      Chunk* last = found.empty() ? nullptr : &found.back();
      bool is_next = last && (!field.mask || (last->word == field.word && last->mask));
      Word more = is_next && field.mask ? field.mask << (field.shift - last->shift) : 0;
      if (is_next && !(more >> bits)) {
        last->mask |= more, last->last++;
      } else {
        found.push_back({field, place, place + 1, entries(found)});
      }
    }
    return found;
  }
  static size_t entries(const vector<Chunk>& chunks) {
    return chunks.empty() ? 0 : chunks.back().entry + chunks.back().mask + 1;
  }

  // Calls `visit(entry, fact)` with each fact that each value of each chunk stands for.
  template <class Visit>
  void each_entry(const vector<Chunk>& chunks, Visit visit) const {
    for (const Chunk& chunk : chunks)
      for (int place = chunk.first; place < chunk.last; place++)
        for (Word value = 0; value <= chunk.mask; value++) {
          Word own = value << chunk.shift >> fields[place].shift & fields[place].mask;
          if (own < Word(sizes[place])) visit(chunk.entry + value, first_fact[place] + int(own));
        }
  }
};

}  // namespace everyway::states
