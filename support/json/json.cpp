// Appends to one string, so that a long list costs no copy for each item.
#include "support/json/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "support/text/utf8.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

constexpr std::string_view kComma = ", ";

void append_text(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  out += '"';
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  while (!text.empty()) {
    if (const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin(); plain > 0) {
      out += text.substr(0, plain);
      text.remove_prefix(plain);
      continue;
    }
    const char letter = text.front();
    const utf8::Character character = utf8::first(text);
    if (letter == '"' || letter == '\\' || static_cast<uint8_t>(letter) < ' ') {
      const size_t escape = kEscaped.find(letter);
      out += escape == std::string_view::npos ? fmt::format("\\u{:04x}", int{letter})
                                              : fmt::format("\\{}", kEscapes[escape]);
    } else {
      out += character.is_text() ? text.substr(0, character.bytes) : "\ufffd";
    }
    text.remove_prefix(character.bytes);
  }
  out += '"';
}

void append_name(std::string& out, std::string_view name) {
  append_text(out, name);
  out += ": ";
}

// Calls `append(index)` for each of `count` parts, between the two `brackets`.
template <class Append>
void append_parts(std::string& out, std::string_view brackets, size_t count, Append append) {
  out += brackets.front();
  for (size_t index = 0; index < count; ++index) {
    if (index > 0) out += kComma;
    append(index);
  }
  out += brackets.back();
}

void append_json(std::string& out, const Value& value) {
  if (value.is<double>() && std::isfinite(value.as<double>())) {
    out += exact_number(value.as<double>());
  } else if (value.is<double>() && std::isinf(value.as<double>())) {
    out += value.as<double>() > 0 ? "\"inf\"" : "\"-inf\"";
  } else if (value.is<bool>()) {
    out += value.as<bool>() ? "true" : "false";
  } else if (value.is<std::string>()) {
    append_text(out, value.as<std::string>());
  } else if (value.is<Dice>()) {
    append_text(out, exact_dice(value.as<Dice>()));
  } else if (value.is<List>()) {
    const List& items = value.as<List>();
    append_parts(out, "[]", items.size(), [&](size_t item) { append_json(out, items[item]); });
  } else if (value.is<Record>()) {
    const Record& fields = value.as<Record>();
    append_parts(out, "{}", fields.size(), [&](size_t field) {
      append_name(out, fields[field].name);
      append_json(out, fields[field].value);
    });
  } else {
    out += "null";
  }
}

}  // namespace

std::string to_json(const Value& value) {
  std::string json;
  append_json(json, value);
  return json;
}

std::string to_json_lines(const Record& record) {
  std::string json = "{";
  for (const Field& field : record) {
    json += &field == &record.front() ? "\n  " : ",\n  ";
    append_name(json, field.name);
    const auto* items = std::get_if<List>(&field.value);
    if (items == nullptr) {
      append_json(json, field.value);
      continue;
    }
    json += '[';
    for (const Value& item : *items) {
      json += &item == &items->front() ? "\n    " : ",\n    ";
      append_json(json, item);
    }
    json += "\n  ]";
  }
  json += "\n}\n";
  return json;
}

JsonObject& JsonObject::add(std::string_view name, const Value& value) {
  return add(name, JsonText(value));
}

JsonObject& JsonObject::add(std::string_view name, const JsonText& value) {
  if (!fields_.empty()) fields_ += kComma;
  append_name(fields_, name);
  fields_ += value.text_;
  return *this;
}

JsonText JsonObject::written() const {
  JsonText json;
  json.text_ = fmt::format("{{{}}}", fields_);
  return json;
}

void JsonArray::reserve(size_t count, const JsonArray& like) {
  items_.reserve(like.items_.size());
  starts_.reserve(count);
}

void JsonArray::start_item() {
  if (!starts_.empty()) items_ += kComma;
  starts_.push_back(items_.size());
}

void JsonArray::add(const Value& value) {
  start_item();
  append_json(items_, value);
}

void JsonArray::add_from(const JsonArray& other, size_t item) {
  const size_t start = other.starts_[item];
  const size_t end =
      item + 1 < other.size() ? other.starts_[item + 1] - kComma.size() : other.items_.size();
  start_item();
  items_.append(other.items_, start, end - start);
}

JsonText JsonArray::written() const {
  JsonText json;
  json.text_ = fmt::format("[{}]", items_);
  return json;
}

void JsonRows::add_column(std::string_view name) { append_name(names_.emplace_back(), name); }

std::string_view JsonRows::row(std::span<const Value> values) {
  line_ = line_.empty() ? "[\n  " : ",\n  ";
  append_parts(line_, "{}", names_.size(), [&](size_t column) {
    line_ += names_[column];
    append_json(line_, values[column]);
  });
  return line_;
}

}  // namespace tare
