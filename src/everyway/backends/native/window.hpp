// States of a sweep, and tables that give all the moves that fit a state without trying any.
// Each byte of the state looks up the moves that it allows, and the answers are ANDed.

inline int lowest(Word word) { return __builtin_ctzll(word); }
inline int ones(Word word) { return __builtin_popcountll(word); }

template <int N>
struct State {
  Word window[N], tally;

  bool operator==(const State& other) const {
    Word difference = tally ^ other.tally;
    for (int i = 0; i < N; i++) difference |= window[i] ^ other.window[i];
    return !difference;
  }
  Word hash(int position) const {
    Word mixed = (tally + Word(position) * 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93;
    for (int i = 0; i < N; i++) mixed = (mixed ^ mixed >> 32 ^ window[i]) * 0xFF51AFD7ED558CCD;
    return (mixed ^ mixed >> 29) * 0xC4CEB9FE1A85EC53;
  }
  // Makes a move, slides on to the first open item, and returns how far that is.
  int advance(const State& move) {
    tally += move.tally;
    for (int i = 0; i < N; i++) window[i] |= move.window[i];
    int distance = 0;
    for (; N > 1 && !~window[0]; distance += 64) {
      for (int i = 1; i < N; i++) window[i - 1] = window[i];
      window[N - 1] = 0;
    }
    int bits = lowest(~window[0]);
    for (int i = 0; i + 1 < N; i++) window[i] = window[i] >> bits | window[i + 1] << 1 << (63 - bits);
    window[N - 1] >>= bits;
    return distance + bits;
  }
};

// The moves of one position. They come in groups of 64, and each group has its own tables.
template <int N>
struct Menu {
  vector<State<N>> moves;
  vector<Word> tables;
  int groups, window_bytes, tally_bytes;

  Menu(const Layout& layout, int position)
      : groups(std::max(1, int(layout.moves[position].size() + 63) / 64)),
        window_bytes((layout.reach + 7) / 8),
        tally_bytes((layout.tally_bits + 7) / 8) {
    for (const Move& move : layout.moves[position]) {
      State<N>& bits = moves.emplace_back(State<N>{{}, move.tally});
      for (int ahead : move.ahead) bits.window[ahead / 64] |= Word(1) << ahead % 64;
    }
    tables.resize(size_t(groups) * (window_bytes + tally_bytes) * 256);
    for (int group = 0; group < groups; group++) fill_tables(layout, position, group);
  }

  Word fitting(const State<N>& state, int group) const {
    return look_up(state, tables.data() + group * (window_bytes + tally_bytes) * 256, window_bytes, tally_bytes);
  }

  static Word look_up(const State<N>& state, const Word* table, int window_bytes, int tally_bytes) {
    Word fit = ~Word(0);
    for (int byte = 0; byte < window_bytes; byte++, table += 256)
      fit &= table[state.window[N == 1 ? 0 : byte / 8] >> byte % 8 * 8 & 255];
    for (int byte = 0; byte < tally_bytes; byte++, table += 256) fit &= table[state.tally >> byte * 8 & 255];
    return fit;
  }

  template <class Visit>
  void each_fitting(const State<N>& state, Visit visit) const {
    for (int group = 0; group < groups; group++)
      for (Word fit = fitting(state, group); fit; fit &= fit - 1) visit(group * 64 + lowest(fit));
  }

 private:
  void fill_tables(const Layout& layout, int position, int group) {
    Word* table = tables.data() + group * (window_bytes + tally_bytes) * 256;
    Word all = 0, users[64 * N] = {};
    int first = group * 64, count = std::min(64, int(moves.size()) - first);
    for (int i = 0; i < count; i++) {
      all |= Word(1) << i;
      for (int ahead : layout.moves[position][first + i].ahead) users[ahead] |= Word(1) << i;
    }
    for (int byte = 0; byte < window_bytes; byte++, table += 256) {
      table[0] = all;
      for (int value = 1; value < 256; value++)
        table[value] = table[value & (value - 1)] & ~users[byte * 8 + lowest(value)];
    }
    std::fill(table, table + tally_bytes * 256, all);
    for (const Tally& tally : layout.tallies) {
      int mask = (1 << tally.bits) - 1;
      Word allowed[256];
      for (int used = 0; used <= mask; used++) {
        allowed[used] = 0;
        if (used < tally.need && position > tally.last) continue;  // its last chance has gone
        for (int i = 0; i < count; i++)
          allowed[used] |= Word(used + int(moves[first + i].tally >> tally.shift & mask) <= tally.room) << i;
      }
      for (int value = 0; value < 256; value++)
        table[tally.shift / 8 * 256 + value] &= allowed[value >> tally.shift % 8 & mask];
    }
  }
};
