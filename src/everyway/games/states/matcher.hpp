// Finds which of a list of conditions a state meets, such as the actions that are legal in it.
//
// If the table is small, it gives for each chunk of the state (see packing.hpp) a bitset of the
// conditions that the chunk allows, and the answer is the AND of those. Otherwise each condition is
// listed under the facts of its most restricted place, and only those that are listed under the
// state's facts are tested.
#pragma once
#include "packing.hpp"

namespace everyway::states {

// A list of conditions, indexed so that those which a state meets are found quickly.
class NeedsMatcher {
  // The table is used only up to this many words, which is about what one core's cache holds.
  static constexpr size_t MAX_TABLE_WORDS = 1 << 17;
  // This many blocks are matched at once, which the compiler does with vector instructions.
  static constexpr size_t LANES = 2;
  const StatePacking& packing;
  const vector<Needs> conditions;
  vector<StatePacking::Chunk> chunks;
  size_t blocks, entries;
  vector<Word> table;          // by LANES blocks of 64 conditions, then by entry, then by block
  vector<vector<int>> listed;  // by fact; under 0 are the conditions that always hold

  void make_table() {
    // By fact and block: the conditions that can hold together with that fact.
    vector<Word> allows(packing.place_of.size() * blocks, ~Word(0));
    for (size_t n = 0; n < conditions.size(); n++)
      for (const Facts& facts : conditions[n]) {
        int place = packing.place_of[facts[0]], first = packing.first_fact[place];
        for (int fact = first; fact < first + packing.sizes[place]; fact++)
          if (!std::binary_search(facts.begin(), facts.end(), fact))
            allows[fact * blocks + n / 64] &= ~(Word(1) << n % 64);
      }
    table.assign(blocks * entries, ~Word(0));
    for (size_t n = conditions.size(); n < 64 * blocks; n++)  // These conditions do not exist.
      for (size_t fact = 0; fact < packing.place_of.size(); fact++)
        allows[fact * blocks + n / 64] &= ~(Word(1) << n % 64);
    packing.each_entry(chunks, [&](size_t entry, int fact) {
      for (size_t b = 0; b < blocks; b++)
        table[(b / LANES * entries + entry) * LANES + b % LANES] &= allows[fact * blocks + b];
    });
  }

  void make_lists() {
    listed.resize(packing.place_of.size());
    auto share = [&](const Facts& facts) {
      return double(facts.size()) / packing.sizes[packing.place_of[facts[0]]];
    };
    auto narrower = [&](const Facts& a, const Facts& b) { return share(a) < share(b); };
    for (size_t n = 0; n < conditions.size(); n++) {
      auto narrowest = std::min_element(conditions[n].begin(), conditions[n].end(), narrower);
      for (int fact : conditions[n].empty() ? Facts{0} : *narrowest) listed[fact].push_back(n);
    }
  }

 public:
  size_t work;  // about the most words that are read for one state

  NeedsMatcher(const StatePacking& packing, vector<Needs> all)
      : packing(packing), conditions(std::move(all)), chunks(packing.chunks(CHUNK_BITS)) {
    blocks = (conditions.size() + 64 * LANES - 1) / (64 * LANES) * LANES;
    entries = StatePacking::entries(chunks);
    if (blocks * entries <= MAX_TABLE_WORDS) make_table();
    else make_lists();
    work = listed.empty() ? blocks * chunks.size() : packing.fields.size() + conditions.size() / 4;
  }

  // Says whether the state meets condition n.
  bool meets(const Word* state, int n) const {
    for (const Facts& facts : conditions[n]) {
      int fact = packing.fact_at(packing.place_of[facts[0]], state);
      if (!std::binary_search(facts.begin(), facts.end(), fact)) return false;
    }
    return true;
  }

  // Calls `visit` with the number of each condition that the state meets.
  template <class Visit>
  void each(const Word* state, Visit visit) const {
    if (listed.empty()) {
      for (size_t b = 0; b < blocks; b += LANES) {
        Word met[LANES];
        std::fill_n(met, LANES, ~Word(0));
        for (auto& chunk : chunks) {
          const Word* row = &table[b * entries + (chunk.entry + chunk.read(state)) * LANES];
          for (size_t i = 0; i < LANES; i++) met[i] &= row[i];
        }
        for (size_t i = 0; i < LANES; i++)
          for (Word rest = met[i]; rest; rest &= rest - 1)
            visit(int(64 * (b + i)) + __builtin_ctzll(rest));
      }
      return;
    }
    for (int n : listed[0]) visit(n);
    for (size_t place = 0; place < packing.fields.size(); place++)
      for (int n : listed[packing.fact_at(place, state)])
        if (meets(state, n)) visit(n);
  }

  // Says whether the state meets any of the conditions.
  bool any(const Word* state) const {
    bool found = false;
    each(state, [&](int) { found = true; });
    return found;
  }
};

}  // namespace everyway::states
