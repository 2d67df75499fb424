// The last levels of Fewest, where nearly all its nodes are. Once at most 64 items are left, each
// with room for one option, an option is one word of items and a column is W words of options.
// Everything then has a fixed size and lies on the stack, so the loops unroll and nothing is
// allocated. The cost is a transposition of the matrix on entry, and on each shrinking.

// An endgame of at least SHRINK_WORDS words moves to fewer words, once SHRINK_OPTIONS options a
// word are left. This trades the transposition against cheaper nodes beneath it. ENDGAME_COST
// scales the estimated time of a node.
#ifdef EVERYWAY_AVX512
constexpr int SHRINK_WORDS = 8, SHRINK_OPTIONS = 32;
constexpr double ENDGAME_COST = 0.45;
#else
constexpr int SHRINK_WORDS = 4, SHRINK_OPTIONS = 16;
constexpr double ENDGAME_COST = 0.9;
#endif

template <int W>
class Endgame {
  // An item's score is its live options times ONE_OPTION, plus its index. So one minimum finds both
  // the item and its count, and a score below ONE_OPTION is a dead end. NO_ITEM is above any score.
  static constexpr int ONE_OPTION = 64, NO_ITEM = 1 << 30;
  // BATCH children are made at a time, which trades stack space against mispredicted branches. A
  // node with fewer than SHRINK_BRANCHES branches is taken to have too small a subtree to shrink.
  static constexpr int BATCH = 8, SHRINK_BRANCHES = 3;

  // A set of options. As it is a vector type, one operator acts on all its words.
  struct Options {
    typedef Word Words __attribute__((vector_size(8 * W), aligned(W < 4 ? 8 : 32)));
    Words word;
  };
  struct Child {
    Options live;
    int score, index;  // the score of its best item, and its place among its parent's choices
  };

  Options columns[64];  // for each item, the options that hold it
#ifdef EVERYWAY_AVX512
  alignas(64) Word planes[W][64];  // word w of each column, so that a vector holds eight items
  int item_end;                    // no item from here on is open
#endif

 public:
  // The caller fills in each option's items and name. A store of 8 lanes may overhang the last one.
  Word items[64 * W + 8];
  int names[64 * W + 8];

  // Searches with the first `size` options for the ways to cover the items in `open`.
  void search(int size, Word open, Slice& slice) {
    // Transposing all W blocks of 64 by 64 bits at once is faster than setting each bit.
    std::fill(items + size, items + 64 * W, 0);
    for (int row = 0; row < 64; row++)
      for (int w = 0; w < W; w++) columns[row].word[w] = items[w * 64 + row];
    transpose<32>();
#ifdef EVERYWAY_AVX512
    item_end = bit_length(open);
    for (int w = 0; w < W; w++)
      for (int item = 0; item < 64; item++) planes[w][item] = columns[item].word[w];
#endif
    Options live{};
    for (int w = 0; w * 64 < size; w++) live.word[w] = ~Word(0) >> std::max(0, w * 64 + 64 - size);
    if (int score = best_score(live, open); score >= ONE_OPTION) branch(live, open, score, slice);
  }

 private:
  // Transposes each square of 2 * Side bits a side in `columns`: it swaps the two quarters that lie
  // off the diagonal, and then transposes all four.
  template <int Side>
  void transpose() {
    constexpr Word LOW_HALVES = ~Word(0) / ((Word(1) << Side) + 1);  // 0x0F0F... if Side is 4
    for (int block = 0; block < 64; block += 2 * Side)
      for (int row = block; row < block + Side; row++) {
        auto difference = (columns[row].word >> Side ^ columns[row + Side].word) & LOW_HALVES;
        columns[row].word ^= difference << Side;
        columns[row + Side].word ^= difference;
      }
    if constexpr (Side > 1) transpose<Side / 2>();
  }

  // Returns the score of the open item with the fewest live options, or NO_ITEM if none is open.
  int best_score(const Options& live, Word open) const {
#ifdef EVERYWAY_AVX512
    __m512i best = _mm512_set1_epi64(NO_ITEM), lane = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
    for (int item = 0; item < item_end; item += 8) {
      __m512i count = {};
      for (int w = 0; w < W; w++)
        count += _mm512_popcnt_epi64(_mm512_load_si512(planes[w] + item) & (long long)live.word[w]);
      // The shift multiplies by ONE_OPTION, and the mask leaves out the items that are not open.
      best = _mm512_mask_min_epu64(best, __mmask8(open >> item), best, count << 6 | (lane + item));
    }
    return int(_mm512_reduce_min_epu64(best));
#else
    int best = NO_ITEM;
    FOR_EACH_BIT (item, open) {
      int count = 0;
      for (int w = 0; w < W; w++) count += count_bits(live.word[w] & columns[item].word[w]);
      if (!count) return 0;
      best = std::min(best, count * ONE_OPTION + item);
    }
    return best;
#endif
  }

  // Searches beneath a node, with one branch for each live option of the item that has this score.
  void branch(const Options& live, Word open, int score, Slice& slice) const {
    if (slice.must_stop()) return;
    if constexpr (W >= SHRINK_WORDS) {
      int live_count = 0;
      for (int w = 0; w < W; w++) live_count += count_bits(live.word[w]);
      if (score >= SHRINK_BRANCHES * ONE_OPTION && live_count <= SHRINK_OPTIONS * W) {
        if (live_count <= 64) return shrink<1>(live, open, slice);
        if (live_count <= 2 * 64) return shrink<2>(live, open, slice);
        return live_count <= 4 * 64 ? shrink<4>(live, open, slice) : shrink<8>(live, open, slice);
      }
    }
    int choices[64 * W], count = 0;
    for (int w = 0; w < W; w++)
      FOR_EACH_BIT (bit, live.word[w] & columns[score % ONE_OPTION].word[w])
        choices[count++] = w * 64 + bit;
    for (int first = 0; first < count; first += BATCH) {
      Child children[BATCH], *top = children;
      for (int i = first; i < std::min(count, first + BATCH); i++) {
        Options next = live;
        FOR_EACH_BIT (item, items[choices[i]]) next.word &= ~columns[item].word;
        *top = {next, best_score(next, open & ~items[choices[i]]), i};
        // The next child overwrites a dead one, as an `if` here could not be predicted.
        top += top->score >= ONE_OPTION;
      }
      for (Child* child = children; child < top; child++) {
        int i = child->index, option = choices[i];
        slice.path.push_back(names[option]);
        if (open & ~items[option]) branch(child->live, open & ~items[option], child->score, slice);
        else if (!slice.must_stop()) slice.record_solution();
        slice.path.pop_back();
        if (!slice.stopped) continue;
        Level& level = slice.trail.emplace_back(Level{names[option], {}, count - i - 1, count});
        for (int before = 0; before < i; before++) level.finished.push_back(names[choices[before]]);
        return;
      }
    }
  }

  // Copies the live options to an endgame of fewer words, and searches that. It is not inlined, so
  // that the frames of `branch` need no room for an endgame.
  template <int FewerWords>
  [[gnu::noinline]] void shrink(const Options& live, Word open, Slice& slice) const {
    Endgame<FewerWords> smaller;
    int size = 0;
#ifdef EVERYWAY_AVX512
    __m512i all_items = {};
    for (int at = 0; at < 64 * W; at += 8) {
      auto kept = __mmask8(live.word[at / 64] >> at % 64);
      __m512i kept_items = _mm512_maskz_compress_epi64(kept, _mm512_loadu_si512(items + at));
      _mm512_storeu_si512(smaller.items + size, kept_items);
      _mm256_storeu_epi32(smaller.names + size,
                          _mm256_maskz_compress_epi32(kept, _mm256_loadu_epi32(names + at)));
      all_items |= kept_items;
      size += count_bits(kept);
    }
    // The items close up too, which leaves fewer vectors to count.
    Word in_use = Word(_mm512_reduce_or_epi64(all_items)) | open;
    for (int i = 0; i < size; i++) smaller.items[i] = _pext_u64(smaller.items[i], in_use);
    open = _pext_u64(open, in_use);
#else
    for (int w = 0; w < W; w++)
      FOR_EACH_BIT (bit, live.word[w]) {
        smaller.names[size] = names[w * 64 + bit];
        smaller.items[size++] = items[w * 64 + bit];
      }
#endif
    smaller.search(size, open, slice);
  }
};
