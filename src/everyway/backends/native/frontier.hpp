// Counting without listing. All the ways to reach one state have the same future, so a sweep keeps
// each state once, with the number of ways. Time goes with the states, not with the solutions.
//
// To sample, every layer is kept, and a pass backwards turns each number into the ways to finish.

// A hash table from states to numbers of any length.
template <int N>
class Layer {
  Pages pages;
  int position, key_words;
  size_t& budget;  // words that all layers together may still take

  Word* slot(size_t index) const { return pages.get() + index * (key_words + limbs); }
  size_t home(Word hash) const { return (hash >> 32) * capacity >> 32; }

  // The first item of a window is open, which frees its bit to mark a slot as taken.
  Word* probe(const State<N>& state, Word hash) const {
    for (size_t index = home(hash);; index = index + 1 == capacity ? 0 : index + 1) {
      Word* entry = slot(index);
      if (!entry[0] || key(entry) == state) return entry;
    }
  }

  void rebuild(size_t new_capacity, int new_limbs) {
    size_t words = new_capacity * (key_words + new_limbs), old_capacity = capacity;
    if (words > budget) throw std::bad_alloc();
    Pages old = std::exchange(pages, Pages(words));
    int old_stride = key_words + limbs;
    budget = budget - words + old_capacity * old_stride;
    capacity = new_capacity, limbs = new_limbs;
    for (Word* entry = old.get(); entry < old.get() + old_capacity * old_stride; entry += old_stride)
      if (entry[0]) std::copy_n(entry, old_stride, probe(key(entry), key(entry).hash(position)));
  }

 public:
  size_t capacity = 0, size = 0;
  int limbs = 1;

  Layer(int position, bool tallies, size_t expected, size_t& budget)
      : position(position), key_words(N + tallies), budget(budget) {
    rebuild(expected + 16, 1);
  }
  ~Layer() { budget += capacity * (key_words + limbs); }

  State<N> key(const Word* entry) const {
    State<N> state;
    std::copy_n(entry, N, state.window);
    state.window[0] ^= 1;
    state.tally = key_words > N ? entry[N] : 0;
    return state;
  }
  const Word* entry(size_t index) const { return slot(index)[0] ? slot(index) : nullptr; }
  const Word* number(const Word* entry) const { return entry + key_words; }
  const Word* find(const State<N>& state) const { return probe(state, state.hash(position)) + key_words; }
  void prefetch(Word hash) const { __builtin_prefetch(slot(home(hash))); }

  void add(const State<N>& state, Word hash, const Word* amount, int length) {
    while (length > limbs && !amount[length - 1]) length--;
    if (length > limbs) rebuild(capacity, length);
    if (size * 10 >= capacity * 7) rebuild(capacity * 2, limbs);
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

template <int N>
class Frontier : public Counter {
  Layout layout;
  vector<int> chosen;
  size_t budget;
  bool keep, backwards = false;
  vector<std::unique_ptr<Layer<N>>> layers;
  std::unique_ptr<Layer<N>> finishes;  // of the layer in hand, on the way back
  std::unique_ptr<Menu<N>> menu;
  vector<Word> answer;
  int position = 0, end;
  size_t cursor = 0;

  std::unique_ptr<Layer<N>> new_layer(int at, size_t expected = 0) {
    return std::make_unique<Layer<N>>(at, layout.tally_bits > 0, expected, budget);
  }

  // Successors wait in a batch while their slots are fetched from memory.
  void push_forward(const Layer<N>& layer, size_t stop) {
    struct Waiting {
      State<N> state;
      Word hash;
      Layer<N>* target;
      const Word* amount;
    } batch[32];
    int waiting = 0;
    auto flush = [&] {
      for (int i = 0; i < waiting; i++) batch[i].target->add(batch[i].state, batch[i].hash, batch[i].amount, layer.limbs);
      waiting = 0;
    };
    for (; cursor < stop; cursor++) {
      const Word* entry = layer.entry(cursor);
      if (!entry) continue;
      menu->each_fitting(layer.key(entry), [&](int move) {
        State<N> next = layer.key(entry);
        int at = position + next.advance(menu->moves[move]);
        if (!layers[at]) layers[at] = new_layer(at);
        batch[waiting] = {next, next.hash(at), layers[at].get(), layer.number(entry)};
        layers[at]->prefetch(batch[waiting].hash);
        if (++waiting == 32) flush();
      });
    }
    flush();
  }

  // At the end of the line, and on the way back: gather from the successors.
  void pull_back(const Layer<N>& layer, size_t stop) {
    const Word one = 1;
    for (; cursor < stop; cursor++) {
      const Word* entry = layer.entry(cursor);
      if (!entry) continue;
      State<N> state = layer.key(entry);
      menu->each_fitting(state, [&](int move) {
        if (position == end && !keep) return finishes->add({}, State<N>{}.hash(end), layer.number(entry), layer.limbs);
        if (position == end) return finishes->add(state, state.hash(end), &one, 1);
        State<N> next = state;
        const Layer<N>& later = *layers[position + next.advance(menu->moves[move])];
        const Word* ways = later.find(next);
        if (std::any_of(ways, ways + later.limbs, [](Word limb) { return limb; }))
          finishes->add(state, state.hash(position), ways, later.limbs);
      });
    }
  }

  // Deals with a stretch of the layer in hand, and says whether the count is finished.
  bool step() {
    backwards |= position == end;
    if (Layer<N>* layer = layers[position].get()) {
      if (!cursor) {
        menu.reset(new Menu<N>(layout, position));
        if (backwards) finishes = new_layer(position);
        states += double(layer->size);
        states_ahead = double(layer->size) * (end - position);
      }
      size_t stop = std::min(layer->capacity, cursor + 65536);
      backwards ? pull_back(*layer, stop) : push_forward(*layer, stop);
      if (cursor < layer->capacity) return false;
      cursor = 0;
      if (backwards) layers[position] = std::move(finishes);
      else if (!keep) layers[position].reset();
    }
    if (backwards && (!keep || !position)) {
      if (const Layer<N>* last = layers[position].get()) answer.assign(last->find({}), last->find({}) + last->limbs);
      return true;
    }
    position += backwards ? -1 : 1;
    fraction = (backwards ? 2.0 * end - position : position) / (keep ? 2.0 * end : end);
    return false;
  }

 public:
  Frontier(Layout&& laid_out, const Part& part, size_t bytes, bool keep)
      : layout(std::move(laid_out)), chosen(part.chosen), budget(bytes / 8 + 1024), keep(keep),
        layers(layout.moves.size()), end(int(layers.size()) - 1) {
    const Word one = 1;
    layers[0] = new_layer(0);
    layers[0]->add({}, State<N>{}.hash(0), &one, 1);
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

  vector<Word> total() const override { return answer; }

  // Solutions are ranked in the order of their moves: skip whole branches until the rank falls in one.
  vector<int> solution(vector<Word> rank) const override {
    vector<int> names = chosen;
    State<N> state{};
    for (int at = 0, from = -1; at < end && at != from;) {
      from = at;
      Menu<N> here(layout, from);
      here.each_fitting(State<N>(state), [&](int move) {
        if (at != from) return;
        State<N> next = state;
        int to = from + next.advance(here.moves[move]);
        const Word* ways = layers[to]->find(next);
        rank.resize(std::max<size_t>(rank.size(), layers[to]->limbs));
        vector<Word> less = rank;
        bool borrow = false;
        for (int i = 0; i < int(less.size()); i++) {
          bool first = __builtin_sub_overflow(less[i], Word(borrow), &less[i]);
          borrow = __builtin_sub_overflow(less[i], i < layers[to]->limbs ? ways[i] : 0, &less[i]) || first;
        }
        if (!borrow) return void(rank = less);
        if (int name = layout.moves[from][move].name) names.push_back(name);
        state = next, at = to;
      });
    }
    return names;
  }
};
