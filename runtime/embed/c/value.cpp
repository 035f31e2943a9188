// Reads a `tare_value`. Handles for its parts, and its texts, are made when first asked for.
#include <tare.h>

#include <cmath>
#include <deque>
#include <string>
#include <variant>

#include "runtime/analysis/records/fields.h"
#include "runtime/embed/c/guard.h"
#include "runtime/tables/write_table.h"
#include "support/values/value_text.h"

namespace tare::capi {
namespace {

template <class T>
const T* held(const tare_value* value) {
  return value != nullptr ? std::get_if<T>(&value->value) : nullptr;
}

std::deque<tare_value> parts_of(const tare_value* whole) {
  std::deque<tare_value> parts;
  if (const auto* items = held<List>(whole)) {
    for (const Value& item : *items) parts.emplace_back(&item, &whole->format);
  } else {
    for (const Field& field : *held<Record>(whole)) parts.emplace_back(&field.value, &field.format);
  }
  return parts;
}

// Null if there is no memory for it.
template <class T, class Make>
const T* made(const Lazy<T>& part, const Make& make) noexcept {
  try {
    return &part.get(make);
  } catch (...) {
    return nullptr;
  }
}

template <class Write>
const char* written(const Lazy<std::string>& part, const Write& write) noexcept {
  const std::string* text = made(part, [&] {
    std::string result;
    on_large_stack([&] { result = write(); });
    return result;
  });
  return text != nullptr ? text->c_str() : nullptr;
}

}  // namespace
}  // namespace tare::capi

using tare::capi::held;

tare_kind tare_value_kind(const tare_value* value) {
  if (held<double>(value) != nullptr) return TARE_NUMBER;
  if (held<bool>(value) != nullptr) return TARE_BOOL;
  if (held<std::string>(value) != nullptr) return TARE_TEXT;
  if (held<tare::Dice>(value) != nullptr) return TARE_DICE;
  if (held<tare::List>(value) != nullptr) return TARE_LIST;
  return held<tare::Record>(value) != nullptr ? TARE_RECORD : TARE_MISSING;
}

double tare_value_number(const tare_value* value) {
  const auto* number = held<double>(value);
  return number != nullptr ? *number : std::nan("");
}

int tare_value_bool(const tare_value* value) {
  const auto* truth = held<bool>(value);
  return truth != nullptr && *truth ? 1 : 0;
}

const char* tare_value_text(const tare_value* value, size_t* size) {
  const char* text = nullptr;
  size_t bytes = 0;
  if (const auto* own = held<std::string>(value)) {
    text = own->c_str();
    bytes = own->size();
  } else if (const auto* dice = held<tare::Dice>(value)) {
    text = tare::capi::written(value->dice_text, [&] { return tare::show_dice(*dice); });
    if (text != nullptr) bytes = std::char_traits<char>::length(text);
  }
  if (size != nullptr) *size = bytes;
  return text;
}

const char* tare_value_measure(const tare_value* value) {
  if (value == nullptr) return nullptr;
  const tare_kind kind = tare_value_kind(value);
  return kind == TARE_NUMBER || kind == TARE_DICE ? tare::records::measure_name(value->format) : "";
}

size_t tare_value_size(const tare_value* value) {
  if (const auto* items = held<tare::List>(value)) return items->size();
  const auto* fields = held<tare::Record>(value);
  return fields != nullptr ? fields->size() : 0;
}

const tare_value* tare_value_item(const tare_value* value, size_t index) {
  if (index >= tare_value_size(value)) return nullptr;
  const auto* parts = tare::capi::made(value->items, [&] { return tare::capi::parts_of(value); });
  return parts != nullptr ? &(*parts)[index] : nullptr;
}

const char* tare_value_field_name(const tare_value* record, size_t index) {
  const auto* fields = held<tare::Record>(record);
  return fields != nullptr && index < fields->size() ? (*fields)[index].name.c_str() : nullptr;
}

const tare_value* tare_value_field(const tare_value* record, const char* name) {
  const auto* fields = held<tare::Record>(record);
  if (fields == nullptr || name == nullptr) return nullptr;
  for (size_t index = 0; index < fields->size(); ++index) {
    if ((*fields)[index].name == name) return tare_value_item(record, index);
  }
  return nullptr;
}

const char* tare_value_json(const tare_value* value) {
  if (value == nullptr) return nullptr;
  return tare::capi::written(value->json, [&] { return tare::to_json(value->value); });
}

const char* tare_value_shown(const tare_value* value) {
  if (value == nullptr) return nullptr;
  return tare::capi::written(value->shown,
                             [&] { return tare::show_value(value->value, value->format); });
}

void tare_value_free(tare_value* value) { delete value; }
