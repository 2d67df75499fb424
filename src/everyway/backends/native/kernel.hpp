// The entry to the kernel. On x86-64 it compiles the methods for three kinds of CPU and chooses at
// run time, so that one wheel runs anywhere and is fast where it can be. That costs build time and
// size. The files of the methods have no include guards, as each is read into several namespaces.
#pragma once
#include "layout.hpp"
#ifdef __x86_64__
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
enum class Cpu { PORTABLE, AVX2, AVX512 };

// Python passes these as numbers. The two scans take the items in their own or the greedy order.
enum Method { FEWEST, SCAN, GREEDY_SCAN };

namespace portable {
#include "methods.hpp"
}

#ifdef __x86_64__
EVERYWAY_BEGIN("popcnt,bmi,bmi2,avx2")
namespace avx2 {
#include "methods.hpp"
}
EVERYWAY_END

// Only Fewest gains from counting bits in vectors.
#define EVERYWAY_AVX512
EVERYWAY_BEGIN("popcnt,bmi,bmi2,avx2,avx512f,avx512vl,avx512dq,avx512bw,avx512vpopcntdq")
namespace avx512 {
using avx2::count_bits, avx2::lowest_bit, avx2::bit_length;
#include "fewest.hpp"
}  // namespace avx512
EVERYWAY_END

// Returns the best build that this CPU can run. EVERYWAY_CPU=portable or avx2 holds the choice
// down, so that one machine can test all three.
inline Cpu best_cpu() {
  const char* limit = std::getenv("EVERYWAY_CPU");
  auto held_to = [&](const char* name) { return limit && !std::strcmp(limit, name); };
  bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vpopcntdq");
  if (!has_avx2 || held_to("portable")) return Cpu::PORTABLE;
  return !has_avx512 || held_to("avx2") ? Cpu::AVX2 : Cpu::AVX512;
}
#else
namespace avx2 = portable;
namespace avx512 = portable;
inline Cpu best_cpu() { return Cpu::PORTABLE; }
#endif

// Returns a searcher, or null if the method does not suit the cover. The cover must outlive it.
inline Searcher* new_searcher(const Cover& cover, const Part& part, int method, size_t cache_size) {
  // Fewest keeps a bit for each item and option, so this bounds its matrix to 500 MB.
  constexpr double MAX_MATRIX_BITS = 4e9;
  Cpu cpu = best_cpu();
  auto new_scan = cpu == Cpu::PORTABLE ? portable::new_scan : avx2::new_scan;
  if (method != FEWEST) return new_scan(cover, part, method == GREEDY_SCAN, cache_size);
  if (double(cover.need.size()) * double(cover.options.size()) > MAX_MATRIX_BITS) return nullptr;
  if (cpu == Cpu::AVX512) return new avx512::Fewest(cover, part);
  if (cpu == Cpu::AVX2) return new avx2::Fewest(cover, part);
  return new portable::Fewest(cover, part);
}

// Returns a counter, or null if the method does not suit the cover. Its layers may take `bytes`,
// and `keep` keeps them all, so that it can give solutions by rank.
inline Counter* new_counter(const Cover& cover, const Part& part, bool greedy, size_t bytes,
                            bool keep) {
  auto new_frontier = best_cpu() == Cpu::PORTABLE ? portable::new_frontier : avx2::new_frontier;
  return new_frontier(cover, part, greedy, bytes, keep);
}
}  // namespace everyway
