// The entry to the kernel. On x86-64 it compiles the algorithms for two kinds of CPU and chooses at
// run time, so that one wheel runs anywhere and is fast where it can be. That costs build time and
// size. The files of the algorithms have no include guards, as each is read into several
// namespaces.
#pragma once
#include "layout.hpp"
#include "limbs.hpp"
#include "pruning.hpp"
#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

// The functions between BEGIN and END may use the instructions that `cpu` names.
#define EVERYWAY_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define EVERYWAY_BEGIN(cpu) \
  EVERYWAY_PRAGMA(clang attribute push(__attribute__((target(cpu))), apply_to = function))
#define EVERYWAY_END EVERYWAY_PRAGMA(clang attribute pop)
#else
#define EVERYWAY_BEGIN(cpu) EVERYWAY_PRAGMA(GCC push_options) EVERYWAY_PRAGMA(GCC target(cpu))
#define EVERYWAY_END EVERYWAY_PRAGMA(GCC pop_options)
#endif

namespace everyway {
// The algorithms, which Python passes as numbers. SCAN takes the items in the order in which
// they are written, and GREEDY_SCAN in the greedy order of layout.hpp.
enum Algorithm { FEWEST, SCAN, GREEDY_SCAN };

namespace portable {
#include "algorithms.hpp"
}

#ifdef __x86_64__
#define EVERYWAY_AVX2
EVERYWAY_BEGIN("popcnt,bmi,bmi2,avx2")
namespace avx2 {
#include "algorithms.hpp"
}
EVERYWAY_END

// Asks the CPU whether it has the instructions of that build. __builtin_cpu_supports is not used,
// because under Zig it denies them on some CPUs that have them.
inline bool has_avx2() {
  auto has_all = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_POPCNT | bit_AVX | bit_OSXSAVE))
    return false;
  // The system must save the registers of SSE and AVX when it switches threads.
  constexpr unsigned SSE_AND_AVX_STATE = 0b110;
  asm volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return has_all(a, SSE_AND_AVX_STATE) && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
         has_all(b, bit_BMI | bit_BMI2 | bit_AVX2);
}

// Says whether to run the build for AVX2. EVERYWAY_CPU=portable forbids it, so that one machine can
// test both.
inline bool uses_avx2() {
  static const bool is_possible = has_avx2();  // The question is slow in a virtual machine.
  const char* limit = std::getenv("EVERYWAY_CPU");
  bool is_allowed = !limit || std::strcmp(limit, "portable");
  return is_allowed && is_possible;
}
#else
namespace avx2 = portable;
inline bool uses_avx2() { return false; }
#endif

// Returns a searcher, or null if the algorithm does not suit the cover. The cover must outlive it.
inline Searcher* new_searcher(const Cover& cover, const Part& part, int algorithm,
                              size_t cache_size) {
  // Fewest keeps a bit for each item and option, so this bounds its matrix to 500 MB.
  constexpr double MAX_MATRIX_BITS = 4e9;
  auto new_scan = uses_avx2() ? avx2::new_scan : portable::new_scan;
  if (algorithm != FEWEST) return new_scan(cover, part, algorithm == GREEDY_SCAN, cache_size);
  if (double(cover.need.size()) * double(cover.options.size()) > MAX_MATRIX_BITS) return nullptr;
  if (uses_avx2()) return new avx2::Fewest(cover, part);
  return new portable::Fewest(cover, part);
}

// Returns a counter, or null if the algorithm does not suit the cover. Its layers may take `bytes`,
// and `keep` keeps them all, so that it can give solutions by rank.
inline CoverCounter* new_counter(const Cover& cover, const Part& part, bool greedy, size_t bytes,
                                 bool keep) {
  auto new_frontier = uses_avx2() ? avx2::new_frontier : portable::new_frontier;
  return new_frontier(cover, part, greedy, bytes, keep);
}
}  // namespace everyway
