// Long numbers, held as 64-bit limbs with the lowest first.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace everyway {

// Sets `result` to the number times 2 to the power `places`.
inline void shift_left(const uint64_t* number, size_t limbs, size_t places,
                       std::vector<uint64_t>& result) {
  result.assign(limbs + places / 64 + 1, 0);
  uint64_t* out = &result[places / 64];
  for (size_t i = 0; i < limbs; i++) {
    out[i] |= number[i] << places % 64;
    out[i + 1] = number[i] >> 1 >> (63 - places % 64);
  }
}
}  // namespace everyway
