// Counts the plays of English peg solitaire, as a hand-written rival for the benchmark. It is a
// breadth-first search that holds a 7x7 board in 64 bits, and keeps one board of each symmetry
// class.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <sys/resource.h>
using u64 = uint64_t;
// For a symmetry, a row and the pegs in that row: the image of those pegs.
static u64 image[8][7][128];
static bool hole(int r, int c) {
  return r >= 0 && r < 7 && c >= 0 && c < 7 && ((r > 1 && r < 5) || (c > 1 && c < 5));
}
static u64 bit(int r, int c) { return 1ull << (7 * r + c); }
// Returns the least image of the board under the eight symmetries.
static u64 least(u64 b) {
  u64 best = b;
  for (int g = 1; g < 8; g++) {
    u64 m = 0;
    for (int r = 0; r < 7; r++) m |= image[g][r][b >> 7 * r & 127];
    best = std::min(best, m);
  }
  return best;
}
// A board with the number of plays to it. That can overflow only in dead ends; the answer fits.
struct Slot {
  u64 board, ways;
};
// A hash table of boards, with open addressing.
struct Table {
  std::vector<Slot> slots = std::vector<Slot>(16);
  size_t size = 0;
  Slot& find(u64 b) {
    size_t mask = slots.size() - 1, i = (b * 0x9E3779B97F4A7C15ull) >> 32 & mask;
    while (slots[i].board && slots[i].board != b) i = (i + 1) & mask;
    return slots[i];
  }
  void add(u64 b, u64 ways) {
    if (2 * size > slots.size()) {
      std::vector<Slot> old(2 * slots.size());
      old.swap(slots);
      for (auto& s : old)
        if (s.board) find(s.board) = s;
    }
    Slot& s = find(b);
    size += !s.board, s.board = b, s.ways += ways;
  }
};
int main() {
  u64 full = 0;
  std::vector<std::pair<u64, u64>> jumps;
  for (int r = 0; r < 7; r++)
    for (int c = 0; c < 7; c++)
      if (hole(r, c)) {
        full |= bit(r, c);
        for (auto [a, b] : {std::pair{0, 1}, {1, 0}, {0, -1}, {-1, 0}})
          if (hole(r + 2 * a, c + 2 * b)) {
            u64 two = bit(r, c) | bit(r + a, c + b);
            jumps.push_back({two, two | bit(r + 2 * a, c + 2 * b)});
          }
        for (int g = 0; g < 8; g++)
          for (int row = 0; row < 128; row++)
            if (row >> c & 1) {
              int y = g & 1 ? 6 - r : r, x = g & 2 ? 6 - c : c;
              image[g][r][row] |= g & 4 ? bit(x, y) : bit(y, x);
            }
      }
  Table layer;
  layer.add(full ^ bit(3, 3), 1);
  size_t states = 1, widest = 1;
  for (int t = 0; t < 31; t++) {
    Table next;
    for (auto& s : layer.slots)
      if (s.board)
        for (auto [two, three] : jumps)
          if ((s.board & three) == two) next.add(least(s.board ^ three), s.ways);
    layer = std::move(next);
    states += layer.size, widest = std::max(widest, layer.size);
  }
  rusage u;
  getrusage(RUSAGE_SELF, &u);
  printf("plays %lu states %zu widest %zu cpu %.2f MB %ld\n", layer.find(bit(3, 3)).ways, states,
         widest,
         u.ru_utime.tv_sec + u.ru_stime.tv_sec + (u.ru_utime.tv_usec + u.ru_stime.tv_usec) / 1e6,
         u.ru_maxrss / 1024);
}
