// Lays a cover out for a sweep that always fills the first open item.
//
// Items that take one option at most stand in a line. All before the first open one are dealt with,
// so a state is a position, a short window of bits from there on, and one word of tallies for the
// items that matter all along the line. An item that may stay open has an extra move that skips it.
#pragma once
#include "cover.hpp"

namespace everyway {

struct Move {
  int name;           // 0: skip the item, or finish at the end of the line
  vector<int> ahead;  // the items that it fills, counted from its position
  Word tally;         // what it adds to the tallies
  bool operator<(const Move& other) const {
    return std::tie(ahead, tally) < std::tie(other.ahead, other.tally);
  }
};

struct Tally {
  int shift, bits, need, room;
  int last;  // the last position with a move that adds to it
};

struct Layout {
  vector<vector<Move>> moves;  // by position; the last position is the end of the line
  vector<Tally> tallies;
  int reach = 1, tally_bits = 0;
  bool usable = true;

  Layout(Cover cover, bool greedy) {
    for (auto& items : cover.options) {  // every option needs an item on the line to start from
      if (std::any_of(items.begin(), items.end(), [&](int i) { return cover.room[i] == 1; })) continue;
      items.push_back(int(cover.need.size()));
      cover.need.push_back(0), cover.room.push_back(1);
    }
    // Finding the greedy order takes time that grows with the square of the items.
    usable = !greedy || cover.need.size() <= 5000;
    if (!usable) return;
    vector<int> line;
    for (size_t item = 0; item < cover.need.size(); item++)
      if (cover.room[item] == 1) line.push_back(int(item));
    if (greedy) line = tightest_first(cover, line);
    vector<int> tally_of = choose_tallies(cover, line);
    if (usable) place_moves(cover, line, tally_of);
  }

 private:
  // Next comes the needed item that the fewest options would start from.
  static vector<int> tightest_first(const Cover& cover, vector<int> line) {
    vector<vector<int>> holders(cover.need.size());
    for (size_t option = 0; option < cover.options.size(); option++)
      for (int item : cover.options[option]) holders[item].push_back(int(option));
    vector<int> count, started(cover.options.size());
    for (auto& options : holders) count.push_back(int(options.size()));
    auto rank = [&](int i) { return std::make_tuple(!count[i], !cover.need[i], count[i], i); };
    for (auto next = line.begin(); next != line.end(); ++next) {
      std::iter_swap(next, std::min_element(next, line.end(), [&](int a, int b) { return rank(a) < rank(b); }));
      for (int option : holders[*next])
        if (!started[option]++)
          for (int item : cover.options[option]) count[item]--;
    }
    return line;
  }

  bool add_tally(int need, int room) {
    int bits = 1, shift = tally_bits;
    while (room >> bits) bits++;
    if (shift % 8 + bits > 8) shift += 8 - shift % 8;  // each lies within one byte
    if (bits > 8 || shift + bits > 64) return false;
    tallies.push_back({shift, bits, need, room, -1});
    tally_bits = shift + bits;
    return true;
  }

  // An item that no option starts from moves up behind the last option that can fill it, or becomes
  // a tally if its options start far apart. Returns each item's tally, or -1.
  vector<int> choose_tallies(const Cover& cover, vector<int>& line) {
    int items = int(cover.need.size()), local = 0;
    vector<int> at(items, items), first(items, items), last(items, -1), tally_of(items, -1);
    for (size_t position = 0; position < line.size(); position++) at[line[position]] = int(position);
    for (auto& option : cover.options) {
      int start = items;
      for (int item : option) start = std::min(start, at[item]);
      for (int i : option) first[i] = std::min(first[i], start), last[i] = std::max(last[i], start);
    }
    for (int item : line)
      if (last[item] == at[item]) local = std::max(local, at[item] - first[item]);
    for (int item = 0; item < items; item++) {
      bool wide = cover.room[item] > 1;
      if (!wide && (last[item] == at[item] || last[item] - first[item] <= local)) continue;
      if (add_tally(cover.need[item], std::min(cover.room[item], most_uses(cover, item))))
        tally_of[item] = int(tallies.size()) - 1;
      else if (wide)
        usable = false;
    }
    line.erase(std::remove_if(line.begin(), line.end(), [&](int i) { return tally_of[i] >= 0; }), line.end());
    std::stable_sort(line.begin(), line.end(), [&](int a, int b) {
      return std::make_pair(last[a], last[a] != at[a]) < std::make_pair(last[b], last[b] != at[b]);
    });
    return tally_of;
  }

  // Each use also takes up items of room 1, and there are only so many of those.
  static int most_uses(const Cover& cover, int item) {
    if (cover.room[item] < 256) return cover.room[item];
    double units = double(std::count(cover.room.begin(), cover.room.end(), 1)), best = 0;
    for (auto& option : cover.options) {
      auto taken = std::count_if(option.begin(), option.end(), [&](int i) { return cover.room[i] == 1; });
      best = std::max(best, double(std::count(option.begin(), option.end(), item)) / double(taken));
    }
    return int(std::min(units * best + 1, 1e6));
  }

  void place_moves(const Cover& cover, const vector<int>& line, const vector<int>& tally_of) {
    int length = int(line.size());
    vector<int> at(cover.need.size()), smallest(tallies.size(), length);
    for (int position = 0; position < length; position++) at[line[position]] = position;
    moves.resize(length + 1);
    bool one_tally_each = true;
    for (size_t option = 0; option < cover.options.size(); option++) {
      Move move{cover.names[option], {}, 0};
      std::map<int, int> adds;
      for (int item : cover.options[option])
        if (tally_of[item] < 0) move.ahead.push_back(at[item]);
        else adds[tally_of[item]]++;
      std::sort(move.ahead.begin(), move.ahead.end());
      bool fits = std::adjacent_find(move.ahead.begin(), move.ahead.end()) == move.ahead.end();
      for (auto [tally, amount] : adds) fits &= amount <= tallies[tally].room;
      if (!fits) continue;
      int start = move.ahead[0];
      for (int& position : move.ahead) position -= start;
      reach = std::max(reach, move.ahead.back() + 1);
      for (auto [tally, amount] : adds) {
        move.tally += Word(amount) << tallies[tally].shift;
        tallies[tally].last = std::max(tallies[tally].last, start);
        smallest[tally] = std::min(smallest[tally], int(move.ahead.size()));
        one_tally_each &= adds.size() == 1 && amount == 1;
      }
      moves[start].push_back(std::move(move));
    }
    // The options that must be chosen leave only so many items to skip: tally those too.
    int spare = length, optional = 0;
    for (size_t tally = 0; tally < smallest.size(); tally++) spare -= tallies[tally].need * smallest[tally];
    for (int item : line) optional += !cover.need[item];
    Word skip = 0;
    if (one_tally_each && spare < optional && add_tally(0, std::max(spare, 1)))
      skip = Word(1) << tallies.back().shift;
    for (int position = 0; position < length; position++)
      if (!cover.need[line[position]]) moves[position].push_back({0, {0}, skip});
    moves[length].push_back({0, {}, 0});
  }
};
}  // namespace everyway
