// Finds each column's layout from its format, and points it at the buffers of each batch.
#include "runtime/tables/host/from_arrow.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/tables/cells/list_text.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/system_error.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

using enum ArrayLayout;
using Batches = std::vector<ArrowOwner<ArrowArray>>;

struct ArrowFormat {
  std::string_view format;
  ArrayLayout layout;
  int stride;
};

// Bytes are read as text, which is checked to be UTF-8 anyway.
constexpr auto kArrowFormats = std::to_array<ArrowFormat>({
    {"n", Null, 0},         {"b", BoolBits, 0},    {"c", Int8, 1},        {"C", Uint8, 1},
    {"s", Int16, 2},        {"S", Uint16, 2},      {"i", Int32, 4},       {"I", Uint32, 4},
    {"l", Int64, 8},        {"L", Uint64, 8},      {"e", Half, 2},        {"f", Float, 4},
    {"g", Double, 8},       {"u", TextOffsets, 4}, {"U", TextOffsets, 8}, {"z", TextOffsets, 4},
    {"Z", TextOffsets, 8},  {"vu", TextViews, 16}, {"vz", TextViews, 16}, {"+l", ListOffsets, 4},
    {"+L", ListOffsets, 8}, {"+vl", ListViews, 4}, {"+vL", ListViews, 8},
});
// Far more than any decimal has digits, and too few to leave the range of a number.
constexpr size_t kMostDecimalPlaces = 200;

void require(bool sound, std::string_view fault) {
  if (!sound) throw MalformedArray(std::string(fault));
}

std::string_view format_of(const ArrowSchema* schema) {
  require(schema != nullptr && schema->format != nullptr, "an Arrow schema has no format");
  return schema->format;
}

template <class Struct>
const Struct* child_of(const Struct& parent, size_t index) {
  require(std::cmp_less(index, parent.n_children) && parent.children != nullptr &&
              parent.children[index] != nullptr,
          "an Arrow array or schema lacks a child");
  return parent.children[index];
}

// From "PRECISION,PLACES" or "PRECISION,PLACES,BITS".
std::optional<HostArray> decimal_layout(std::string_view numbers) {
  std::vector<std::string_view> parts = split_list(numbers, ",");
  if (parts.size() < 2) return {};
  const int sign = take(parts[1], "-") ? -1 : 1;
  const std::optional<size_t> places = parse_count(parts[1]);
  const size_t bits = parts.size() > 2 ? parse_count(parts[2]).value_or(0) : 128;
  if (!places || *places > kMostDecimalPlaces || bits == 0 || bits % 32 != 0) return {};
  return HostArray{.layout = Decimal,
                   .stride = static_cast<ptrdiff_t>(bits / 8),
                   .parameter = sign * static_cast<int>(*places)};
}

// From "ID,ID,...".
std::optional<HostArray> union_layout(std::string_view ids, bool dense) {
  HostArray array{.layout = Union, .stride = 1, .parameter = dense ? 1 : 0};
  for (const std::string_view text : split_list(ids, ",")) {
    const std::optional<size_t> id = parse_count(text);
    if (!id || !std::in_range<int8_t>(*id)) return {};
    array.type_ids.push_back(static_cast<uint8_t>(*id));
  }
  return array;
}

std::optional<HostArray> outer_layout(std::string_view format) {
  if (take(format, "+ud:")) return union_layout(format, true);
  if (take(format, "+us:")) return union_layout(format, false);
  if (take(format, "d:")) return decimal_layout(format);
  if (take(format, "+w:")) {
    const std::optional<size_t> count = parse_count(format);
    if (!count || !std::in_range<int>(*count)) return {};
    return HostArray{.layout = FixedLists, .parameter = static_cast<int>(*count)};
  }
  const auto* known = std::ranges::find(kArrowFormats, format, &ArrowFormat::format);
  if (known == kArrowFormats.end()) return {};
  return HostArray{.layout = known->layout, .stride = known->stride};
}

std::string contents_of(std::string_view format) {
  if (format.starts_with('t')) return "dates, times or durations";
  if (format.starts_with("w:")) return "objects";
  if (format == "+s" || format == "+m") return "records";
  return fmt::format("values of the Arrow format `{}`", excerpt(format));
}

// An array with no values yet. If it cannot be read, `unreadable` says what it holds.
HostArray layout_of(const ArrowSchema* schema, std::string& unreadable) {
  const std::string_view format = format_of(schema);
  std::optional<HostArray> array = outer_layout(format);
  if (!array) {
    unreadable = contents_of(format);
    return {};
  }
  if (schema->dictionary != nullptr) {
    require(array->layout >= Int8 && array->layout <= Uint64,
            "an Arrow dictionary's indexes are not whole numbers");
    array->indexes = true;
    array->inner.push_back(layout_of(schema->dictionary, unreadable));
  } else if (array->layout == Union) {
    for (size_t part = 0; part < array->type_ids.size() && unreadable.empty(); ++part) {
      array->inner.push_back(layout_of(child_of(*schema, part), unreadable));
    }
  } else if (format.starts_with('+')) {
    array->inner.push_back(layout_of(child_of(*schema, 0), unreadable));
    if (array->inner.front().holds_lists())
      unreadable = "lists of lists";
    else if (!unreadable.empty())
      unreadable.insert(0, "lists of ");
  }
  return std::move(*array);
}

const char* buffer_of(const ArrowArray& array, int64_t index, bool needed = true) {
  const bool listed = index < array.n_buffers && array.buffers != nullptr;
  const void* buffer = listed ? array.buffers[index] : nullptr;
  require(buffer != nullptr || !needed, "an Arrow array lacks a buffer");
  return static_cast<const char*>(buffer);
}

Gaps gaps_of(const ArrowArray& array, size_t skipped) {
  if (array.null_count == 0) return {};
  return {reinterpret_cast<const uint8_t*>(buffer_of(array, 0, array.null_count > 0)), skipped};
}

// After the views come their blocks, and last the sizes of those.
std::vector<std::span<const char>> blocks_of_views(const ArrowArray& array) {
  std::vector<std::span<const char>> blocks;
  for (int64_t buffer = 2; buffer + 1 < array.n_buffers; ++buffer) {
    const HostArray sizes{.items = buffer_of(array, array.n_buffers - 1), .stride = 8};
    const size_t size = sizes.offset(blocks.size());
    blocks.emplace_back(buffer_of(array, buffer, size > 0), size);
  }
  return blocks;
}

// Leaves out the first `skipped` values, as the parent's offset asks.
void point_at(HostArray& view, const ArrowArray* from, int64_t skipped = 0) {
  require(from != nullptr, "an Arrow array lacks its dictionary");
  const ArrowArray& array = *from;
  require(array.offset >= 0 && array.length >= skipped,
          "an Arrow array has a bad length or offset");
  view.size = array.length - skipped;
  if (view.size == 0 || view.layout == Null) return;
  view.skipped = array.offset + skipped;
  if (view.layout == Union) {
    view.items = buffer_of(array, 0);
    if (view.parameter == 1) {
      view.blocks.emplace_back(buffer_of(array, 1), (view.skipped + view.size) * sizeof(int32_t));
    }
    for (size_t part = 0; part < view.inner.size(); ++part) {
      point_at(view.inner[part], child_of(array, part));
    }
    return;
  }
  view.gaps = gaps_of(array, view.skipped);
  if (view.layout != FixedLists) view.items = buffer_of(array, 1);
  if (view.layout == TextOffsets) {
    const size_t size = view.offset(view.size);
    view.blocks.emplace_back(buffer_of(array, 2, size > 0), size);
  }
  if (view.layout == TextViews) view.blocks = blocks_of_views(array);
  if (view.layout == ListViews) {
    view.blocks.emplace_back(buffer_of(array, 2), (view.skipped + view.size) * view.stride);
  }
  if (!view.inner.empty()) {
    point_at(view.inner.front(), view.indexes ? array.dictionary : child_of(array, 0));
  }
}

// Metadata is a count of pairs, and then each key and value after its size.
bool measures_percent(const char* metadata) {
  if (metadata == nullptr) return false;
  const auto take_size = [&] {
    const auto size = HostArray{.items = metadata}.item<int32_t>(0);
    require(size >= 0, "an Arrow schema has bad metadata");
    metadata += sizeof size;
    return static_cast<size_t>(size);
  };
  const auto take_text = [&] {
    const size_t size = take_size();
    return std::string_view(std::exchange(metadata, metadata + size), size);
  };
  for (size_t pairs = take_size(); pairs > 0; --pairs) {
    const std::string_view key = take_text();
    const std::string_view value = take_text();
    if (key == "measure") return value == "%";
  }
  return false;
}

HostTable::Chunk chunk_of(const ArrowArray& batch, const std::vector<HostArray>& layouts) {
  require(batch.length >= 0 && batch.offset >= 0, "an Arrow array has a bad length or offset");
  require(batch.n_children == std::ssize(layouts),
          "an Arrow array and its schema have different numbers of columns");
  HostTable::Chunk chunk{static_cast<size_t>(batch.length), gaps_of(batch, batch.offset), layouts};
  for (size_t column = 0; column < layouts.size(); ++column) {
    point_at(chunk.arrays[column], child_of(batch, column), batch.offset);
    require(chunk.arrays[column].size >= chunk.rows, "an Arrow column is shorter than its table");
  }
  return chunk;
}

std::shared_ptr<const HostTable> table_of(const ArrowSchema& schema, Batches batches) {
  require(format_of(&schema) == "+s",
          "the Arrow data is a single column, where a struct array or record batch is needed");
  auto table = std::make_shared<HostTable>();
  std::vector<HostArray> layouts;
  for (int64_t index = 0; index < schema.n_children; ++index) {
    const ArrowSchema* field = child_of(schema, index);
    HostTable::Column& column = table->columns.emplace_back();
    column.name = field->name == nullptr ? "" : field->name;
    const HostArray layout = layout_of(field, column.unreadable);
    column.lists = layout.holds_lists();
    column.percentages = measures_percent(field->metadata);
    layouts.push_back(column.unreadable.empty() ? layout : HostArray{});
  }
  for (ArrowOwner<ArrowArray>& batch : batches) {
    if (batch.get()->length != 0) table->chunks.push_back(chunk_of(*batch.get(), layouts));
  }
  table->owner = std::make_shared<const Batches>(std::move(batches));
  return table;
}

template <class Struct>
ArrowOwner<Struct> pull(ArrowArrayStream* stream, int (*get)(ArrowArrayStream*, Struct*)) {
  require(get != nullptr, "the Arrow stream lacks a callback");
  Struct next{};
  int code = 0;
  const char* cause = nullptr;
  on_callers_stack([&] {
    code = get(stream, &next);
    if (code != 0 && stream->get_last_error != nullptr) cause = stream->get_last_error(stream);
  });
  if (code == 0) return ArrowOwner(&next);

  throw Error(error(fmt::format("cannot read the Arrow stream: {}",
                                cause == nullptr ? system_cause(code) : printable(cause))));
}

}  // namespace

std::shared_ptr<const HostTable> table_from_arrow(ArrowOwner<ArrowSchema> schema,
                                                  ArrowOwner<ArrowArray> array) {
  require(schema.holds() && array.holds(), "the Arrow schema or array was already released");
  Batches batches;
  batches.push_back(std::move(array));
  return table_of(*schema.get(), std::move(batches));
}

std::shared_ptr<const HostTable> table_from_arrow(ArrowOwner<ArrowArrayStream> stream) {
  require(stream.holds(), "the Arrow stream was already released");
  ArrowOwner schema = pull(stream.get(), stream.get()->get_schema);
  Batches batches;
  while (true) {
    ArrowOwner batch = pull(stream.get(), stream.get()->get_next);
    if (!batch.holds()) return table_of(*schema.get(), std::move(batches));
    batches.push_back(std::move(batch));
  }
}

}  // namespace tare::io
