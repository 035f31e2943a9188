// Gives each of a host's values as the cell that a file would have for it.
#include "runtime/tables/host/host_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "support/text/strings.h"

namespace tare::io {
namespace {

bool bit_at(const void* bits, size_t index) {
  return ((static_cast<const uint8_t*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
}

void require_within(size_t first, size_t count, size_t size, const char* what) {
  if (first > size || count > size - first) {
    throw MalformedArray(fmt::format("an Arrow array has {} out of bounds", what));
  }
}

double from_half(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? fraction : 1024 + fraction, std::max(exponent, 1) - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits >> 15) != 0 ? -size : size;
}

template <class T>
Cell number_cell(T value, std::string& spelling) {
  const auto number = static_cast<double>(value);
  if (std::isnan(number)) return {};
  spelling.clear();
  fmt::format_to(std::back_inserter(spelling), "{}", +value);
  return {spelling, CellType::Number, number};
}

// `bytes` hold a signed whole number, lowest byte first.
std::string decimal_text(std::span<const char> bytes, int places) {
  std::vector<uint32_t> limbs(bytes.size() / sizeof(uint32_t));
  std::memcpy(limbs.data(), bytes.data(), bytes.size());
  const bool negative = (limbs.back() >> 31) != 0;
  if (negative) {
    bool carry = true;
    for (uint32_t& limb : limbs) {
      limb = ~limb + (carry ? 1 : 0);
      carry = carry && limb == 0;
    }
  }
  std::string backwards(std::max(-places, 0), '0');
  do {
    uint64_t rest = 0;
    for (size_t limb = limbs.size(); limb-- > 0;) {
      rest = rest << 32 | limbs[limb];
      limbs[limb] = static_cast<uint32_t>(rest / 10);
      rest %= 10;
    }
    backwards += static_cast<char>('0' + rest);
    while (!limbs.empty() && limbs.back() == 0) limbs.pop_back();
  } while (!limbs.empty() || std::ssize(backwards) <= places);
  if (places > 0) backwards.insert(backwards.begin() + places, '.');
  if (negative) backwards += '-';
  return {backwards.rbegin(), backwards.rend()};
}

std::string_view part_of(std::span<const char> block, size_t first, size_t count) {
  require_within(first, count, block.size(), "a text");
  return {block.data() + first, count};
}

// A view is a size, and then a short text itself, or a long one's start, block and offset.
std::string_view viewed_text(const HostArray& array, size_t index) {
  constexpr uint32_t kLongestInline = 12;
  const auto [size, start, block, offset] = array.item<std::array<uint32_t, 4>>(index);
  if (size <= kLongestInline) return {array.address(index) + sizeof size, size};
  require_within(block, 1, array.blocks.size(), "a text");
  return part_of(array.blocks[block], offset, size);
}

std::pair<const HostArray*, size_t> locate_in_union(const HostArray& array, size_t index) {
  const auto named = std::ranges::find(array.type_ids, array.item<uint8_t>(index));
  const auto part = static_cast<size_t>(named - array.type_ids.begin());
  require_within(part, 1, array.inner.size(), "a union's type");
  size_t position = array.skipped + index;
  if (!array.blocks.empty()) {
    position = HostArray{.items = array.blocks[0].data(), .stride = 4}.offset(position);
  }
  require_within(position, 1, array.inner[part].size, "a union's offset");
  return array.inner[part].locate(position);
}

}  // namespace

bool Gaps::at(size_t index) const {
  if (missing_bytes != nullptr) return missing_bytes[index] != 0;
  return present_bits != nullptr && !bit_at(present_bits, first_bit + index);
}

bool Gaps::any(size_t first, size_t end) const {
  bool found = false;
  for (size_t index = possible() ? first : end; index < end; ++index) found |= at(index);
  return found;
}

bool HostArray::flag(size_t index) const {
  return layout == ArrayLayout::BoolBits ? bit_at(items, skipped + index)
                                         : item<uint8_t>(index) != 0;
}

bool HostArray::holds_lists() const {
  if (layout == ArrayLayout::Union) return std::ranges::any_of(inner, &HostArray::holds_lists);
  return indexes ? inner.front().holds_lists() : !inner.empty();
}

std::pair<const HostArray*, size_t> HostArray::locate(size_t index) const {
  if (layout == ArrayLayout::Null || gaps.at(index)) return {};
  if (layout == ArrayLayout::Union) return locate_in_union(*this, index);
  if (!indexes) return {this, index};
  size_t position = 0;
  with_number_type(layout, [&]<class T>(T) { position = static_cast<size_t>(+item<T>(index)); });
  require_within(position, 1, inner.front().size, "a dictionary index");
  return inner.front().locate(position);
}

size_t HostArray::offset(size_t index) const {
  return stride == sizeof(uint32_t) ? item<uint32_t>(index) : item<uint64_t>(index);
}

std::pair<size_t, size_t> HostArray::list_range(size_t index) const {
  size_t first = (skipped + index) * parameter;
  size_t count = parameter;
  if (layout == ArrayLayout::ListOffsets) {
    first = offset(index);
    count = offset(index + 1) - first;
  } else if (layout == ArrayLayout::ListViews) {
    first = offset(index);
    count =
        HostArray{.items = blocks[0].data(), .skipped = skipped, .stride = stride}.offset(index);
  }
  require_within(first, count, inner.front().size, "a list");
  return {first, first + count};
}

Cell HostArray::cell(size_t index, std::string& spelling) const {
  Cell cell;
  switch (layout) {
    case ArrayLayout::TextPointers: {
      const char* text = item<const char*>(index);
      return {text == nullptr ? "" : trim(text)};
    }
    case ArrayLayout::TextOffsets:
      return {trim(part_of(blocks[0], offset(index), offset(index + 1) - offset(index)))};
    case ArrayLayout::TextViews:
      return {trim(viewed_text(*this, index))};
    case ArrayLayout::BoolBytes:
      if (item<uint8_t>(index) > 1) return number_cell(item<uint8_t>(index), spelling);
      [[fallthrough]];
    case ArrayLayout::BoolBits:
      return {flag(index) ? "true" : "false"};
    case ArrayLayout::Half:
      return number_cell(from_half(item<uint16_t>(index)), spelling);
    case ArrayLayout::Decimal:
      spelling = decimal_text({address(index), static_cast<size_t>(stride)}, parameter);
      cell = {spelling, CellType::Number};
      std::from_chars(spelling.data(), spelling.data() + spelling.size(), cell.number);
      return cell;
    default:
      with_number_type(layout, [&]<class T>(T) {
        using Shown = std::conditional_t<std::is_floating_point_v<T>, double, T>;
        cell = number_cell<Shown>(item<T>(index), spelling);
      });
      return cell;
  }
}

}  // namespace tare::io
