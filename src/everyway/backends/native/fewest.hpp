// Depth-first search that branches on the item with the fewest options left, as dancing links do.
// The live options are a bitset and so is each item's column, so counting is AND and popcount. As
// options die, the rest are renumbered into fewer words. A node costs more than one of Scan, since
// it counts every needed item, but there are far fewer nodes. This wins in three dimensions.
//
// With options 1 = ab, 2 = c and 3 = bc, the columns are a = {1}, b = {1, 3} and c = {2, 3}. Item a
// has the fewest. Taking 1 fills a and b, so the options in their columns die, and c must take 2.
#include "endgame.hpp"

// A matrix of bits, with a row for each of some options and a column for each item.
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

// The search that branches on the item with the fewest options left.
class Fewest : public Searcher {
  // A node of the search tree.
  struct Node {
    vector<Word> live;  // the rows that may still be taken
    vector<int> used;   // for each item, how many of the options taken hold it
  };
  // `best_item` returns these in place of an item.
  static constexpr int DEAD = -2;
  static constexpr int SOLVED = -1;
  static constexpr int UNLIMITED = 1 << 30;  // more than any number of options
  // An endgame needs this many open items, since fewer do not repay its set-up.
  static constexpr int ENDGAME_MIN_ITEMS = 3;
  // An endgame takes at most this many options, which bounds its memory.
  static constexpr int ENDGAME_MAX_OPTIONS = 4096;
  // A matrix is rebuilt only if a column has this many words, since a shorter one has little to
  // gain.
  static constexpr int REBUILD_WORDS = 8;
  // It is rebuilt once only this many options are live for each word. That trades the time of
  // rebuilding against cheaper nodes beneath it.
  static constexpr int REBUILD_OPTIONS = 16;
  // The estimated nanoseconds for a node, for each of its items, and for each of its live options.
  // The planner weighs these against the costs in scan.hpp.
  static constexpr double NODE_NS = 60;
  static constexpr double ITEM_NS = 2;
  static constexpr double OPTION_NS = 2;
  // The same for a node of an endgame that is not dead, and for each plane of each live option.
  static constexpr double ENDGAME_NODE_NS = 60;
  static constexpr double LANE_NS = LANES == 8 ? 0.85 : 4;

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

  // Searches beneath the node with endgame.hpp. Returns false, with nothing done, unless the items
  // that matter are few enough and have room for one, and every option holds a needed item.
  // It is not inlined, so that the frames of `visit` stay small.
  [[gnu::noinline]] static bool try_endgame(const Cover& cover, const Matrix& matrix,
                                            const Node& node, Slice& slice) {
    // The needed items come first, so that few planes have to be counted.
    vector<int> items;
    for (int item = 0; item < int(cover.need.size()); item++)
      if (cover.room[item] - node.used[item] > 1 && node.used[item] < cover.need[item])
        return false;
      else if (node.used[item] < cover.need[item]) items.push_back(item);
    int needed = int(items.size());
    for (int item = 0; item < int(cover.need.size()); item++) {
      int room = cover.room[item] - node.used[item];
      if (node.used[item] < cover.need[item] || !room || supply(matrix, node, item) <= room)
        continue;
      if (room > 1 || items.size() == 32 * MAX_PLANES) return false;
      items.push_back(item);
    }
    vector<int> bit_of(cover.need.size(), -1), rows = choices(matrix, node, SOLVED);
    for (size_t bit = 0; bit < items.size(); bit++) bit_of[items[bit]] = int(bit);
    int planes = int(items.size() + 31) / 32;
    OptionList list = OptionList::with_room(nullptr, int(rows.size()));
    // Each level of the search needs an array of names, one for each plane, and one of choices.
    list.names = slice.scratch(size_t(needed + 1) * (planes + 2) * list.stride);
    std::fill(list.names, list.plane(planes), 0);
    for (int row : rows) {
      int option = matrix.options[row];
      bool is_needed = false;
      for (int item : cover.options[option])
        if (int bit = bit_of[item]; bit >= 0) {
          list.plane(bit / 32)[list.size] |= 1u << bit % 32;
          is_needed |= bit < needed;
        }
      if (!is_needed) return false;
      list.names[list.size++] = cover.names[option];
    }
    start_endgame<MAX_PLANES>(list, needed, int(items.size()), slice);
    return true;
  }

  // Runs the endgame with the fewest planes that hold the items, of which the first are needed.
  template <int P>
  static void start_endgame(OptionList list, int needed, int items, Slice& slice) {
    if constexpr (P > 1)
      if (items <= 32 * (P - 1)) return start_endgame<P - 1>(list, needed, items, slice);
    typename Endgame<P>::Items open{}, held{};
    for (int bit = 0; bit < items; bit++) held[bit / 32] |= 1u << bit % 32;
    for (int bit = 0; bit < needed; bit++) open[bit / 32] |= 1u << bit % 32;
    Endgame<P>::search(list, open, held, slice);
  }

  // Searches beneath a node, which it may change, in the smallest form that suits the live options.
  static void visit(const Cover& cover, const Matrix& matrix, Node& node, Slice& slice) {
    if (slice.must_stop()) return;
    int needed, item = best_item(cover, matrix, node, needed);
    if (item == DEAD) return;
    int live_count = count_live(node);
    if (needed >= ENDGAME_MIN_ITEMS && needed <= 32 * MAX_PLANES &&
        live_count <= ENDGAME_MAX_OPTIONS && try_endgame(cover, matrix, node, slice))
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
      TrailLevel& level =
          slice.trail.emplace_back(TrailLevel{name_of(i), {}, branches - i - 1, branches});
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

  TreeEstimate estimate(size_t width, unsigned seed) const override {
    Cover cover = whole.within(base);
    if (cover.impossible) return {};
    Matrix matrix = full_matrix(cover);
    auto branch = [&](const Node& node, TreeEstimate& estimate) {
      // An endgame takes the node if few items have room, and none has room for several.
      int needed, item = best_item(cover, matrix, node, needed);
      int open = 0, multiple = 0;
      for (size_t i = 0; i < cover.need.size() && open <= 32 * MAX_PLANES; i++) {
        open += node.used[i] < cover.room[i] && (cover.need[i] || supply(matrix, node, int(i)));
        multiple += cover.room[i] - node.used[i] > 1;
      }
      double live = count_live(node), planes = (open + 31) / 32;
      if (planes > MAX_PLANES || multiple)
        estimate.nanoseconds += NODE_NS + ITEM_NS * cover.need.size() + OPTION_NS * live;
      else if (item != DEAD) estimate.nanoseconds += ENDGAME_NODE_NS + LANE_NS * planes * live;
      estimate.solutions += item == SOLVED;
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
