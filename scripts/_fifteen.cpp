// Plain IDA* with Manhattan distance: the length and number of the shortest plays of a 15-puzzle.
// The arguments are the tiles in reading order, with 0 for the blank. The goal is 0, 1, 2 and on.
#include <cstdio>
#include <cstdlib>
int b[16], D[16][16];
long ways;
void go(int z, int from, int h, int left) {
  if (!h) {
    ways++;
    return;
  }
  for (int q :
       (int[]){z > 3 ? z - 4 : -1, z < 12 ? z + 4 : -1, z & 3 ? z - 1 : -1, ~z & 3 ? z + 1 : -1}) {
    if (q < 0 || q == from) continue;
    int t = b[q], g = h + D[t][z] - D[t][q];
    if (g < left) {
      b[z] = t;
      go(q, z, g, left - 1);
      b[q] = t;
    }
  }
}
int main(int, char** v) {
  int z, h = 0;
  for (int i = 0; i < 256; i++)
    D[i / 16][i % 16] = abs(i / 64 - i % 16 / 4) + abs(i / 16 % 4 - i % 4);
  for (int i = 0; i < 16; i++)
    if ((b[i] = atoi(v[i + 1]))) h += D[b[i]][i];
    else z = i;
  for (int n = h;; n += 2) {
    go(z, -1, h, n);
    if (ways) return !printf("%d moves, plays %ld\n", n, ways);
  }
}
