// Which rows a `Share` holds.
#pragma once

#include <algorithm>
#include <cstddef>

#include "runtime/engine/schedule/options.h"

namespace tare {

struct RowRange {
  size_t first = 0;
  size_t size = 0;
};

// The shares differ in size by one row at most.
inline RowRange rows_in(Share share, size_t total) {
  const size_t each = total / share.count;
  const size_t spare = total % share.count;
  return {(share.index * each) + std::min(share.index, spare),
          share.index < spare ? each + 1 : each};
}

}  // namespace tare
