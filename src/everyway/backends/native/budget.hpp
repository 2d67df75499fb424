// The memory that the tables of one count may take.
#pragma once
#include <cstddef>
#include <cstdlib>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace everyway {

// The allocator may keep the blocks that we free, and those count against the limit too. So they
// are returned to the system whenever they might no longer fit beside the tables.
class Budget {
  static constexpr size_t LARGE_BLOCK = 1 << 18;  // bytes; smaller ones reuse what was freed
  size_t kept = size_t(-1) / 2;                   // unknown at first: an earlier count may have run

 public:
  size_t used = 0, limit = 0;  // in bytes

  // Books a block before it is allocated. Throws bad_alloc if it exceeds the limit.
  void take(size_t bytes) {
    if (used + bytes > limit) throw std::bad_alloc();
    used += bytes;
    if (bytes < LARGE_BLOCK || used + kept <= limit) return;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    kept = 0;
  }

  void give_back(size_t bytes) { used -= bytes, kept += bytes; }
};
}  // namespace everyway
