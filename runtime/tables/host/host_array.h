// A view of some of a host's values, in any of the layouts that can be read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "runtime/tables/cells/cell.h"

namespace tare::io {

// The host's arrays break the rules of their own layout.
class MalformedArray : public std::invalid_argument {
 public:
  using invalid_argument::invalid_argument;
};

enum class ArrayLayout : uint8_t {
  Null,
  Int8,
  Int16,
  Int32,
  Int64,
  Uint8,
  Uint16,
  Uint32,
  Uint64,
  Half,
  Float,
  Double,
  Decimal,
  BoolBytes,
  BoolBits,
  TextPointers,
  TextOffsets,
  TextViews,
  // `inner` holds the items of the lists.
  ListOffsets,
  ListViews,
  FixedLists,
  // Each value is in one of `inner`, which its byte in `items` names.
  Union,
};

// Which values are missing. Arrow has a bit for those present; a plain array, a byte for the rest.
struct Gaps {
  const uint8_t* present_bits = nullptr;
  size_t first_bit = 0;
  const uint8_t* missing_bytes = nullptr;

  bool possible() const { return present_bits != nullptr || missing_bytes != nullptr; }
  bool at(size_t index) const;
  bool any(size_t first, size_t end) const;
};

struct HostArray {
  ArrayLayout layout = ArrayLayout::Null;
  size_t size = 0;
  Gaps gaps;
  // Values, offsets or views, of which the first `skipped` are not part of the array.
  const void* items = nullptr;
  size_t skipped = 0;
  ptrdiff_t stride = 0;
  // The digits after a decimal's point, the items in a fixed list, or 1 for a dense union.
  int parameter = 0;
  // The bytes of texts, the sizes of list views, or the offsets of a dense union.
  std::vector<std::span<const char>> blocks;
  // Its whole numbers are positions in `inner`.
  bool indexes = false;
  std::vector<HostArray> inner;  // one at most, but for a union
  // The byte that names each part of a union.
  std::vector<uint8_t> type_ids;

  const char* address(size_t index) const {
    return static_cast<const char*>(items) + static_cast<ptrdiff_t>(skipped + index) * stride;
  }
  template <class T>
  T item(size_t index) const {
    T value;
    std::memcpy(static_cast<void*>(&value), address(index), sizeof(T));
    return value;
  }
  bool flag(size_t index) const;
  bool holds_lists() const;

  // The array and position that hold the value, past any dictionary or union; no array if it is
  // missing.
  std::pair<const HostArray*, size_t> locate(size_t index) const;
  // These three take what `locate` gives. A number's text is put in `spelling`.
  Cell cell(size_t index, std::string& spelling) const;
  std::pair<size_t, size_t> list_range(size_t index) const;
  size_t offset(size_t index) const;
};

// Calls `visit(T{})` with the type of a layout of machine numbers, and says whether it is one.
template <class Visit>
bool with_number_type(ArrayLayout layout, const Visit& visit) {
  const auto as = [&](ArrayLayout its_layout, auto zero) {
    if (layout == its_layout) visit(zero);
    return layout == its_layout;
  };
  return as(ArrayLayout::Double, double{}) || as(ArrayLayout::Float, float{}) ||
         as(ArrayLayout::Int64, int64_t{}) || as(ArrayLayout::Int32, int32_t{}) ||
         as(ArrayLayout::Int16, int16_t{}) || as(ArrayLayout::Int8, int8_t{}) ||
         as(ArrayLayout::Uint64, uint64_t{}) || as(ArrayLayout::Uint32, uint32_t{}) ||
         as(ArrayLayout::Uint16, uint16_t{}) || as(ArrayLayout::Uint8, uint8_t{});
}

}  // namespace tare::io
