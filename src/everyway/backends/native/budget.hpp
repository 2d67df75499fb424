// The limit on the memory that the tables of one count may take.
#pragma once
#include <cstddef>
#include <cstdlib>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace everyway {

// An account of the bytes that a count has allocated, with a limit.
//
// The system's allocator may keep blocks that were freed, and those count against the limit too. So
// they are returned to the system whenever they might not fit beside the tables.
class MemoryBudget {
  // A block of fewer bytes than this is likely to reuse freed memory, so it is not worth a trim.
  static constexpr size_t LARGE_BLOCK = 1 << 18;
  // The freed bytes that the allocator may still hold. An earlier count may have left any number.
  size_t kept = size_t(-1) / 2;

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

  // Records that a block was freed.
  void give_back(size_t bytes) {
    used -= bytes;
    kept += bytes;
  }
};
}  // namespace everyway
