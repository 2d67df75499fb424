// Finds dead options: those that clash with every option of some needed item. `Propagator.prune`
// does the same for any model, but on a short puzzle it would take as long as the search.
#pragma once
#include "cover.hpp"

namespace everyway {

// Returns the names of options that are in no solution of the part.
inline vector<int> dead_options(const Cover& whole, const Part& part) {
  // Each round removes options and so may expose further dead ones, but later rounds find few.
  constexpr int ROUNDS = 3;
  Cover cover = whole.within(part);
  vector<vector<int>> options_of(cover.need.size());
  for (size_t option = 0; option < cover.options.size(); option++)
    for (int item : cover.options[option]) options_of[item].push_back(int(option));
  // One word of a sparse bitset of items.
  struct ItemWord {
    size_t index;
    uint64_t bits;
  };
  // For each option, the nonzero words of its set of the items that have room for only one.
  vector<ItemWord> words;
  vector<size_t> first_word{0};
  for (const vector<int>& items : cover.options) {
    for (int item : items) {
      if (cover.room[item] != 1) continue;
      if (words.size() == first_word.back() || words.back().index != size_t(item) / 64)
        words.push_back({size_t(item) / 64, 0});
      words.back().bits |= uint64_t(1) << item % 64;
    }
    first_word.push_back(words.size());
  }
  auto each_word = [&](int option, auto visit) {
    for (size_t n = first_word[option]; n < first_word[option + 1]; n++) visit(words[n]);
  };
  // `held` is a bitset of one option's items. `seen[option]` is the last `visit` that met it.
  vector<uint64_t> held(cover.need.size() / 64 + 1);
  vector<int> names, suspects, seen(cover.options.size(), -1);
  vector<char> is_dead(cover.options.size());
  auto drop_dead = [&](vector<int>& options) {
    options.erase(std::remove_if(options.begin(), options.end(), [&](int o) { return is_dead[o]; }),
                  options.end());
  };
  for (int round = 0, visit = 0; round < ROUNDS; round++) {
    size_t dead_before = names.size();
    for (size_t item = 0; item < options_of.size(); item++, visit++) {
      vector<int>& holders = options_of[item];
      drop_dead(holders);
      if (!cover.need[item] || holders.empty()) continue;
      // The suspects are the options that may be dead. At first they are those that clash with
      // the item's first option, and do not hold the item. Each further option clears some.
      suspects.clear();
      for (int option : holders) seen[option] = visit;
      for (int shared : cover.options[holders[0]])
        for (int other : options_of[shared])
          if (cover.room[shared] == 1 && std::exchange(seen[other], visit) != visit &&
              !is_dead[other])
            suspects.push_back(other);
      // Options that lie far apart clear the most suspects, so they are taken from both ends.
      for (size_t n = 1; n < holders.size() && !suspects.empty(); n++) {
        int option = holders[n % 2 ? holders.size() - 1 - n / 2 : n / 2];
        each_word(option, [&](ItemWord word) { held[word.index] |= word.bits; });
        size_t kept = 0;
        for (int suspect : suspects) {
          uint64_t shared = 0;
          each_word(suspect, [&](ItemWord word) { shared |= held[word.index] & word.bits; });
          suspects[kept] = suspect;
          kept += shared != 0;
        }
        each_word(option, [&](ItemWord word) { held[word.index] = 0; });
        suspects.resize(kept);
      }
      for (int suspect : suspects)
        if (!std::exchange(is_dead[suspect], true)) names.push_back(cover.names[suspect]);
    }
    if (names.size() == dead_before) break;
  }
  return names;
}
}  // namespace everyway
