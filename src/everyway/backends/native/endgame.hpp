// The last levels of Fewest, where nearly all nodes are: up to 64 items of room 1, and W words of
// options. Everything has a fixed size and lies on the stack.

// Renumbering pays from this many words, once this many options a word are left.
#ifdef EVERYWAY_AVX512
constexpr int SHRINK_WORDS = 8, SHRINK_OPTIONS = 32;
constexpr double FEWEST_SLOWNESS = 0.45;
#else
constexpr int SHRINK_WORDS = 4, SHRINK_OPTIONS = 16;
constexpr double FEWEST_SLOWNESS = 0.9;
#endif

template <int W>
class Endgame {
  static constexpr int BATCH = 8;
  struct Options {
    typedef Word Words __attribute__((vector_size(8 * W), aligned(W < 4 ? 8 : 32)));
    Words word;
  };
  struct Child {
    Options live;
    int best, branch;
  };
  Options columns[64];
#ifdef EVERYWAY_AVX512
  alignas(64) Word across[W][64];  // the columns again, so that one vector holds eight items
  int end;                         // of the items that are open at the start
#endif

 public:
  Word items[64 * W + 8];  // for each option, and room for a vector to overhang
  int names[64 * W + 8];

  void start(int size, Word open, Slice& slice) {
    // Transposing all W blocks of 64 by 64 bits at once is several times faster than setting bits.
    std::fill(items + size, items + 64 * W, 0);
    for (int row = 0; row < 64; row++)
      for (int w = 0; w < W; w++) columns[row].word[w] = items[w * 64 + row];
    swap_quarters<32>();
#ifdef EVERYWAY_AVX512
    end = 64 - __builtin_clzll(open | 1);
    for (int w = 0; w < W; w++)
      for (int item = 0; item < 64; item++) across[w][item] = columns[item].word[w];
#endif
    Options live{};
    for (int w = 0; w * 64 < size; w++) live.word[w] = ~Word(0) >> std::max(0, w * 64 + 64 - size);
    if (int best = tightest(live, open); best >= 64) branch(live, open, best, slice);
  }

 private:
  template <int Side>
  void swap_quarters() {
    constexpr Word low_halves = ~Word(0) / ((Word(1) << Side) + 1);
    for (int block = 0; block < 64; block += 2 * Side)
      for (int row = block; row < block + Side; row++) {
        auto moved = (columns[row].word >> Side ^ columns[row + Side].word) & low_halves;
        columns[row].word ^= moved << Side, columns[row + Side].word ^= moved;
      }
    if constexpr (Side > 1) swap_quarters<Side / 2>();
  }

  // The number of options of the open item that has fewest, times 64, plus the item.
  int tightest(const Options& live, Word open) const {
#ifdef EVERYWAY_AVX512
    __m512i best = _mm512_set1_epi64(1 << 30), lane = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
    for (int item = 0; item < end; item += 8) {
      __m512i count = {};
      for (int w = 0; w < W; w++)
        count += _mm512_popcnt_epi64(_mm512_load_si512(across[w] + item) & (long long)live.word[w]);
      best = _mm512_mask_min_epu64(best, __mmask8(open >> item), best, count << 6 | (lane + item));
    }
    return int(_mm512_reduce_min_epu64(best));
#else
    int best = 1 << 30;
    for (; open; open &= open - 1) {
      int item = lowest(open), count = 0;
      for (int w = 0; w < W; w++) count += ones(live.word[w] & columns[item].word[w]);
      if (!count) return 0;
      best = std::min(best, count * 64 + item);
    }
    return best;
#endif
  }

  void branch(const Options& live, Word open, int best, Slice& slice) const {
    if (slice.must_stop()) return;
    if constexpr (W >= SHRINK_WORDS) {
      int left = 0;
      for (int w = 0; w < W; w++) left += ones(live.word[w]);
      if (best >= 3 * 64 && left <= SHRINK_OPTIONS * W) {  // and it takes three branches
        if (left <= 64) return shrink<1>(live, open, slice);
        if (left <= 128) return shrink<2>(live, open, slice);
        return left <= 256 ? shrink<4>(live, open, slice) : shrink<8>(live, open, slice);
      }
    }
    int choices[64 * W], count = 0;
    for (int w = 0; w < W; w++)
      for (Word rest = live.word[w] & columns[best % 64].word[w]; rest; rest &= rest - 1)
        choices[count++] = w * 64 + lowest(rest);
    // Dead children are dropped in batches, without a branch that could not be predicted.
    for (int first = 0; first < count; first += BATCH) {
      Child children[BATCH], *top = children;
      for (int i = first; i < std::min(count, first + BATCH); i++) {
        Options next = live;
        for (Word rest = items[choices[i]]; rest; rest &= rest - 1)
          next.word &= ~columns[lowest(rest)].word;
        *top = {next, tightest(next, open & ~items[choices[i]]), i};
        top += top->best >= 64;
      }
      for (Child* child = children; child < top; child++) {
        int i = child->branch, option = choices[i];
        slice.path.push_back(names[option]);
        if (open & ~items[option]) branch(child->live, open & ~items[option], child->best, slice);
        else if (!slice.must_stop()) slice.record();
        slice.path.pop_back();
        if (!slice.stopped) continue;
        Level& level = slice.trail.emplace_back(Level{names[option], {}, count - i - 1, count});
        for (int earlier = 0; earlier < i; earlier++) level.done.push_back(names[choices[earlier]]);
        return;
      }
    }
  }

  template <int Fewer>
  __attribute__((noinline)) void shrink(const Options& live, Word open, Slice& slice) const {
    Endgame<Fewer> smaller;
    int size = 0;
#ifdef EVERYWAY_AVX512
    __m512i all = {};
    for (int at = 0; at < 64 * W; at += 8) {
      auto kept = __mmask8(live.word[at / 64] >> at % 64);
      __m512i some = _mm512_maskz_compress_epi64(kept, _mm512_loadu_si512(items + at));
      _mm512_storeu_si512(smaller.items + size, some);
      _mm256_storeu_epi32(smaller.names + size,
                          _mm256_maskz_compress_epi32(kept, _mm256_loadu_epi32(names + at)));
      all |= some, size += ones(kept);
    }
    // The items close up too, which leaves fewer vectors to count.
    Word in_play = Word(_mm512_reduce_or_epi64(all)) | open;
    for (int i = 0; i < size; i++) smaller.items[i] = _pext_u64(smaller.items[i], in_play);
    open = _pext_u64(open, in_play);
#else
    for (int w = 0; w < W; w++)
      for (Word rest = live.word[w]; rest; rest &= rest - 1, size++) {
        int option = w * 64 + lowest(rest);
        smaller.names[size] = names[option], smaller.items[size] = items[option];
      }
#endif
    smaller.start(size, open, slice);
  }
};
