// Lays columns out as Arrow's buffers, then wraps them in structs that free themselves.
#include "runtime/embed/arrow/to_arrow.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/analysis/records/fields.h"

namespace tare::columnar {
namespace {

// One Arrow field with its data.
struct Laid {
  std::string name;
  std::string format;
  std::string metadata;
  size_t length = 0;
  size_t nulls = 0;
  std::vector<std::shared_ptr<const void>> buffers;
  std::vector<Laid> children;
};

template <class Items>
std::shared_ptr<const void> buffer_of(Items items) {
  if (items.empty()) items.resize(1);  // readers may refuse a null buffer
  const auto owner = std::make_shared<const Items>(std::move(items));
  return {owner, owner->data()};
}

std::shared_ptr<const void> bitmap(const std::vector<uint8_t>& bytes, uint8_t set_for) {
  std::vector<uint8_t> bits((bytes.size() + 7) / 8);
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] == set_for) bits[at / 8] |= static_cast<uint8_t>(1U << (at % 8));
  }
  return buffer_of(std::move(bits));
}

void add_offsets(Laid& laid, std::vector<int64_t> offsets, const char* usual, const char* large) {
  const bool is_large = offsets.back() > std::numeric_limits<int32_t>::max();
  laid.format = is_large ? large : usual;
  laid.buffers.push_back(is_large
                             ? buffer_of(std::move(offsets))
                             : buffer_of(std::vector<int32_t>(offsets.begin(), offsets.end())));
}

std::string metadata_of(const Format& format, std::string_view doc) {
  std::string bytes;
  const auto add_count = [&](size_t count) {
    const auto word = std::bit_cast<std::array<char, 4>>(static_cast<int32_t>(count));
    bytes.append(word.data(), word.size());
  };
  const std::array<std::string_view, 4> texts{"measure", records::measure_name(format), "doc", doc};
  add_count(texts.size() / 2);
  for (const std::string_view text : texts) {
    add_count(text.size());
    bytes += text;
  }
  return bytes;
}

Laid lay_out(const std::shared_ptr<const Cells>& cells, std::string name,
             std::string_view doc = {});

void lay_out_texts(const Cells& cells, Laid& laid) {
  std::vector<int64_t> offsets{0};
  std::string bytes;
  for (const std::string& text : cells.texts) offsets.push_back(std::ssize(bytes += text));
  add_offsets(laid, std::move(offsets), "u", "U");
  laid.buffers.push_back(buffer_of(std::move(bytes)));
}

void lay_out_lists(const Cells& cells, Laid& laid) {
  std::vector<int64_t> offsets{0};
  for (const Value& list : cells.values)
    offsets.push_back(offsets.back() + (list.is<List>() ? std::ssize(list.as<List>()) : 0));
  const auto items = std::make_shared<Cells>(cells.type.item(), offsets.back());
  size_t next = 0;
  for (const Value& list : cells.values) {
    if (!list.is<List>()) continue;
    for (const Value& item : list.as<List>()) items->put(next++, item);
  }
  add_offsets(laid, std::move(offsets), "+l", "+L");
  laid.children.push_back(lay_out(items, "item"));
}

void lay_out_records(const Cells& cells, Laid& laid) {
  laid.format = "+s";
  for (size_t index = 0; index < cells.type.parts->size(); ++index) {
    const auto field = std::make_shared<Cells>((*cells.type.parts)[index], cells.rows);
    for (size_t row = 0; row < cells.rows; ++row)
      field->put(row,
                 cells.is_missing(row) ? Value() : cells.values[row].as<Record>()[index].value);
    laid.children.push_back(lay_out(field, (*cells.type.names)[index]));
  }
}

Laid lay_out(const std::shared_ptr<const Cells>& cells, std::string name, std::string_view doc) {
  Laid laid{.name = std::move(name),
            .metadata = metadata_of(cells->type.format(), doc),
            .length = cells->rows,
            .nulls = static_cast<size_t>(std::ranges::count(cells->missing, 1))};
  laid.buffers.push_back(laid.nulls == 0 ? nullptr : bitmap(cells->missing, 0));
  switch (cells->kind) {
    case Kind::Number:
      laid.format = "g";
      laid.buffers.push_back(cells->rows == 0
                                 ? buffer_of(cells->numbers)
                                 : std::shared_ptr<const void>(cells, cells->numbers.data()));
      break;
    case Kind::Bool:
      laid.format = "b";
      laid.buffers.push_back(bitmap(cells->bools, 1));
      break;
    case Kind::Text:
    case Kind::Dice:
      lay_out_texts(*cells, laid);
      break;
    case Kind::List:
      lay_out_lists(*cells, laid);
      break;
    case Kind::Record:
      lay_out_records(*cells, laid);
      break;
  }
  return laid;
}

// What an `ArrowSchema` or `ArrowArray` points to. A reader may move a child out and release it
// after its parent, so each has its own.
template <class Struct>
struct Private {
  explicit Private(size_t child_count) : children(child_count) {
    for (Struct& child : children) child_pointers.push_back(&child);
  }
  Private(const Private&) = delete;
  Private& operator=(const Private&) = delete;
  ~Private() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static void release(Struct* exported) {
    delete static_cast<Private*>(exported->private_data);
    exported->release = nullptr;
  }

  // Keeps the bytes alive.
  const void* hold(std::shared_ptr<const void> bytes) {
    return held.emplace_back(std::move(bytes)).get();
  }

  std::vector<Struct> children;
  std::vector<Struct*> child_pointers;
  std::vector<std::shared_ptr<const void>> held;
  std::vector<const void*> buffers;
};

ArrowSchema schema_of(const Laid& laid) {
  auto own = std::make_unique<Private<ArrowSchema>>(laid.children.size());
  std::ranges::transform(laid.children, own->children.begin(), schema_of);
  const auto held_text = [&](const std::string& text) {
    return static_cast<const char*>(own->hold(buffer_of(text)));
  };
  return {.format = held_text(laid.format),
          .name = held_text(laid.name),
          .metadata = laid.metadata.empty() ? nullptr : held_text(laid.metadata),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = std::ssize(laid.children),
          .children = own->child_pointers.data(),
          .dictionary = nullptr,
          .release = Private<ArrowSchema>::release,
          .private_data = own.release()};
}

ArrowArray array_of(const Laid& laid) {
  auto own = std::make_unique<Private<ArrowArray>>(laid.children.size());
  std::ranges::transform(laid.children, own->children.begin(), array_of);
  for (const auto& buffer : laid.buffers) own->buffers.push_back(own->hold(buffer));
  return {.length = static_cast<int64_t>(laid.length),
          .null_count = static_cast<int64_t>(laid.nulls),
          .offset = 0,
          .n_buffers = std::ssize(laid.buffers),
          .n_children = std::ssize(laid.children),
          .buffers = own->buffers.data(),
          .children = own->child_pointers.data(),
          .dictionary = nullptr,
          .release = Private<ArrowArray>::release,
          .private_data = own.release()};
}

}  // namespace

void to_arrow(const std::shared_ptr<const Columns>& columns, ArrowSchema& schema,
              ArrowArray& array) {
  Laid batch{.format = "+s", .length = columns->rows, .buffers = {nullptr}};
  for (size_t index = 0; index < columns->cells.size(); ++index) {
    const ResultColumn& heading = columns->headings[index];
    batch.children.push_back(lay_out({columns, &columns->cells[index]}, heading.name, heading.doc));
  }
  ArrowSchema made = schema_of(batch);
  try {
    array = array_of(batch);
  } catch (...) {
    made.release(&made);
    throw;
  }
  schema = made;
}

}  // namespace tare::columnar
