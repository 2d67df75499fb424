// Sets of pieces, and directed graphs that say which pieces stand in the way of which.
#pragma once

#include <array>
#include <cstdint>

namespace everyway::solids {

// A set of pieces, as a bitset of this many words.
template <int WORDS>
struct PieceSet {
  static constexpr int CAPACITY = 64 * WORDS;
  std::array<uint64_t, WORDS> words{};

  static PieceSet of(int piece) {
    PieceSet set;
    set.put(piece, true);
    return set;
  }

  bool has(int piece) const { return words[word(piece)] >> (piece & 63) & 1; }

  // Adds the piece if `value` is true, and removes it otherwise.
  void put(int piece, bool value) {
    uint64_t& bits = words[word(piece)];
    bits = (bits & ~(uint64_t(1) << (piece & 63))) | uint64_t(value) << (piece & 63);
  }

  // Returns the least member, or -1 if there is none.
  int first() const {
    for (int n = 0; n < WORDS; n++)
      if (words[n]) return 64 * n + __builtin_ctzll(words[n]);
    return -1;
  }

  int size() const {
    int members = 0;
    for (uint64_t bits : words) members += __builtin_popcountll(bits);
    return members;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int n = 0; n < WORDS; n++)
      for (uint64_t left = words[n]; left; left &= left - 1) visit(64 * n + __builtin_ctzll(left));
  }

  bool empty() const { return *this == PieceSet(); }
  bool operator==(const PieceSet& other) const {
    uint64_t difference = 0;
    for (int n = 0; n < WORDS; n++) difference |= words[n] ^ other.words[n];
    return !difference;
  }
  PieceSet operator|(PieceSet other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] |= words[n];
    return other;
  }
  PieceSet operator&(PieceSet other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] &= words[n];
    return other;
  }
  PieceSet operator-(PieceSet other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] = words[n] & ~other.words[n];
    return other;
  }

 private:
  static int word(int piece) { return WORDS == 1 ? 0 : piece >> 6; }
};

// A directed graph on the pieces, for one axis. An arc leads from a piece to each piece that it
// would push if it went forwards. A subset can move if no arc leaves it, so nothing can move if the
// graph is strongly connected.
template <class Pieces>
struct BlockingGraph {
  // The arcs from each piece, for going forwards and for going backwards.
  std::array<std::array<Pieces, Pieces::CAPACITY>, 2> arcs;

  // Records whether `other` blocks `piece` from going forwards.
  void put(int piece, int other, bool blocks) {
    arcs[0][piece].put(other, blocks);
    arcs[1][other].put(piece, blocks);
  }

  // Adds a piece, given the earlier pieces that block it from going forwards and backwards. This
  // overwrites the arcs of the last assembly, so pieces must be added in order.
  void add(int piece, const Pieces& ahead, const Pieces& behind) {
    arcs[0][piece] = ahead;
    arcs[1][piece] = behind;
    ahead.for_each([&](int other) { arcs[1][other].put(piece, true); });
    behind.for_each([&](int other) { arcs[0][other].put(piece, true); });
  }

  // Returns the piece together with all the pieces of `within` that must move along with it.
  Pieces pushed(int piece, const Pieces& within, bool backwards) const {
    Pieces left = within - Pieces::of(piece);
    for (Pieces latest = Pieces::of(piece); !latest.empty() && !left.empty();) {
      Pieces next;
      latest.for_each([&](int pusher) { next = next | arcs[backwards][pusher]; });
      latest = next & left;
      left = left - next;
    }
    return within - left;
  }

  // Returns the strongly connected component of the first piece of `within`.
  Pieces component(const Pieces& within) const {
    return pushed(within.first(), pushed(within.first(), within, false), true);
  }

  // Calls `visit` with each subset that can go forwards, including the empty set and the whole set.
  template <class Visit>
  void each_movable(const Pieces& undecided, Visit& visit, const Pieces& chosen = {}) const {
    const int piece = undecided.first();
    if (piece < 0) return visit(chosen);
    // If the piece stays, so do all that would push it. If it goes, so do all that it would push.
    each_movable(undecided - pushed(piece, undecided, true), visit, chosen);
    const Pieces along = pushed(piece, undecided, false);
    each_movable(undecided - along, visit, chosen | along);
  }
};

}  // namespace everyway::solids
