// Plain breadth-first searches with a hash set, for the benchmark. The argument is "pancakes" or
// "cube". It prints the number of states that are farthest from the solved one.
#include <cstdint>
#include <cstdio>
#include <string>
#include <unordered_set>
#include <vector>

using State = uint64_t;

template <class Successors>
size_t farthest(State solved, Successors successors) {
  std::unordered_set<State> seen{solved};
  for (std::vector<State> layer{solved}, next;; layer.swap(next), next.clear()) {
    for (State state : layer)
      successors(state, [&](State after) {
        if (seen.insert(after).second) next.push_back(after);
      });
    if (next.empty()) return layer.size();
  }
}

// Each of ten pancakes takes four bits.
size_t pancakes() {
  return farthest(0x9876543210, [](State state, auto visit) {
    State flipped = state & 15;
    for (int size = 2; size <= 10; size++) {
      flipped = flipped << 4 | (state >> 4 * (size - 1) & 15);
      visit(state >> 4 * size << 4 * size | flipped);
    }
  });
}

// Each corner takes a byte, with its number in the low half and its twist in the high half.
size_t cube() {
  static const int rings[3][4] = {{0, 1, 2, 3}, {0, 3, 7, 4}, {1, 0, 4, 5}};
  static const int twists[3][4] = {{0, 0, 0, 0}, {1, 2, 1, 2}, {1, 2, 1, 2}};
  return farthest(0x0706050403020100, [](State state, auto visit) {
    for (int face = 0; face < 3; face++) {
      State after = state;
      for (int times = 0; times < 3; times++) {
        State before = after;
        for (int n = 0; n < 4; n++) {
          State corner = before >> 8 * rings[face][n] & 255;
          corner = (corner + 16 * twists[face][n]) % 48;
          int shift = 8 * rings[face][(n + 1) % 4];
          after = (after & ~(State(255) << shift)) | corner << shift;
        }
        visit(after);
      }
    }
  });
}

int main(int, char** words) {
  std::printf("found %zu\n", words[1] == std::string("cube") ? cube() : pancakes());
}
