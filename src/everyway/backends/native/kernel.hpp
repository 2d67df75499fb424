// Compiles the methods three times on x86-64 and chooses at run time, so one wheel runs on any CPU.
#pragma once
#include "layout.hpp"

#define EVERYWAY_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define EVERYWAY_BEGIN(cpu) \
  EVERYWAY_PRAGMA(clang attribute push(__attribute__((target(cpu))), apply_to = function))
#define EVERYWAY_END EVERYWAY_PRAGMA(clang attribute pop)
#else
#define EVERYWAY_BEGIN(cpu) EVERYWAY_PRAGMA(GCC push_options) EVERYWAY_PRAGMA(GCC target(cpu))
#define EVERYWAY_END EVERYWAY_PRAGMA(GCC pop_options)
#endif

namespace everyway::portable {
#include "methods.hpp"
}

#ifdef __x86_64__
#include <immintrin.h>

EVERYWAY_BEGIN("popcnt,bmi,bmi2,avx2")
namespace everyway::avx2 {
#include "methods.hpp"
}
EVERYWAY_END

// Only Fewest gains from counting bits in vectors.
#define EVERYWAY_AVX512
EVERYWAY_BEGIN("popcnt,bmi,bmi2,avx2,avx512f,avx512vl,avx512dq,avx512bw,avx512vpopcntdq")
namespace everyway::avx512 {
using avx2::lowest, avx2::ones;
#include "endgame.hpp"
#include "fewest.hpp"
}
EVERYWAY_END

namespace everyway {
// EVERYWAY_CPU=portable or avx2 holds the choice down, so that one machine can test all three.
inline int cpu_level() {
  const char* wish = std::getenv("EVERYWAY_CPU");
  auto asks = [&](const char* name) { return wish && !std::strcmp(wish, name); };
  if (asks("portable") || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
    return 0;
  return 1 + (!asks("avx2") && __builtin_cpu_supports("avx512vpopcntdq") &&
              __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
              __builtin_cpu_supports("avx512bw"));
}
}  // namespace everyway
#else
namespace everyway {
namespace avx2 = portable;
namespace avx512 = portable;
inline int cpu_level() { return 0; }
}  // namespace everyway
#endif

namespace everyway {
// Method 0 is Fewest; 1 is Scan in the items' own order, and 2 in the greedy one.
inline Searcher* new_searcher(const Cover& cover, const Part& part, int method, size_t cache) {
  int level = cpu_level();
  if (method) return (level ? avx2::new_scan : portable::new_scan)(cover, part, method == 2, cache);
  if (double(cover.need.size()) * double(cover.options.size()) > 4e9) return nullptr;  // 500 MB
  if (level == 2) return new avx512::Fewest(cover, part);
  if (level == 1) return new avx2::Fewest(cover, part);
  return new portable::Fewest(cover, part);
}

inline Counter* new_counter(const Cover& cover, const Part& part, bool greedy, size_t bytes,
                            bool keep) {
  auto make = cpu_level() ? avx2::new_counter : portable::new_counter;
  return make(cover, part, greedy, bytes, keep);
}
}  // namespace everyway
