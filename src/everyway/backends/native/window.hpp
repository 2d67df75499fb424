// The states of scan.hpp and frontier.hpp, and tables that give all the moves that fit a state
// without trying any. Each byte of the state looks up the moves that it allows, and the answers are
// ANDed. The tables cost 2 kB for each byte of the state and each block of 64 moves. layout.hpp
// defines windows, tallies and moves.
//
// If move 0 fills the items {0, 1} and move 1 fills {0, 2}, then the byte 0b010, in which item 1 is
// filled, looks up the set {1}. Making that move gives 0b111, and the window slides on by three.

// The state of a partial solution: a window of N words that says which items are filled, from the
// first open one on, and the word of tallies. A move has the same form: the items that it fills,
// and what it adds to the tallies.
template <int N>
struct WindowState {
  Word window[N], tally;

  bool operator==(const WindowState& other) const {
    Word difference = tally ^ other.tally;
    for (int i = 0; i < N; i++) difference |= window[i] ^ other.window[i];
    return !difference;
  }

  // Returns a hash whose high bits are well mixed. The factors are the golden ratio and odd numbers
  // from common mixers, such as MurmurHash3's; the shifts bring high bits down to be mixed again.
  Word hash(int position) const {
    Word mixed = (tally + Word(position) * 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93;
    for (int i = 0; i < N; i++) mixed = (mixed ^ mixed >> 32 ^ window[i]) * 0xFF51AFD7ED558CCD;
    return (mixed ^ mixed >> 29) * 0xC4CEB9FE1A85EC53;
  }

  // Makes a move, slides on to the first open item, and returns how far that is.
  int advance(const WindowState& move) {
    tally += move.tally;
    for (int i = 0; i < N; i++) window[i] |= move.window[i];
    int distance = 0;
    for (; N > 1 && window[0] == ~Word(0); distance += 64) {
      for (int i = 1; i < N; i++) window[i - 1] = window[i];
      window[N - 1] = 0;
    }
    int bits = lowest_bit(~window[0]);
    // The left shift takes two steps, since one shift by 64 would be undefined.
    for (int i = 1; i < N; i++)
      window[i - 1] = window[i - 1] >> bits | window[i] << 1 << (63 - bits);
    window[N - 1] >>= bits;
    return distance + bits;
  }
};

// The moves of one position, with the tables that say which of them fit a state. Moves come in
// blocks of 64, so that a set of them is a word. Copies share their memory, so positions with the
// same moves need the tables only once.
template <int N>
struct MoveTable {
  int blocks;
  std::shared_ptr<WindowState<N>[]> moves;
  // Sets of moves by block, byte of the state and value of that byte. The window comes first.
  std::shared_ptr<Word[]> allowed;

  MoveTable(const Layout& layout, int position)
      : blocks(std::max(1, int(layout.moves[position].size() + 63) / 64)),
        moves(new WindowState<N>[layout.moves[position].size()]()),
        allowed(new Word[size_t(blocks) * layout.state_bytes() * 256]) {
    for (int block = 0; block < blocks; block++) fill_block(layout, position, block);
  }

  // Returns the set of the block's moves that fit the state.
  Word fitting(const Layout& layout, const WindowState<N>& state, int block) const {
    const Word* table = &allowed[block * layout.state_bytes() * 256];
    Word fit = ~Word(0);
    for (int byte = 0; byte < layout.window_bytes; byte++, table += 256)
      fit &= table[state.window[N == 1 ? 0 : byte / 8] >> byte % 8 * 8 & 255];
    for (int byte = 0; byte < layout.tally_bytes; byte++, table += 256)
      fit &= table[state.tally >> byte * 8 & 255];
    return fit;
  }

  // Calls `visit` with the index of each move that fits the state, in order.
  template <class Visit>
  void each_fitting(const Layout& layout, const WindowState<N>& state, Visit visit) const {
    for (int block = 0; block < blocks; block++)
      FOR_EACH_BIT (bit, fitting(layout, state, block)) visit(block * 64 + bit);
  }

 private:
  // Fills in the moves of a block, and its tables.
  void fill_block(const Layout& layout, int position, int block) {
    Word* table = &allowed[block * layout.state_bytes() * 256];
    Word all = 0, moves_of[64 * N] = {};  // for each item of the window, the moves that fill it
    int first = block * 64, count = std::min(64, int(layout.moves[position].size()) - first);
    for (int i = 0; i < count; i++) {
      const Move& move = layout.moves[position][first + i];
      moves[first + i].tally = move.tally;
      for (int item : move.items) moves[first + i].window[item / 64] |= Word(1) << item % 64;
      for (int item : move.items) moves_of[item] |= Word(1) << i;
      all |= Word(1) << i;
    }
    // A byte allows what it would allow without its lowest item, less the moves of that item.
    for (int byte = 0; byte < layout.window_bytes; byte++, table += 256) {
      table[0] = all;
      for (int value = 1; value < 256; value++)
        table[value] = table[value & (value - 1)] & ~moves_of[byte * 8 + lowest_bit(value)];
    }
    // A tally allows the moves that keep within its room, and none if it can no longer be met.
    std::fill(table, table + layout.tally_bytes * 256, all);
    for (const TallyField& tally : layout.tallies) {
      int mask = (1 << tally.bits) - 1;
      Word by_uses[256] = {};
      for (int uses = position > tally.last ? tally.need : 0; uses <= mask; uses++)
        for (int i = 0; i < count; i++) {
          int added = moves[first + i].tally >> tally.shift & mask;
          by_uses[uses] |= Word(uses + added <= tally.room) << i;
        }
      for (int value = 0; value < 256; value++)
        table[tally.shift / 8 * 256 + value] &= by_uses[value >> tally.shift % 8 & mask];
    }
  }
};
