// Vectors of 32-bit lanes, and the few operations on them that the endgame needs. Plain operators
// work on any CPU, and become NEON on Arm and SSE2 on x86-64. AVX2 has twice the lanes, and quicker
// ways to move data across them.

#ifdef EVERYWAY_AVX2
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif
typedef uint32_t Lanes __attribute__((vector_size(4 * LANES)));

inline Lanes load(const uint32_t* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void store(uint32_t* to, Lanes lanes) { std::memcpy(to, &lanes, sizeof lanes); }

// Returns all ones in each lane that is zero, and zero in the others.
inline Lanes where_zero(Lanes lanes) { return Lanes(lanes == 0); }

// A count, for each of the 32 bits, of how many of some numbers have that bit set.
class BitCounts {
 public:
  // Larger counts are cut off here, so that a count fits a byte and 255 can mean "not wanted".
  static constexpr int MAX_COUNT = 254;

 private:
  // Each half of a byte counts one bit, so it is full after this many vectors.
  static constexpr int VECTORS_PER_ROUND = 15;
#ifdef EVERYWAY_AVX2
  __m256i counts = {};  // byte j of lane k counts bit 8 * j + k

  // Byte j of each lane of `bytes[k]` counts bit 8 * j + k.
  void add(const Lanes (&bytes)[8]) {
    __m256i pairs[4];
    for (int k = 0; k < 4; k++)
      pairs[k] = _mm256_hadd_epi32(__m256i(bytes[2 * k]), __m256i(bytes[2 * k + 1]));
    __m256i low = _mm256_hadd_epi32(pairs[0], pairs[1]),
            high = _mm256_hadd_epi32(pairs[2], pairs[3]);
    __m256i all = _mm256_add_epi32(_mm256_blend_epi32(low, high, 0xF0),
                                   _mm256_permute2x128_si256(low, high, 0x21));
    counts = _mm256_adds_epu8(counts, all);
  }

 public:
  // Returns 32 times the least count of a bit among these, plus that bit. There must be one.
  [[gnu::always_inline]] int least(uint32_t among) const {
    Lanes wanted = (Lanes{} + among) >> Lanes{0, 1, 2, 3, 4, 5, 6, 7} & 0x01010101;
    __m256i capped = _mm256_min_epu8(counts, _mm256_set1_epi8(char(MAX_COUNT))) |
                     _mm256_cmpeq_epi8(__m256i(wanted), __m256i{});
    __m128i half =
        _mm_min_epu8(_mm256_castsi256_si128(capped), _mm256_extracti128_si256(capped, 1));
    half = _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8)));
    int at = lowest_bit(
        uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(capped, _mm256_broadcastb_epi8(half)))));
    return (_mm_cvtsi128_si32(half) & 255) * 32 + at % 4 * 8 + at / 4;
  }
#else
  // The count of bit 8 * j + k is a field of 16 bits in word k, which starts at `SHIFT[j]` below.
  Word counts[8] = {};

  void add(const Lanes (&bytes)[8]) {
    for (int k = 0; k < 8; k++) {
      Word sum = bytes[k][0] + bytes[k][1] + bytes[k][2] + bytes[k][3];
      counts[k] += (sum | sum << 24) & 0x00FF00FF00FF00FF;
    }
  }

 public:
  int least(uint32_t among) const {
    constexpr int SHIFT[] = {0, 32, 16, 48};
    int best = MAX_COUNT * 32 + lowest_bit(among);
    FOR_EACH_BIT (bit, among)
      best = std::min(best, uint16_t(counts[bit % 8] >> SHIFT[bit / 8]) * 32 + bit);
    return best;
  }
#endif

  // The numbers must be followed by zeros up to a whole vector, and be fewer than 65,536.
  [[gnu::always_inline]] BitCounts(const uint32_t* numbers, int size) {
    for (int at = 0; at < size;) {
      Lanes halves[4] = {}, bytes[8];
      int stop = std::min(size, at + VECTORS_PER_ROUND * LANES);
      // Three vectors are first added in fields of two bits, which saves a third of the work.
      for (; at + 2 * LANES < stop; at += 3 * LANES)
        for (int k = 0; k < 2; k++) {
          Lanes pairs = {};
          for (int n = 0; n < 3; n++) pairs += load(numbers + at + n * LANES) >> k & 0x55555555;
          halves[k] += pairs & 0x33333333;
          halves[k + 2] += pairs >> 2 & 0x33333333;
        }
      for (; at < stop; at += LANES)
        for (int k = 0; k < 4; k++) halves[k] += load(numbers + at) >> k & 0x11111111;
      for (int k = 0; k < 8; k++) bytes[k] = halves[k % 4] >> (k / 4 * 4) & 0x0F0F0F0F;
      add(bytes);
    }
  }
};

#ifdef EVERYWAY_AVX2
// Returns the OR of the lanes.
inline uint32_t union_of(Lanes lanes) {
  __m128i half =
      _mm256_castsi256_si128(__m256i(lanes)) | _mm256_extracti128_si256(__m256i(lanes), 1);
  Word quarter = _mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
  return uint32_t(quarter | quarter >> 32);
}

// Returns the top bit of each lane, as a set of lanes.
inline unsigned top_bits(Lanes lanes) { return _mm256_movemask_ps(__m256(lanes)); }

// A set of lanes, which can be copied to the front of a vector. That may overwrite the rest of it.
class LaneSelection {
  // The lanes of every set, in order.
  struct MemberTable {
    alignas(Lanes) uint32_t members[1 << LANES][LANES] = {};

    constexpr MemberTable() {
      for (int set = 0; set < 1 << LANES; set++)
        for (int lane = 0, count = 0; lane < LANES; lane++)
          if (set >> lane & 1) members[set][count++] = lane;
    }
  };
  Lanes sources;

 public:
  int size;

  explicit LaneSelection(unsigned set) : size(count_bits(set)) {
    static constexpr MemberTable TABLE;
    sources = load(TABLE.members[set]);
  }

  void copy(const uint32_t* from, uint32_t* to) const {
    store(to, Lanes(_mm256_permutevar8x32_epi32(__m256i(load(from)), __m256i(sources))));
  }

  // Writes the numbers of the lanes in the set, counted from `first`.
  void number(int first, uint32_t* to) const { store(to, sources + first); }
};
#else
inline uint32_t union_of(Lanes lanes) { return lanes[0] | lanes[1] | lanes[2] | lanes[3]; }

inline unsigned top_bits(Lanes lanes) { return union_of(-(lanes >> 31) & Lanes{1, 2, 4, 8}); }

// The same without AVX2, which copies one lane at a time.
class LaneSelection {
  int places[LANES];  // a lane that is not in the set is overwritten by the next

 public:
  int size = 0;

  explicit LaneSelection(unsigned set) {
    for (int lane = 0; lane < LANES; lane++) {
      places[lane] = size;
      size += set >> lane & 1;
    }
  }

  void copy(const uint32_t* from, uint32_t* to) const {
    for (int lane = 0; lane < LANES; lane++) to[places[lane]] = from[lane];
  }

  void number(int first, uint32_t* to) const {
    for (int lane = 0; lane < LANES; lane++) to[places[lane]] = first + lane;
  }
};
#endif
