// Depth-first search that fills the first open item. A node costs a few table look-ups, so this
// wins on narrow flat boards, although it visits many more nodes than fewest.hpp. A lossy cache
// remembers how many solutions lie beneath a state, since different options often leave the same
// one: two dominoes fill a 2x2 corner lying or standing, and the rest is then searched only once.
// layout.hpp defines positions, moves and tallies, and window.hpp the states and blocks of moves.

// A node of the scan's search tree.
template <int N>
struct ScanNode {
  WindowState<N> state;
  int position, move;  // `move` is the index of the move that led here
  Word fit;            // the set of moves that fit; with several blocks, only zero or not matters
  Word hash;           // set only if there is a cache
};

// A hash table of fixed size from nodes to their numbers of solutions, which threads share. A
// bucket has two entries: the first keeps what saves the most work, and the second what came last.
template <int N>
class ScanCache {
  // A node whose number of solutions is known.
  struct Entry {
    WindowState<N> state;
    Word count;
    uint32_t position;           // plus one, so that zeroed memory is empty
    uint16_t work;               // the logarithm of the nodes that it saves
    std::atomic<uint16_t> busy;  // in the first entry, the lock of the bucket
  };
  using Bucket = Entry[2];
  size_t size;
  ZeroedWords memory;
  Bucket* buckets = reinterpret_cast<Bucket*>(memory.get());

  Entry* bucket(Word hash) const { return buckets[bucket_of(hash, size)]; }
  // Threads never wait: a bucket that is in use counts as a miss.
  static bool try_lock(Entry* first) { return !first->busy.exchange(1, std::memory_order_acquire); }
  static void unlock(Entry* first) { first->busy.store(0, std::memory_order_release); }

 public:
  explicit ScanCache(size_t bytes)
      : size(bytes / sizeof(Bucket) + 1), memory(size * sizeof(Bucket) / 8) {}

  // Sets the node's hash, and starts to fetch its bucket from memory.
  void prefetch(ScanNode<N>& node) const {
    node.hash = node.state.hash(node.position);
    __builtin_prefetch(bucket(node.hash));
  }

  // Says whether the node's solutions are known, and if so sets `count`.
  bool find(const ScanNode<N>& node, Word& count) const {
    Entry *entries = bucket(node.hash), *found = nullptr;
    if (!try_lock(entries)) return false;
    for (Entry* entry = entries; entry < entries + 2; entry++)
      if (entry->state == node.state && entry->position == node.position + 1u) found = entry;
    if (found) count = found->count;
    unlock(entries);
    return found;
  }

  // Remembers that the node has `count` solutions, which it took this many nodes to find.
  void store(const ScanNode<N>& node, Word count, Word nodes) const {
    Entry* entries = bucket(node.hash);
    if (!try_lock(entries)) return;
    Entry& entry = entries[bit_length(nodes) < entries[0].work ? 1 : 0];
    entry.state = node.state;
    entry.count = count;
    entry.position = node.position + 1;
    entry.work = bit_length(nodes);
    unlock(entries);
  }
};

// The search that always fills the first open item, with a window of N words.
template <int N>
class Scan : public Searcher {
  using Node = ScanNode<N>;
  // The estimated nanoseconds for a look-up in a table and for a node. The planner weighs these
  // against the costs in fewest.hpp.
  static constexpr double LOOKUP_NS = 1;
  static constexpr double NODE_NS = 30;
  // The same for a scan with over 64 moves at some position, whose tables outgrow the CPU's cache.
  static constexpr double WIDE_LOOKUP_NS = 2.5;
  static constexpr double WIDE_NODE_NS = 60;
  // The most levels that the stack of nodes must hold. A slice overshoots its depth only until the
  // next check.
  static constexpr int MAX_LEVELS = 4000;
  static_assert(MAX_LEVELS > Slice::MAX_DEPTH + Slice::MAX_CHECK_INTERVAL);

  Layout layout;
  Part base;
  vector<MoveTable<N>> tables;  // by position
  vector<vector<int>> names;    // of each position's moves, packed more tightly than in the layout
  int end, max_blocks = 1;
  std::unique_ptr<ScanCache<N>> cache;

 public:
  Scan(Layout&& laid_out, const Part& part, size_t cache_bytes)
      : layout(std::move(laid_out)), base(part), end(int(layout.moves.size()) - 1) {
    // Long boards repeat themselves. Positions share a table if they have the same moves, and the
    // same tallies have had their last chance.
    std::map<std::tuple<int, const vector<Move>&>, MoveTable<N>> distinct;
    for (int position = 0; position <= end; position++) {
      int closed = 0;
      for (const TallyField& tally : layout.tallies) closed += position > tally.last;
      auto entry = distinct.try_emplace({closed, layout.moves[position]}, layout, position).first;
      tables.push_back(entry->second);
      max_blocks = std::max(max_blocks, tables.back().blocks);
      names.emplace_back();
      for (const Move& move : layout.moves[position]) names.back().push_back(move.name);
    }
    if (cache_bytes) cache = std::make_unique<ScanCache<N>>(cache_bytes);
  }

  TreeEstimate estimate(size_t width, unsigned seed) const override {
    int lookups = N * layout.state_bytes();
    double block_ns = (max_blocks > 1 ? WIDE_LOOKUP_NS : LOOKUP_NS) * lookups;
    auto take = [&](const Node& node, int move) { return child(node, move); };
    auto branch = [&](const Node& node, TreeEstimate& estimate) {
      vector<int> moves;
      estimate.solutions += node.position == end && tables[end].fitting(layout, node.state, 0);
      if (node.position == end) return moves;
      tables[node.position].each_fitting(layout, node.state, [&](int move) {
        Node next = child(node, move);
        estimate.nanoseconds += block_ns * tables[next.position].blocks;
        if (!next.fit) return;
        estimate.nanoseconds += max_blocks > 1 ? WIDE_NODE_NS : NODE_NS;
        moves.push_back(move);
      });
      return moves;
    };
    return estimate_tree(Node{}, width, seed, branch, take);
  }

  // Searches a part that leaves only one path up to some position, as the parts from a stopped scan
  // do. It follows that path, and searches from its end. It returns false for any other part.
  bool search(const Part& part, Slice& slice) const override {
    int last = -1;  // the last position with a move that the part chooses or bans
    for (int position = 0; position < end; position++)
      for (int name : names[position])
        if (part.chooses(name) || part.bans(name)) last = position;
    slice.path = base.chosen;
    for (Node node{};;) {
      const vector<int>& here = names[node.position];
      bool forced = std::any_of(here.begin(), here.end(), [&](int n) { return part.chooses(n); });
      vector<int> moves;
      tables[node.position].each_fitting(layout, node.state, [&](int move) {
        if (!part.bans(here[move]) && part.chooses(here[move]) == forced) moves.push_back(move);
      });
      if (moves.empty()) return true;
      // A forced skip (a move named 0) is made here. A slice that did nothing but skip would hand
      // back the very part that it was given.
      bool must_skip = moves.size() == 1 && !here[moves[0]] && node.position < end;
      if (!forced && !must_skip && node.position >= last) {
        // If the path has passed over a chosen option, the part has no solution.
        size_t skips = std::count(slice.path.begin(), slice.path.end(), 0);
        if (slice.path.size() - skips == part.chosen.size()) search_from(node, moves, slice);
        return true;
      }
      if (moves.size() > 1 || (!forced && here[moves[0]])) return false;
      slice.path.push_back(here[moves[0]]);
      node = child(node, moves[0]);
    }
  }

 private:
  // Returns the node that a move leads to. Here and below, `Wide` is false only if every position
  // has one block, which lets the compiler drop the loops over blocks.
  template <bool Wide = true>
  Node child(const Node& node, int move) const {
    Node next{node.state, node.position, move, 0, 0};
    next.position += next.state.advance(tables[node.position].moves[move]);
    const MoveTable<N>& table = tables[next.position];
    for (int block = 0; block < (Wide ? table.blocks : 1); block++)
      next.fit |= table.fitting(layout, next.state, block);
    return next;
  }

  // Searches beneath these moves of a node, with one stack for the children of all levels.
  void search_from(const Node& node, const vector<int>& moves, Slice& slice) const {
    if (node.position == end) return slice.record_solution();
    size_t levels = std::min(end - node.position, MAX_LEVELS) + 2;
    std::unique_ptr<Node[]> stack(new Node[levels * 64 * max_blocks]);
    Node* top = stack.get();
    for (int move : moves) top = push(child(node, move), top);
    if (max_blocks > 1) visit_children<true>(node.position, stack.get(), top, slice);
    else visit_children<false>(node.position, stack.get(), top, slice);
  }

  // Pushes a node unless no move fits it, and returns the new top of the stack. A dead node is
  // written too and is then overwritten, since the CPU could not predict an `if` here.
  static Node* push(const Node& node, Node* top) {
    *top = node;
    return top + (node.fit != 0);
  }

  // Searches beneath the nodes from `first` up to `top`, whose parent is at `position`.
  template <bool Wide>
  void visit_children(int position, Node* first, Node* top, Slice& slice) const {
    for (Node* node = first; cache && node < top; node++) cache->prefetch(*node);
    for (Node* node = first; node < top; node++) {
      Word count_before = slice.count, nodes_before = slice.nodes, cached = 0;
      // A slice that lists, or is full, can only use the entries that say there is no solution.
      if (cache && cache->find(*node, cached) && !(cached && (slice.capacity || slice.is_full()))) {
        slice.add(cached);
        continue;
      }
      slice.path.push_back(names[position][node->move]);
      visit<Wide>(*node, top, slice);
      slice.path.pop_back();
      if (slice.stopped)
        return record_level(position, node->move, top - node - 1, top - first, slice);
      Word nodes = slice.nodes - nodes_before;
      if (cache && nodes > 1) cache->store(*node, slice.count - count_before, nodes);
    }
  }

  // Searches beneath a node, whose children go on the stack from `first` on. It is always inlined,
  // so that a node without children costs no call.
  template <bool Wide>
  [[gnu::always_inline]] void visit(const Node& node, Node* first, Slice& slice) const {
    if (slice.must_stop()) return;
    if (node.position == end) return slice.record_solution();
    Node* top = first;
    for (int block = 0; block < (Wide ? tables[node.position].blocks : 1); block++)
      FOR_EACH_BIT (bit, Wide ? tables[node.position].fitting(layout, node.state, block) : node.fit)
        top = push(child<Wide>(node, block * 64 + bit), top);
    if (top != first) visit_children<Wide>(node.position, first, top, slice);
  }

  // Adds to the trail a level that stopped within this move. It is rare, so it is not inlined.
  [[gnu::noinline]] void record_level(int position, int move, int remaining, int branches,
                                      Slice& slice) const {
    const vector<int>& here = names[position];
    slice.trail.push_back({here[move], {here.begin(), here.begin() + move}, remaining, branches});
  }
};
