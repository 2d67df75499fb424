// Lays a cover out for scan.hpp and frontier.hpp, which always fill the first open item.
//
// Items with room for one option are put in a fixed order, the *line*, and an item is *open* until
// an option fills it. All items before the first open one are dealt with. So a state is that item's
// *position*, a *window* of bits that say which of the next items are filled, and one word of
// *tallies*, which count the uses of items that matter all along the line, such as pieces. An
// option becomes a *move* at the position of its first item. An item that may stay open has an
// extra move that skips it.
//
// On the line a b c, the options ab, c and bc become the moves {0, 1} at a, {0} at c and {0, 1} at
// b. The price of so small a state is a fixed order, and that the tallies must fit their word.
#pragma once
#include "cover.hpp"

namespace everyway {

// An option as it is seen from the position of its first item.
struct Move {
  int name;           // of its option; 0 skips the item, or finishes at the end of the line
  vector<int> items;  // that it fills, as offsets from its position
  Word tally;         // what it adds to the word of tallies

  // Orders moves by their effect, whatever their names.
  bool operator<(const Move& other) const {
    return std::tie(items, tally) < std::tie(other.items, other.tally);
  }
};

// A field in the word of tallies, which counts the uses of an item that is not on the line.
struct TallyField {
  int shift, bits, need, room;
  int last;  // the last position with a move that adds to it
};

// A cover whose items are lined up, and whose options are turned into moves.
struct Layout {
  // The greedy order is refused above this many items, since its time grows with their square.
  static constexpr int MAX_GREEDY_ITEMS = 5000;
  // A tally must lie within one byte, so that one look-up in a table can judge it.
  static constexpr int MAX_TALLY = 255;

  vector<vector<Move>> moves;  // by position; the last position is the end of the line
  vector<TallyField> tallies;
  // The size of a state. It is kept here so that a look-up need not first load it from a table.
  int window_bits = 1, tally_bits = 0, window_bytes = 0, tally_bytes = 0;
  bool usable = true;  // false if the cover cannot be laid out

  // Lines the items up in the order in which they are written, or in the greedy order.
  Layout(Cover cover, bool greedy) {
    // An option with no item on the line gets an optional one of its own to start from.
    for (auto& option : cover.options) {
      if (count_with_room_one(cover, option)) continue;
      option.push_back(int(cover.need.size()));
      cover.need.push_back(0);
      cover.room.push_back(1);
    }
    usable = !greedy || cover.need.size() <= MAX_GREEDY_ITEMS;
    if (!usable) return;
    vector<int> line;
    for (size_t item = 0; item < cover.need.size(); item++)
      if (cover.room[item] == 1) line.push_back(int(item));
    if (greedy) order_greedily(cover, line);
    vector<int> tally_of = choose_tallies(cover, line);
    if (usable) place_moves(cover, line, tally_of);
    window_bytes = (window_bits + 7) / 8;
    tally_bytes = (tally_bits + 7) / 8;
  }

  int state_bytes() const { return window_bytes + tally_bytes; }

 private:
  // Returns how many of the items have room for just one option.
  static int count_with_room_one(const Cover& cover, const vector<int>& items) {
    return std::count_if(items.begin(), items.end(), [&](int i) { return cover.room[i] == 1; });
  }

  // Reorders the line so that next comes the needed item that the fewest options would start from.
  static void order_greedily(const Cover& cover, vector<int>& line) {
    vector<vector<int>> options_of(cover.need.size());
    for (size_t option = 0; option < cover.options.size(); option++)
      for (int item : cover.options[option]) options_of[item].push_back(int(option));
    vector<int> count, started(cover.options.size());  // `count` leaves out the started options
    for (auto& options : options_of) count.push_back(int(options.size()));
    // Items that no option would start from come last, and optional items come after needed ones.
    auto rank = [&](int i) { return std::make_tuple(!count[i], !cover.need[i], count[i], i); };
    auto comes_first = [&](int a, int b) { return rank(a) < rank(b); };
    for (auto next = line.begin(); next != line.end(); ++next) {
      std::iter_swap(next, std::min_element(next, line.end(), comes_first));
      for (int option : options_of[*next])
        if (!started[option]++)
          for (int item : cover.options[option]) count[item]--;
    }
  }

  // Adds a tally if the word has space for it, and says whether it had.
  bool add_tally(int need, int room) {
    int bits = 1, shift = tally_bits;
    while (room >> bits) bits++;
    if (shift % 8 + bits > 8) shift += 8 - shift % 8;  // on to the next byte
    if (room > MAX_TALLY || shift + bits > 64) return false;
    tallies.push_back({shift, bits, need, room, -1});
    tally_bits = shift + bits;
    return true;
  }

  // Returns the index of each item's tally, or -1 if the item stays on the line. An item with room
  // for several options must be a tally. An item that no option starts from becomes one if its
  // options start far apart. If not, it moves to just after the last start of any of its options.
  vector<int> choose_tallies(const Cover& cover, vector<int>& line) {
    int items = int(cover.need.size()), length = int(line.size());
    // For each item: its position, and the first and last positions where its options start.
    vector<int> at(items, items), first(items, items), last(items, -1), tally_of(items, -1);
    for (int position = 0; position < length; position++) at[line[position]] = position;
    for (auto& option : cover.options) {
      int start = items;
      for (int item : option) start = std::min(start, at[item]);
      for (int item : option) first[item] = std::min(first[item], start);
      for (int item : option) last[item] = std::max(last[item], start);
    }
    int span = 0;  // that the window must have anyway, for the items that options start from
    for (int item : line)
      if (last[item] == at[item]) span = std::max(span, at[item] - first[item]);
    for (int item = 0; item < items; item++) {
      bool multiple = cover.room[item] > 1;
      if (!multiple && (last[item] == at[item] || last[item] - first[item] <= span)) continue;
      if (add_tally(cover.need[item], most_uses(cover, item))) tally_of[item] = tallies.size() - 1;
      else if (multiple) usable = false;
    }
    auto is_tally = [&](int item) { return tally_of[item] >= 0; };
    line.erase(std::remove_if(line.begin(), line.end(), is_tally), line.end());
    auto rank = [&](int item) { return std::make_pair(last[item], last[item] != at[item]); };
    std::stable_sort(line.begin(), line.end(), [&](int a, int b) { return rank(a) < rank(b); });
    return tally_of;
  }

  // Returns a bound on the uses of an item. If its room is too large for a tally, a better bound
  // may fit: each use also takes up items of room 1, and there are only so many of those.
  static int most_uses(const Cover& cover, int item) {
    if (cover.room[item] <= MAX_TALLY) return cover.room[item];
    double singles = std::count(cover.room.begin(), cover.room.end(), 1), uses_per_single = 0;
    for (auto& option : cover.options) {
      double uses = std::count(option.begin(), option.end(), item);
      uses_per_single = std::max(uses_per_single, uses / count_with_room_one(cover, option));
    }
    return int(std::min<double>(singles * uses_per_single + 1, cover.room[item]));
  }

  // Turns each option into a move, and adds the moves that skip an item and the one that finishes.
  void place_moves(const Cover& cover, const vector<int>& line, const vector<int>& tally_of) {
    int length = int(line.size());
    // Each item's position, and for each tally the fewest items that a move that adds to it fills.
    vector<int> at(cover.need.size()), smallest(tallies.size(), length);
    for (int position = 0; position < length; position++) at[line[position]] = position;
    moves.resize(length + 1);
    bool one_tally_each = true;  // whether no move adds more than one to the tallies
    bool one_use_each = true;    // or, at least, more than one to any one of them
    vector<int> added;           // the tallies of one option, each as often as it adds to it
    for (size_t option = 0; option < cover.options.size(); option++) {
      Move move{cover.names[option], {}, 0};
      move.items.reserve(cover.options[option].size());
      added.clear();
      for (int item : cover.options[option])
        if (tally_of[item] < 0) move.items.push_back(at[item]);
        else added.push_back(tally_of[item]);
      std::sort(move.items.begin(), move.items.end());
      // An option that overfills an item all by itself is no move.
      bool fits = std::adjacent_find(move.items.begin(), move.items.end()) == move.items.end();
      for (int tally : added)
        fits &= std::count(added.begin(), added.end(), tally) <= tallies[tally].room;
      if (!fits) continue;
      int start = move.items[0];
      for (int& offset : move.items) offset -= start;
      window_bits = std::max(window_bits, move.items.back() + 1);
      for (int tally : added) {
        move.tally += Word(1) << tallies[tally].shift;
        tallies[tally].last = std::max(tallies[tally].last, start);
        smallest[tally] = std::min(smallest[tally], int(move.items.size()));
      }
      one_tally_each &= added.size() <= 1;
      one_use_each &= std::adjacent_find(added.begin(), added.end()) == added.end();
      moves[start].push_back(std::move(move));
    }
    // The options that must be chosen leave only so many items to skip. A tally of the skips then
    // cuts off a search that has skipped too many. Where a move may serve two tallies, their needs
    // do not add up, and the greatest counts.
    int filled = 0, optional = 0;
    for (size_t i = 0; i < smallest.size(); i++) {
      int by_tally = tallies[i].need * smallest[i];
      filled = one_tally_each ? filled + by_tally : std::max(filled, by_tally);
    }
    for (int item : line) optional += !cover.need[item];
    int spare = length - filled;
    bool counts_skips = one_use_each && spare < optional && add_tally(0, std::max(spare, 1));
    Word skip = counts_skips ? Word(1) << tallies.back().shift : 0;
    for (int position = 0; position < length; position++)
      if (!cover.need[line[position]]) moves[position].push_back({0, {0}, skip});
    moves[length].push_back({0, {}, 0});
  }
};
}  // namespace everyway
