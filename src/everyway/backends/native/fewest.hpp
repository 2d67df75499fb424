// Depth-first search that branches on the item with the fewest options left, as dancing links do.
// The live options are a bitset and so is each item's column, so counting is AND and popcount. As
// options die, the rest are renumbered into fewer words. A node costs more than one of Scan, since
// it counts every needed item, but there are far fewer nodes. This wins in three dimensions.
//
// With options 1 = ab, 2 = c and 3 = bc, the columns are a = {1}, b = {1, 3} and c = {2, 3}. Item a
// has the fewest. Taking 1 fills a and b, so the options in their columns die, and c must take 2.
#include "endgame.hpp"

// Some of a cover's options, numbered afresh as rows, with a column of bits for each item.
struct Matrix {
  vector<int> options;   // for each row, its option in the cover
  vector<int> from, to;  // for each item, the range of words outside which its column is zero
  vector<Word> columns;
  int words = int(options.size() + 63) / 64;  // in a column

  Matrix(const Cover& cover, vector<int> rows)
      : options(std::move(rows)), from(cover.need.size()), to(from) {
    columns.resize(cover.need.size() * words);
    for (int row = 0; row < int(options.size()); row++)
      for (int item : cover.options[options[row]]) {
        columns[size_t(item) * words + row / 64] |= Word(1) << row % 64;
        if (!to[item]) from[item] = row / 64;
        to[item] = row / 64 + 1;
      }
  }

  const Word* column(int item) const { return columns.data() + size_t(item) * words; }

  // Returns the bitset that has every row.
  vector<Word> all_rows() const {
    vector<Word> live(words, ~Word(0));
    if (words) live.back() >>= words * 64 - options.size();
    return live;
  }
};

class Fewest : public Searcher {
  struct Node {
    vector<Word> live;  // the rows that may still be taken
    vector<int> used;   // for each item, how many of the options taken hold it
  };
  // What `best_item` returns in place of an item, and a number above any count of options.
  static constexpr int DEAD = -2, SOLVED = -1, UNLIMITED = 1 << 30;
  // An endgame must be set up, which very few items do not repay. Its widest form has 16 words. A
  // node in it is estimated at ENDGAME_NODE_NS, before its items and options.
  static constexpr int ENDGAME_MIN_ITEMS = 3, ENDGAME_MAX_OPTIONS = 16 * 64, ENDGAME_NODE_NS = 20;
  // A matrix of at least this many words is rebuilt, once this many options a word are left. That
  // trades the rebuilding against cheaper nodes beneath it.
  static constexpr int REBUILD_WORDS = 8, REBUILD_OPTIONS = 16;
  // The estimated nanoseconds for a node, and for each of its items and live options. The planner
  // weighs them against those of Scan.
  static constexpr double NODE_NS = 60, ITEM_NS = 2, OPTION_NS = 2;

  const Cover& whole;
  Part base;

  // Returns the matrix that has every option.
  static Matrix full_matrix(const Cover& cover) {
    vector<int> all(cover.options.size());
    for (size_t option = 0; option < all.size(); option++) all[option] = int(option);
    return Matrix(cover, std::move(all));
  }

  // Returns the number of live options that hold the item.
  static int supply(const Matrix& matrix, const Node& node, int item) {
    int count = 0;
    const Word* column = matrix.column(item);
    for (int w = matrix.from[item]; w < matrix.to[item]; w++)
      count += count_bits(node.live[w] & column[w]);
    return count;
  }

  // Returns the needed item with the fewest options to spare, and counts such items in `needed`.
  // Returns DEAD if an item has too few options, and SOLVED if no item is needed.
  static int best_item(const Cover& cover, const Matrix& matrix, const Node& node, int& needed) {
    int best = SOLVED, fewest = UNLIMITED;
    needed = 0;
    for (int item = 0; item < int(cover.need.size()); item++) {
      int spare = node.used[item] - cover.need[item];
      if (spare >= 0) continue;
      spare += supply(matrix, node, item);
      if (spare < 0) return DEAD;
      if (spare < fewest) {
        fewest = spare;
        best = item;
      }
      needed++;
    }
    return best;
  }

  // Returns the live rows that hold the item, or all live rows if the item is SOLVED.
  static vector<int> choices(const Matrix& matrix, const Node& node, int item) {
    constexpr int USUAL_CHOICES = 16;  // room for these spares most lists from growing
    vector<int> rows;
    rows.reserve(USUAL_CHOICES);
    for (int w = 0; w < matrix.words; w++)
      FOR_EACH_BIT (bit, node.live[w] & (item < 0 ? ~Word(0) : matrix.column(item)[w]))
        rows.push_back(w * 64 + bit);
    return rows;
  }

  // Takes a row's option, and drops the rows of each item that this fills.
  static void take(const Cover& cover, const Matrix& matrix, Node& node, int row) {
    for (int item : cover.options[matrix.options[row]])
      if (++node.used[item] == cover.room[item])
        for (int w = matrix.from[item]; w < matrix.to[item]; w++)
          node.live[w] &= ~matrix.column(item)[w];
  }

  static void drop(Node& node, int row) { node.live[row / 64] &= ~(Word(1) << row % 64); }

  static int count_live(const Node& node) {
    int count = 0;
    for (Word word : node.live) count += count_bits(word);
    return count;
  }

  // Searches beneath the node with an endgame of W words. Returns false, with nothing done, unless
  // the items that matter are at most 64 with room for one, and every option holds a needed item.
  // It is not inlined, so that the frames of `visit` need no room for an endgame.
  template <int W>
  [[gnu::noinline]] static bool try_endgame(const Cover& cover, const Matrix& matrix,
                                            const Node& node, Slice& slice) {
    Endgame<W> endgame;
    Word open = 0;
    int size = 0, bits = 0;
    vector<Word> bit_of(cover.need.size());
    for (int item = 0; item < int(bit_of.size()); item++) {
      bool needed = node.used[item] < cover.need[item];
      if (!needed && (node.used[item] == cover.room[item] || !supply(matrix, node, item))) continue;
      if (bits == 64 || cover.room[item] - node.used[item] > 1) return false;
      bit_of[item] = Word(1) << bits++;
      open |= needed ? bit_of[item] : 0;
    }
    for (int w = 0; w < matrix.words; w++)
      for (Word rest = node.live[w]; rest; rest &= rest - 1, size++) {
        int option = matrix.options[w * 64 + lowest_bit(rest)];
        Word items = 0;
        for (int item : cover.options[option]) items |= bit_of[item];
        if (!(items & open)) return false;
        endgame.names[size] = cover.names[option];
        endgame.items[size] = items;
      }
    endgame.search(size, open, slice);
    return true;
  }

  // Searches beneath a node, which it may change, in the smallest form that suits the live options.
  static void visit(const Cover& cover, const Matrix& matrix, Node& node, Slice& slice) {
    if (slice.must_stop()) return;
    int needed, item = best_item(cover, matrix, node, needed);
    if (item == DEAD) return;
    int live_count = count_live(node);
    // If the node is small enough, the narrowest endgame that holds its options may finish it.
    if (needed >= ENDGAME_MIN_ITEMS && needed <= 64 && live_count <= ENDGAME_MAX_OPTIONS &&
        (live_count <= 64       ? try_endgame<1>(cover, matrix, node, slice)
         : live_count <= 2 * 64 ? try_endgame<2>(cover, matrix, node, slice)
         : live_count <= 4 * 64 ? try_endgame<4>(cover, matrix, node, slice)
         : live_count <= 8 * 64 ? try_endgame<8>(cover, matrix, node, slice)
                                : try_endgame<16>(cover, matrix, node, slice)))
      return;
    if (matrix.words >= REBUILD_WORDS && live_count <= matrix.words * REBUILD_OPTIONS) {
      vector<int> options = choices(matrix, node, SOLVED);
      for (int& option : options) option = matrix.options[option];
      Matrix smaller(cover, std::move(options));
      node.live = smaller.all_rows();
      return branch(cover, smaller, node, item, slice);
    }
    branch(cover, matrix, node, item, slice);
  }

  // Branches on the item. Branch i takes choice i and none before it, so no solution comes twice.
  // A solved node may still take more options, and its last branch is to take none.
  static void branch(const Cover& cover, const Matrix& matrix, Node& node, int item, Slice& slice) {
    vector<int> rows = choices(matrix, node, item);
    int count = int(rows.size()), branches = count + (item == SOLVED);
    auto name_of = [&](int i) { return cover.names[matrix.options[rows[i]]]; };
    Node next;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      drop(node, row);
      next = node;
      take(cover, matrix, next, row);
      slice.path.push_back(name_of(i));
      visit(cover, matrix, next, slice);
      slice.path.pop_back();
      if (!slice.stopped) continue;
      Level& level = slice.trail.emplace_back(Level{name_of(i), {}, branches - i - 1, branches});
      for (int before = 0; before < i; before++) level.finished.push_back(name_of(before));
      return;
    }
    // This comes last, so that it belongs to what remains if the slice stops.
    if (item == SOLVED) slice.record_solution();
  }

 public:
  Fewest(const Cover& cover, const Part& part) : whole(cover), base(part) {}

  bool search(const Part& part, Slice& slice) const override {
    Cover cover = whole.within(part);
    if (cover.impossible) return true;
    Matrix matrix = full_matrix(cover);
    Node root{matrix.all_rows(), vector<int>(cover.need.size())};
    slice.path = part.chosen;
    visit(cover, matrix, root, slice);
    return true;
  }

  Estimate estimate(size_t width, unsigned seed) const override {
    Cover cover = whole.within(base);
    if (cover.impossible) return {};
    Matrix matrix = full_matrix(cover);
    auto branch = [&](const Node& node, Estimate& own) {
      // An endgame takes the node if at most 64 items have room, and none has room for several.
      int needed, item = best_item(cover, matrix, node, needed), open = 0, multiple = 0;
      for (size_t i = 0; i < cover.need.size(); i++) {
        open += node.used[i] < cover.room[i];
        multiple += cover.room[i] - node.used[i] > 1;
      }
      double counting = OPTION_NS * count_live(node);
      own.nanoseconds += open > 64 || multiple ? NODE_NS + ITEM_NS * cover.need.size() + counting
                                               : ENDGAME_COST * (ENDGAME_NODE_NS + open + counting);
      own.solutions += item == SOLVED;
      return item == DEAD ? vector<int>() : choices(matrix, node, item);
    };
    auto child = [&](Node node, int row) {
      int needed, item = best_item(cover, matrix, node, needed);
      for (int earlier : choices(matrix, node, item))
        if (earlier <= row) drop(node, earlier);
      take(cover, matrix, node, row);
      return node;
    };
    return estimate_tree(Node{matrix.all_rows(), vector<int>(cover.need.size())}, width, seed,
                         branch, child);
  }
};
