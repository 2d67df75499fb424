// Depth-first search that fills the first open item. A node costs a few table look-ups, so this
// wins on flat boards although it visits many. A lossy cache remembers how many solutions lie
// beneath a state, since different options often leave the same one.

template <int N>
class Cache {
  struct Entry {
    State<N> state;
    Word count;
    uint32_t position;  // plus one, so that zeroed memory is empty
    uint16_t size;      // the logarithm of the work that it saves
    std::atomic<uint16_t> busy;
  };
  size_t pairs;
  Pages pages;

  Entry* pair(Word hash) const { return reinterpret_cast<Entry*>(pages.get()) + 2 * ((hash >> 32) * pairs >> 32); }
  // Threads never wait: a pair that is in use counts as a miss.
  static bool lock(Entry* pair) { return !pair->busy.exchange(1, std::memory_order_acquire); }
  static void unlock(Entry* pair) { pair->busy.store(0, std::memory_order_release); }

 public:
  explicit Cache(size_t bytes) : pairs(bytes / sizeof(Entry) / 2 + 1), pages(pairs * sizeof(Entry) / 4) {}
  void prefetch(Word hash) const { __builtin_prefetch(pair(hash)); }

  bool find(Word hash, const State<N>& state, int position, Word& count) const {
    Entry* entries = pair(hash);
    if (!lock(entries)) return false;
    bool found = false;
    for (int i = 0; i < 2; i++)
      if (entries[i].state == state && entries[i].position == uint32_t(position + 1))
        found = true, count = entries[i].count;
    unlock(entries);
    return found;
  }

  // The first of a pair keeps what saves the most, and the second what came last.
  void store(Word hash, const State<N>& state, int position, Word count, Word nodes) const {
    Entry* entries = pair(hash);
    if (!lock(entries)) return;
    uint16_t size = uint16_t(64 - __builtin_clzll(nodes | 1));
    Entry& entry = entries[size < entries[0].size];
    entry.state = state, entry.count = count, entry.position = position + 1, entry.size = size;
    unlock(entries);
  }
};

template <int N>
class Scan : public Searcher {
  struct Node {
    State<N> state;
    int position, move;
    Word fit;  // the first group of its own moves; if there are more groups, any of them
    Word hash;
  };
  struct Stop {
    const State<N>* moves;
    const Word* tables;
    int groups;
  };
  Layout layout;
  Part base;
  vector<std::unique_ptr<Menu<N>>> menus;
  vector<Stop> stops;
  vector<const Menu<N>*> menu_at;
  vector<vector<int>> names;  // of each position's moves
  int end, window_bytes, tally_bytes, widest = 1;
  std::unique_ptr<Cache<N>> cache;

 public:
  Scan(Layout&& laid_out, const Part& part, size_t cache_bytes)
      : layout(std::move(laid_out)), base(part), end(int(layout.moves.size()) - 1) {
    std::map<std::pair<vector<Move>, int>, const Menu<N>*> alike;  // long boards repeat themselves
    for (int position = 0; position <= end; position++) {
      int overdue = 0;
      for (const Tally& tally : layout.tallies) overdue += position > tally.last;
      const Menu<N>*& menu = alike[{layout.moves[position], overdue}];
      if (!menu) menu = menus.emplace_back(new Menu<N>(layout, position)).get();
      menu_at.push_back(menu);
      names.emplace_back();
      for (const Move& move : layout.moves[position]) names.back().push_back(move.name);
      stops.push_back({menu->moves.data(), menu->tables.data(), menu->groups});
      widest = std::max(widest, menu->groups);
    }
    window_bytes = menus[0]->window_bytes, tally_bytes = menus[0]->tally_bytes;
    if (cache_bytes) cache.reset(new Cache<N>(cache_bytes));
  }

  Estimate estimate(size_t width, unsigned seed) const override {
    auto branch = [&](const Node& node, Estimate& own) {
      vector<int> moves;
      own.solutions += node.position == end && menu_at[end]->fitting(node.state, 0);
      if (node.position == end) return moves;
      menu_at[node.position]->each_fitting(node.state, [&](int move) {
        Node next = child(node, move);
        // Tables of several groups outgrow the processor's cache.
        own.nanoseconds += (widest > 1 ? 2.5 : 1) * N * (window_bytes + tally_bytes) * stops[next.position].groups;
        if (next.fit) moves.push_back(move), own.nanoseconds += widest > 1 ? 60 : 24;
      });
      return moves;
    };
    return estimate_tree(Node{}, width, seed, branch, [&](const Node& node, int move) { return child(node, move); });
  }

  // Takes the parts that its own slices leave: those that settle the line up to some position.
  bool search(const Part& part, Slice& slice) const override {
    auto has = [](const vector<int>& names, int name) { return std::binary_search(names.begin(), names.end(), name); };
    int last = -1;
    for (int position = 0; position < end; position++)
      for (const Move& move : layout.moves[position])
        if (has(part.chosen, move.name) || has(part.banned, move.name)) last = position;
    Node node{};
    slice.path = base.chosen;
    for (;;) {
      vector<int> moves;
      bool forced = false;
      const vector<Move>& here = layout.moves[node.position];
      for (const Move& move : here) forced |= has(part.chosen, move.name);
      menu_at[node.position]->each_fitting(node.state, [&](int move) {
        if (!has(part.banned, here[move].name) && has(part.chosen, here[move].name) == forced) moves.push_back(move);
      });
      if (moves.empty()) return true;
      // A slice that only skipped items would leave the very part that it was given.
      bool must_skip = moves.size() == 1 && !here[moves[0]].name && node.position < end;
      if (!forced && !must_skip && node.position >= last) {
        vector<int> chosen = slice.path;
        chosen.erase(std::remove(chosen.begin(), chosen.end(), 0), chosen.end());
        if (chosen.size() == part.chosen.size()) start(node, moves, slice);
        return true;
      }
      if (moves.size() > 1 || (!forced && here[moves[0]].name)) return false;
      slice.path.push_back(here[moves[0]].name);
      node = child(node, moves[0]);
    }
  }

 private:
  template <bool Wide = true>
  Node child(const Node& node, int move) const {
    Node next{node.state, node.position, move, 0, 0};
    next.position += next.state.advance(stops[node.position].moves[move]);
    const Stop& stop = stops[next.position];
    for (int group = 0; group < (Wide ? stop.groups : 1); group++)
      next.fit |= Menu<N>::look_up(next.state, stop.tables + group * (window_bytes + tally_bytes) * 256, window_bytes, tally_bytes);
    return next;
  }

  void start(const Node& node, const vector<int>& moves, Slice& slice) const {
    if (node.position == end) return slice.record();
    size_t depth = std::min<size_t>(end - node.position, 4000) + 2;
    std::unique_ptr<Node[]> stack(new Node[depth * 64 * widest]);
    Node* top = stack.get();
    for (int move : moves)
      if ((*top = child(node, move)).fit) top++;
    look_ahead(stack.get(), top);
    if (widest > 1) visit_all<true>(node.position, stack.get(), top, slice);
    else visit_all<false>(node.position, stack.get(), top, slice);
  }

  template <bool Wide>
  void visit_all(int position, Node* first, Node* top, Slice& slice) const {
    for (Node* node = first; node < top; node++) {
      Word count = slice.count, nodes = slice.nodes, known = 0;
      // A listing can only use the entries that say there is nothing to list.
      if (cache && cache->find(node->hash, node->state, node->position, known) &&
          !(known && (slice.capacity || slice.full()))) {
        slice.add(known);
        continue;
      }
      slice.path.push_back(names[position][node->move]);
      visit<Wide>(*node, top, slice);
      slice.path.pop_back();
      if (slice.stopped) return leave_trail(position, node->move, int(top - node) - 1, int(top - first), slice);
      if (cache && slice.nodes - nodes > 1)
        cache->store(node->hash, node->state, node->position, slice.count - count, slice.nodes - nodes);
    }
  }

  template <bool Wide>
  __attribute__((always_inline)) void visit(const Node& node, Node* first, Slice& slice) const {
    if (slice.must_stop()) return;
    if (node.position == end) return slice.record();
    // Children that have no move are dropped without a branch, which could not be predicted.
    Node* top = first;
    for (int group = 0; group < (Wide ? stops[node.position].groups : 1); group++) {
      Word fit = Wide ? menu_at[node.position]->fitting(node.state, group) : node.fit;
      for (; fit; fit &= fit - 1) {
        *top = child<Wide>(node, group * 64 + lowest(fit));
        top += top->fit != 0;
      }
    }
    if (top == first) return;
    look_ahead(first, top);
    visit_all<Wide>(node.position, first, top, slice);
  }

  void look_ahead(Node* first, Node* top) const {
    for (Node* node = first; cache && node < top; node++) cache->prefetch(node->hash = node->state.hash(node->position));
  }

  __attribute__((noinline)) void leave_trail(int position, int move, int left, int of, Slice& slice) const {
    const vector<int>& here = names[position];
    slice.trail.push_back({here[move], {here.begin(), here.begin() + move}, left, of});
  }
};
