// Finds dead options: those that clash with every option of some needed item. `Propagator.prune`
// does the same for any model, but on a short puzzle it would take as long as the search.
#pragma once
#include "cover.hpp"

namespace everyway {

// Returns the names of options that are in no solution of the part.
inline vector<int> dead_options(const Cover& whole, const Part& part) {
  constexpr int ROUNDS = 3;  // later ones find little
  Cover cover = whole.within(part);
  vector<vector<int>> options_of(cover.need.size());
  for (size_t option = 0; option < cover.options.size(); option++)
    for (int item : cover.options[option]) options_of[item].push_back(int(option));
  // Of each option, the items with room for only one, as the words of a bitset that are not 0.
  struct Word {
    size_t index;
    uint64_t bits;
  };
  vector<Word> words;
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
  vector<uint64_t> held(cover.need.size() / 64 + 1);
  vector<int> names, suspects, seen(cover.options.size(), -1);
  vector<char> is_dead(cover.options.size());
  auto drop_dead = [&](vector<int>& options) {
    options.erase(std::remove_if(options.begin(), options.end(), [&](int o) { return is_dead[o]; }),
                  options.end());
  };
  for (int round = 0, visit = 0; round < ROUNDS; round++) {
    size_t known = names.size();
    for (size_t item = 0; item < options_of.size(); item++, visit++) {
      vector<int>& own = options_of[item];
      drop_dead(own);
      if (!cover.need[item] || own.empty()) continue;
      // The suspects clash with the first option, and are not themselves among the item's.
      suspects.clear();
      for (int option : own) seen[option] = visit;
      for (int shared : cover.options[own[0]])
        for (int other : options_of[shared])
          if (cover.room[shared] == 1 && std::exchange(seen[other], visit) != visit &&
              !is_dead[other])
            suspects.push_back(other);
      // Far-apart options share the fewest rivals, so they are taken from both ends.
      for (size_t n = 1; n < own.size() && !suspects.empty(); n++) {
        int option = own[n % 2 ? own.size() - 1 - n / 2 : n / 2];
        each_word(option, [&](Word word) { held[word.index] |= word.bits; });
        size_t kept = 0;
        for (int suspect : suspects) {
          uint64_t shared = 0;
          each_word(suspect, [&](Word word) { shared |= held[word.index] & word.bits; });
          suspects[kept] = suspect;
          kept += shared != 0;
        }
        each_word(option, [&](Word word) { held[word.index] = 0; });
        suspects.resize(kept);
      }
      for (int suspect : suspects)
        if (!std::exchange(is_dead[suspect], true)) names.push_back(cover.names[suspect]);
    }
    if (names.size() == known) break;
  }
  return names;
}
}  // namespace everyway
