// Which pieces stand in the way of which: sets of pieces, and directed graphs on them.
#pragma once

#include <array>
#include <cstdint>

namespace everyway::solids {

template <int WORDS>
struct Set {
  static constexpr int CAPACITY = 64 * WORDS;
  std::array<uint64_t, WORDS> words{};

  static Set of(int piece) {
    Set set;
    set.put(piece, true);
    return set;
  }

  bool has(int piece) const { return words[word(piece)] >> (piece & 63) & 1; }

  void put(int piece, bool value) {
    uint64_t& own = words[word(piece)];
    own = (own & ~(uint64_t(1) << (piece & 63))) | uint64_t(value) << (piece & 63);
  }

  // The least member, or -1 if there is none.
  int first() const {
    for (int n = 0; n < WORDS; n++)
      if (words[n]) return 64 * n + __builtin_ctzll(words[n]);
    return -1;
  }

  int size() const {
    int members = 0;
    for (uint64_t own : words) members += __builtin_popcountll(own);
    return members;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int n = 0; n < WORDS; n++)
      for (uint64_t left = words[n]; left; left &= left - 1) visit(64 * n + __builtin_ctzll(left));
  }

  bool empty() const { return *this == Set(); }
  bool operator==(const Set& other) const {
    uint64_t difference = 0;
    for (int n = 0; n < WORDS; n++) difference |= words[n] ^ other.words[n];
    return !difference;
  }
  Set operator|(Set other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] |= words[n];
    return other;
  }
  Set operator&(Set other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] &= words[n];
    return other;
  }
  Set operator-(Set other) const {
    for (int n = 0; n < WORDS; n++) other.words[n] = words[n] & ~other.words[n];
    return other;
  }

 private:
  static int word(int piece) { return WORDS == 1 ? 0 : piece >> 6; }
};

// An arc leads from a piece to each one that it would push along, if it went forwards on one axis.
// A subset can move if no arc leaves it, so nothing can if the graph is strongly connected.
template <class Pieces>
struct Blocking {
  // The arcs from each piece, for going forwards and for going backwards.
  std::array<std::array<Pieces, Pieces::CAPACITY>, 2> arcs;

  void put(int piece, int other, bool blocks) {
    arcs[0][piece].put(other, blocks);
    arcs[1][other].put(piece, blocks);
  }

  // Starts a piece afresh, with its arcs to and from the earlier ones. Those to later ones follow.
  void add(int piece, const Pieces& ahead, const Pieces& behind) {
    arcs[0][piece] = ahead, arcs[1][piece] = behind;
    ahead.for_each([&](int other) { arcs[1][other].put(piece, true); });
    behind.for_each([&](int other) { arcs[0][other].put(piece, true); });
  }

  // The piece with all that must move along with it.
  Pieces pushed(int piece, const Pieces& within, bool backwards) const {
    Pieces left = within - Pieces::of(piece);
    for (Pieces latest = Pieces::of(piece); !latest.empty() && !left.empty();) {
      Pieces next;
      latest.for_each([&](int own) { next = next | arcs[backwards][own]; });
      latest = next & left, left = left - next;
    }
    return within - left;
  }

  // The strongly connected component of the first piece.
  Pieces component(const Pieces& within) const {
    return pushed(within.first(), pushed(within.first(), within, false), true);
  }

  // Visits each subset that can go forwards, the empty and the whole one too.
  template <class Visit>
  void each_movable(const Pieces& undecided, Visit& visit, const Pieces& chosen = {}) const {
    const int piece = undecided.first();
    if (piece < 0) return visit(chosen);
    each_movable(undecided - pushed(piece, undecided, true), visit, chosen);
    const Pieces along = pushed(piece, undecided, false);
    each_movable(undecided - along, visit, chosen | along);
  }
};

}  // namespace everyway::solids
