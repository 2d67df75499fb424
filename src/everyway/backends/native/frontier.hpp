// The frontier counter for exact covers, which counts by dynamic programming, without listing.
// All the ways to reach one state have the same future, so each state is kept once, with its number
// of ways, in the layer of its position. Time and memory go with the states and not with the
// solutions, so this wins on repeated pieces. layout.hpp defines states, positions and moves.
//
// Two dominoes fill a 2x2 corner lying or standing. Both ways reach the same state, which gets the
// number 2 and passes that on to each of its successors.
//
// A state goes straight to the layer of its next open item. The counter for any model cannot do
// that, and so handles several times as many states when the pieces are large.
//
// To sample, every layer is kept, and a pass backwards turns each number into the ways to finish.

// A hash table from the states of one position to numbers of any length, with linear probing. An
// entry is a state's window, its tallies if the layout has any, and the limbs of its number.
template <int N>
class CoverLayer {
  // The table doubles at this load, which trades memory against the length of a probe.
  static constexpr size_t MAX_LOAD_TENTHS = 7;
  // A table starts small, since a count that keeps its layers has one for every position.
  static constexpr size_t FIRST_CAPACITY = 16;
  ZeroedWords memory;
  int position, key_words;
  MemoryBudget& budget;  // which all layers share

  // Returns the state's entry, or else the empty slot where it belongs.
  Word* probe(const WindowState<N>& state, Word hash) const {
    for (size_t i = bucket_of(hash, capacity);; i = i + 1 == capacity ? 0 : i + 1)
      if (Word* entry = slot(i); !entry[0] || key(entry) == state) return entry;
  }

  // Moves the entries to a table of another size. Throws bad_alloc if that exceeds the budget.
  void rebuild(size_t new_capacity, int new_limbs) {
    size_t stride = key_words + limbs, old_words = capacity * stride;
    size_t new_words = new_capacity * (key_words + new_limbs);
    budget.take(8 * new_words);
    ZeroedWords old = std::exchange(memory, ZeroedWords(new_words));
    budget.give_back(8 * old_words);
    capacity = new_capacity;
    limbs = new_limbs;
    for (Word* entry = old.get(); entry < old.get() + old_words; entry += stride)
      if (entry[0]) std::copy_n(entry, stride, probe(key(entry), hash(key(entry))));
  }

 public:
  size_t capacity = 0, size = 0;
  int limbs = 1;  // of every number

  CoverLayer(const Layout& layout, int position, MemoryBudget& budget)
      : position(position), key_words(N + (layout.tally_bits > 0)), budget(budget) {
    rebuild(FIRST_CAPACITY, 1);
  }
  ~CoverLayer() { budget.give_back(8 * capacity * (key_words + limbs)); }

  // Returns a slot, whose first word is zero if it is empty. The first item of a window is always
  // open, which frees its bit to mark the slot as taken.
  Word* slot(size_t index) const { return memory.get() + index * (key_words + limbs); }

  // Returns the state of an entry.
  WindowState<N> key(const Word* entry) const {
    WindowState<N> state{{}, key_words > N ? entry[N] : 0};
    std::copy_n(entry, N, state.window);
    state.window[0] ^= 1;
    return state;
  }

  const Word* number(const Word* entry) const { return entry + key_words; }
  Word hash(const WindowState<N>& state) const { return state.hash(position); }
  void prefetch(Word hash) const { __builtin_prefetch(slot(bucket_of(hash, capacity))); }

  // Returns the state's number, which is zero if the state is absent.
  const Word* find(const WindowState<N>& state) const { return number(probe(state, hash(state))); }

  // Adds an amount of `length` limbs to the state's number. A carry lengthens all the numbers.
  void add(const WindowState<N>& state, Word hash, const Word* amount, int length) {
    while (length > limbs && !amount[length - 1]) length--;
    if (length > limbs) rebuild(capacity, length);
    if (size * 10 >= capacity * MAX_LOAD_TENTHS) rebuild(capacity * 2, limbs);
    Word* entry = probe(state, hash);
    size += !entry[0];
    std::copy_n(state.window, N, entry);
    entry[0] |= 1;
    if (key_words > N) entry[N] = state.tally;
    bool carry = false;
    for (int i = 0; i < limbs; i++) {
      Word& limb = entry[key_words + i];
      carry = __builtin_add_overflow(limb, Word(carry), &limb);
      carry |= __builtin_add_overflow(limb, i < length ? amount[i] : 0, &limb);
    }
    if (!carry) return;
    rebuild(capacity, limbs + 1);
    probe(state, hash)[key_words + limbs - 1] = 1;
  }
};

// The frontier counter for a cover whose window has N words.
template <int N>
class CoverCounterOf : public CoverCounter {
  // This many successors wait together, so that the fetches of their slots from memory overlap.
  static constexpr Word BATCH = 32;
  // A step reads this many slots, which trades the cost of reading the clock against a late stop.
  static constexpr Word STEP_SLOTS = 1024;
  // Every budget gets this many extra words, so that the first layer always fits.
  static constexpr Word SLACK = 1024;
  static constexpr Word ONE = 1;  // as a number of one limb
  // Work is reported in states, and this many successors count as one if that gives more. In three
  // dimensions a state has so many successors that they are the better measure.
  static constexpr double SUCCESSORS_PER_STATE = 6;

  Layout layout;
  vector<int> chosen;
  MemoryBudget budget;
  bool keep, backwards = false;
  vector<std::unique_ptr<CoverLayer<N>>> layers;  // by position; null where there is no state
  std::unique_ptr<CoverLayer<N>> finishes;        // replaces the current layer, on the way back
  std::unique_ptr<MoveTable<N>> table;            // of the current layer
  int position = 0, end;
  size_t cursor = 0;  // the next slot of the current layer
  double visited = 0;
  Word successors = 0;
  vector<Word> shifted;  // a number that is being added to a successor's

  // Calls `visit(entry, next state, its position, move)` for each move that fits an entry, in the
  // slots from the cursor up to `stop`.
  template <class Visit>
  void each_successor(const CoverLayer<N>& layer, size_t stop, Visit visit) {
    for (size_t i = cursor; i < stop; i++)
      if (const Word* entry = layer.slot(i); entry[0])
        table->each_fitting(layout, layer.key(entry), [&](int move) {
          WindowState<N> next = layer.key(entry);
          int at = position + next.advance(table->moves[move]);
          successors++;
          visit(entry, next, at, move);
        });
  }

  // Adds the number of each state, up to slot `stop`, to those of its successors.
  void push_forward(const CoverLayer<N>& layer, size_t stop) {
    // An amount that waits to be added to the number of a successor.
    struct PendingSum {
      WindowState<N> state;
      Word hash;
      CoverLayer<N>* target;
      const Word* amount;
    } batch[BATCH], *top = batch;
    auto flush = [&] {
      for (auto a = batch; a < top; a++) a->target->add(a->state, a->hash, a->amount, layer.limbs);
      top = batch;
    };
    each_successor(
        layer, stop, [&](const Word* entry, const WindowState<N>& next, int at, int move) {
          if (!layers[at]) layers[at] = std::make_unique<CoverLayer<N>>(layout, at, budget);
          if (size_t places = shifts.empty() ? 0 : shifts[layout.moves[position][move].name]) {
            shift_left(layer.number(entry), layer.limbs, places, shifted);
            return layers[at]->add(next, next.hash(at), shifted.data(), shifted.size());
          }
          *top = {next, next.hash(at), layers[at].get(), layer.number(entry)};
          top->target->prefetch(top->hash);
          if (++top == batch + BATCH) flush();
        });
    flush();
  }

  // Gives each state, up to slot `stop`, the sum of its successors' ways to finish. At the end of
  // the line there is one way. A count that keeps no layers stops there, so it sums the ways to
  // reach those states instead, under the empty state.
  void pull_back(const CoverLayer<N>& layer, size_t stop) {
    auto add = [&](const WindowState<N>& state, const Word* amount, int limbs) {
      finishes->add(state, finishes->hash(state), amount, limbs);
    };
    each_successor(layer, stop, [&](const Word* entry, const WindowState<N>& next, int at, int) {
      if (position == end && !keep) return add({}, layer.number(entry), layer.limbs);
      if (position == end) return add(layer.key(entry), &ONE, 1);
      const Word* ways = layers[at]->find(next);
      if (std::any_of(ways, ways + layers[at]->limbs, [](Word limb) { return limb != 0; }))
        add(layer.key(entry), ways, layers[at]->limbs);
    });
  }

  // Processes the next STEP_SLOTS slots of the current layer, and says whether the count is done.
  bool step() {
    backwards |= position == end;
    std::unique_ptr<CoverLayer<N>>& layer = layers[position];
    if (layer) {
      if (!cursor) {
        table = std::make_unique<MoveTable<N>>(layout, position);
        if (backwards) finishes = std::make_unique<CoverLayer<N>>(layout, position, budget);
        visited += double(layer->size);
      }
      size_t stop = std::min<size_t>(layer->capacity, cursor + STEP_SLOTS);
      if (backwards) pull_back(*layer, stop);
      else push_forward(*layer, stop);
      states = std::max(visited, successors / SUCCESSORS_PER_STATE);
      states_ahead = double(layer->size) * (end - position) * states / std::max(visited, 1.0);
      cursor = stop < layer->capacity ? stop : 0;
      if (cursor) return false;
      if (backwards) layer = std::move(finishes);
      else if (!keep) layer.reset();
    }
    if (backwards && (!keep || position == 0)) {
      if (layer) total.assign(layer->find({}), layer->find({}) + layer->limbs);
      return true;
    }
    position += backwards ? -1 : 1;
    fraction = (backwards ? 2.0 * end - position : position) / (keep ? 2.0 * end : end);
    return false;
  }

  // Subtracts an amount of `limbs` limbs unless it exceeds the number, and says whether it did.
  static bool try_subtract(vector<Word>& number, const Word* amount, size_t limbs) {
    vector<Word> rest = number;
    rest.resize(std::max(rest.size(), limbs));
    bool borrow = false;
    for (size_t i = 0; i < rest.size(); i++) {
      borrow = __builtin_sub_overflow(rest[i], Word(borrow), &rest[i]);
      borrow |= __builtin_sub_overflow(rest[i], i < limbs ? amount[i] : 0, &rest[i]);
    }
    if (!borrow) number = rest;
    return !borrow;
  }

 public:
  CoverCounterOf(Layout&& laid_out, const Part& part, size_t bytes, bool keep)
      : layout(std::move(laid_out)), chosen(part.chosen), keep(keep) {
    budget.limit = bytes + 8 * SLACK;
    end = int(layout.moves.size()) - 1;
    layers.resize(end + 1);
    layers[0] = std::make_unique<CoverLayer<N>>(layout, 0, budget);
    layers[0]->add({}, layers[0]->hash({}), &ONE, 1);
  }

  Status advance(double seconds) override {
    try {
      for (double deadline = now() + seconds; !step();)
        if (now() > deadline) return WORKING;
    } catch (const std::bad_alloc&) {
      return OUT_OF_MEMORY;
    }
    return DONE;
  }

  // Solutions are ranked in the order of their moves, so this subtracts whole branches from the
  // rank until it falls within one. A rank that is too large falls in none, which ends the loop.
  vector<int> solution(vector<Word> rank) const override {
    vector<int> names = chosen;
    WindowState<N> state{};
    for (int at = 0, from = -1; at < end && at != from;) {
      from = at;
      MoveTable<N> here(layout, from);
      // It is given a copy of the state, which changes as soon as a move is taken.
      here.each_fitting(layout, WindowState<N>(state), [&](int move) {
        if (at != from) return;  // an earlier move was taken
        WindowState<N> next = state;
        int to = from + next.advance(here.moves[move]);
        if (try_subtract(rank, layers[to]->find(next), layers[to]->limbs)) return;
        if (int name = layout.moves[from][move].name) names.push_back(name);
        state = next;
        at = to;
      });
    }
    return names;
  }
};
