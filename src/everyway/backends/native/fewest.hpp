// Depth-first search that branches on the item with the fewest options left, as dancing links do.
// The live options are a bitset and so is each item's column, so counting is AND and popcount.
// As options die, the rest are renumbered into fewer words. This wins in three dimensions.

// Some of a cover's options, numbered afresh, with a column of bits for each item.
struct Sheet {
  vector<int> options, from, to;  // a column is zero outside the words from..to
  vector<Word> columns;
  int words;

  Sheet(const Cover& cover, vector<int> chosen)
      : options(std::move(chosen)), from(cover.need.size()), to(from), words(int(options.size() + 63) / 64) {
    columns.resize(cover.need.size() * words);
    for (int i = 0; i < int(options.size()); i++)
      for (int item : cover.options[options[i]]) {
        columns[size_t(item) * words + i / 64] |= Word(1) << i % 64;
        if (!to[item]) from[item] = i / 64;
        to[item] = i / 64 + 1;
      }
  }
  const Word* column(int item) const { return columns.data() + size_t(item) * words; }

  vector<Word> everything() const {
    vector<Word> live(words, ~Word(0));
    if (words) live.back() >>= words * 64 - options.size();
    return live;
  }
};

class Fewest : public Searcher {
  struct Node {
    vector<Word> live;
    vector<int> used;  // for each item
  };
  static constexpr int DEAD = -2, SOLVED = -1;
  const Cover& whole;
  Part base;

  static Sheet first_sheet(const Cover& cover) {
    vector<int> all(cover.options.size());
    for (size_t option = 0; option < all.size(); option++) all[option] = int(option);
    return Sheet(cover, std::move(all));
  }

  static int count_of(const Sheet& sheet, const Node& node, int item) {
    int count = 0;
    const Word* column = sheet.column(item);
    for (int w = sheet.from[item]; w < sheet.to[item]; w++) count += ones(node.live[w] & column[w]);
    return count;
  }

  // The needy item with the fewest options to spare.
  static int tightest(const Cover& cover, const Sheet& sheet, const Node& node, int& needy) {
    int best = SOLVED, fewest = 1 << 30;
    needy = 0;
    for (int item = 0; item < int(cover.need.size()); item++) {
      int spare = node.used[item] - cover.need[item];
      if (spare >= 0) continue;
      spare += count_of(sheet, node, item);
      if (spare < 0) return DEAD;
      if (spare < fewest) fewest = spare, best = item;
      needy++;
    }
    return best;
  }

  // Branch i takes choice i and none before it. If nothing is needed, any option is a choice.
  static vector<int> choices(const Sheet& sheet, const Node& node, int item) {
    vector<int> found;
    found.reserve(16);
    for (int w = 0; w < sheet.words; w++)
      for (Word rest = node.live[w] & (item < 0 ? ~Word(0) : sheet.column(item)[w]); rest; rest &= rest - 1)
        found.push_back(w * 64 + lowest(rest));
    return found;
  }

  static void take(const Cover& cover, const Sheet& sheet, Node& node, int choice) {
    for (int item : cover.options[sheet.options[choice]])
      if (++node.used[item] == cover.room[item])
        for (int w = sheet.from[item]; w < sheet.to[item]; w++) node.live[w] &= ~sheet.column(item)[w];
  }

  static void drop(Node& node, int choice) { node.live[choice / 64] &= ~(Word(1) << choice % 64); }

  static int live_count(const Node& node) {
    int count = 0;
    for (Word word : node.live) count += ones(word);
    return count;
  }

  template <int W>
  __attribute__((noinline)) static bool endgame(const Cover& cover, const Sheet& sheet, const Node& node, Slice& slice) {
    Endgame<W> game;
    Word open = 0;
    int size = 0, bits = 0;
    vector<Word> bit(cover.need.size());
    for (int item = 0; item < int(bit.size()); item++) {
      bool needed = node.used[item] < cover.need[item];
      if (!needed && (node.used[item] == cover.room[item] || !count_of(sheet, node, item))) continue;
      if (bits == 64 || cover.room[item] - node.used[item] > 1) return false;
      bit[item] = Word(1) << bits++;
      open |= needed ? bit[item] : 0;
    }
    for (int w = 0; w < sheet.words; w++)
      for (Word rest = node.live[w]; rest; rest &= rest - 1, size++) {
        int option = sheet.options[w * 64 + lowest(rest)];
        Word items = 0;
        for (int item : cover.options[option]) items |= bit[item];
        if (!(items & open)) return false;
        game.names[size] = cover.names[option], game.items[size] = items;
      }
    game.start(size, open, slice);
    return true;
  }

  static void visit(const Cover& cover, const Sheet& sheet, Node& node, Slice& slice) {
    if (slice.must_stop()) return;
    int needy, item = tightest(cover, sheet, node, needy);
    if (item == DEAD) return;
    int left = live_count(node);
    if (needy > 2 && needy <= 64 && left <= 1024 &&
        (left <= 64    ? endgame<1>(cover, sheet, node, slice)
         : left <= 128 ? endgame<2>(cover, sheet, node, slice)
         : left <= 256 ? endgame<4>(cover, sheet, node, slice)
         : left <= 512 ? endgame<8>(cover, sheet, node, slice)
                       : endgame<16>(cover, sheet, node, slice)))
      return;
    if (sheet.words >= 8 && left <= sheet.words * 16) {
      vector<int> options = choices(sheet, node, SOLVED);
      for (int& option : options) option = sheet.options[option];
      Sheet smaller(cover, std::move(options));
      node.live = smaller.everything();
      return branch(cover, smaller, node, item, slice);
    }
    branch(cover, sheet, node, item, slice);
  }

  static void branch(const Cover& cover, const Sheet& sheet, Node& node, int item, Slice& slice) {
    vector<int> options = choices(sheet, node, item);
    int count = int(options.size()), branches = count + (item == SOLVED);
    auto name = [&](int i) { return cover.names[sheet.options[options[i]]]; };
    Node next;
    for (int i = 0; i < count; i++) {
      drop(node, options[i]);
      take(cover, sheet, next = node, options[i]);
      slice.path.push_back(name(i));
      visit(cover, sheet, next, slice);
      slice.path.pop_back();
      if (!slice.stopped) continue;
      Level& level = slice.trail.emplace_back(Level{name(i), {}, branches - i - 1, branches});
      for (int earlier = 0; earlier < i; earlier++) level.done.push_back(name(earlier));
      return;
    }
    if (item == SOLVED) slice.record();  // last, so that it belongs to what remains of a slice
  }

 public:
  Fewest(const Cover& cover, const Part& part) : whole(cover), base(part) {}

  bool search(const Part& part, Slice& slice) const override {
    Cover cover = whole.within(part);
    if (cover.impossible) return true;
    Sheet sheet = first_sheet(cover);
    Node root{sheet.everything(), vector<int>(cover.need.size())};
    slice.path = part.chosen;
    visit(cover, sheet, root, slice);
    return true;
  }

  Estimate estimate(size_t width, unsigned seed) const override {
    Cover cover = whole.within(base);
    if (cover.impossible) return {};
    Sheet sheet = first_sheet(cover);
    auto branch = [&](const Node& node, Estimate& own) {
      int needy, item = tightest(cover, sheet, node, needy), open = 0, roomy = 0;
      for (size_t i = 0; i < cover.need.size(); i++)
        open += node.used[i] < cover.room[i], roomy += cover.room[i] - node.used[i] > 1;
      double counting = 2.0 * live_count(node);
      own.nanoseconds += open > 64 || roomy ? 60 + 2.0 * double(cover.need.size()) + counting
                                            : FEWEST_SLOWNESS * (20 + open + counting);
      own.solutions += item == SOLVED;
      return item == DEAD ? vector<int>() : choices(sheet, node, item);
    };
    auto child = [&](Node node, int choice) {
      int needy, item = tightest(cover, sheet, node, needy);
      for (int earlier : choices(sheet, node, item))
        if (earlier <= choice) drop(node, earlier);
      take(cover, sheet, node, choice);
      return node;
    };
    return estimate_tree(Node{sheet.everything(), vector<int>(cover.need.size())}, width, seed, branch, child);
  }
};
