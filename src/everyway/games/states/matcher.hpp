// Finds all of some needs that a state meets.
//
// If the tables are small, each chunk of the state gives the needs that it allows as a bitset, and
// the answer is the AND of those. Otherwise each need is listed under the facts of its narrowest
// place, and only those under the state's own facts are tested.
#pragma once
#include "packing.hpp"

namespace everyway::states {

class Matcher {
  static constexpr size_t MOST_TABLE_WORDS = 1 << 17;  // about what a processor's own cache holds
  const Packing& packing;
  const vector<Needs>& all;
  vector<Packing::Chunk> chunks;
  size_t blocks, entries;
  vector<Word> table;          // by block of 64 needs, then by entry
  vector<vector<int>> listed;  // by fact; under 0 are those that need nothing

  void make_table() {
    vector<Word> allows(packing.place_of.size() * blocks, ~Word(0));
    for (size_t n = 0; n < all.size(); n++)
      for (const Facts& facts : all[n]) {
        int place = packing.place_of[facts[0]], first = packing.first_fact[place];
        for (int fact = first; fact < first + packing.sizes[place]; fact++)
          if (!std::binary_search(facts.begin(), facts.end(), fact))
            allows[fact * blocks + n / 64] &= ~(Word(1) << n % 64);
      }
    table.assign(blocks * entries, ~Word(0));
    packing.each_entry(chunks, [&](size_t entry, int fact) {
      for (size_t b = 0; b < blocks; b++) table[b * entries + entry] &= allows[fact * blocks + b];
    });
  }

  void make_lists() {
    listed.resize(packing.place_of.size());
    auto share = [&](const Facts& facts) {
      return double(facts.size()) / packing.sizes[packing.place_of[facts[0]]];
    };
    auto narrower = [&](const Facts& a, const Facts& b) { return share(a) < share(b); };
    for (size_t n = 0; n < all.size(); n++) {
      auto narrowest = std::min_element(all[n].begin(), all[n].end(), narrower);
      for (int fact : all[n].empty() ? Facts{0} : *narrowest) listed[fact].push_back(n);
    }
  }

 public:
  size_t work;  // about the most that one state takes

  Matcher(const Packing& packing, const vector<Needs>& all)
      : packing(packing), all(all), chunks(packing.chunks(CHUNK_BITS)) {
    blocks = (all.size() + 63) / 64, entries = Packing::entries(chunks);
    blocks* entries <= MOST_TABLE_WORDS ? make_table() : make_lists();
    work = listed.empty() ? blocks * chunks.size() : packing.fields.size() + all.size() / 4;
  }

  bool meets(const Word* state, int n) const {
    for (const Facts& facts : all[n]) {
      int fact = packing.fact_at(packing.place_of[facts[0]], state);
      if (!std::binary_search(facts.begin(), facts.end(), fact)) return false;
    }
    return true;
  }

  template <class Visit>
  void each(const Word* state, Visit visit) const {
    if (listed.empty()) {
      for (size_t b = 0; b < blocks; b++) {
        Word met = 64 * b + 64 <= all.size() ? ~Word(0) : (Word(1) << all.size() % 64) - 1;
        for (auto& chunk : chunks) met &= table[b * entries + chunk.entry + chunk.read(state)];
        for (; met; met &= met - 1) visit(int(64 * b) + __builtin_ctzll(met));
      }
      return;
    }
    for (int n : listed[0]) visit(n);
    for (size_t place = 0; place < packing.fields.size(); place++)
      for (int n : listed[packing.fact_at(place, state)])
        if (meets(state, n)) visit(n);
  }

  bool any(const Word* state) const {
    bool found = false;
    each(state, [&](int) { found = true; });
    return found;
  }
};

}  // namespace everyway::states
