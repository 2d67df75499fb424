// Compiles the methods twice on x86-64 and chooses at run time, so one wheel runs on any CPU.
#pragma once
#include "layout.hpp"

namespace everyway {
namespace portable {
#include "methods.hpp"
}

#ifdef __x86_64__
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("popcnt,bmi,bmi2,avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("popcnt,bmi,bmi2,avx2")
#endif
namespace modern {
#include "methods.hpp"
}
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
inline bool is_modern() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && !std::getenv("EVERYWAY_PORTABLE");
}
#else
namespace modern = portable;
inline bool is_modern() { return false; }
#endif

// Method 0 is Fewest; 1 is Scan in the items' own order, and 2 in the greedy one.
inline Searcher* new_searcher(const Cover& cover, const Part& part, int method, size_t cache_bytes) {
  return (is_modern() ? modern::new_searcher : portable::new_searcher)(cover, part, method, cache_bytes);
}

inline Counter* new_counter(const Cover& cover, const Part& part, bool greedy, size_t bytes, bool keep) {
  return (is_modern() ? modern::new_counter : portable::new_counter)(cover, part, greedy, bytes, keep);
}
}  // namespace everyway
