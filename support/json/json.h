// Writes JSON. Infinity is "inf" or "-inf", missing is null, and dice are text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/values/value.h"

namespace tare {

// On one line.
std::string to_json(const Value& value);
// For a file that people compare: a line for each field, and for each item of a field's list.
std::string to_json_lines(const Record& record);

// A value that has been written already, to be kept, compared or made part of another.
class JsonText {
 public:
  JsonText() = default;
  explicit JsonText(const Value& value) : text_(to_json(value)) {}

  const std::string& text() const { return text_; }
  bool operator==(const JsonText&) const = default;

 private:
  friend class JsonArray;
  friend class JsonObject;

  std::string text_ = "null";
};

class JsonObject {
 public:
  JsonObject& add(std::string_view name, const Value& value);
  JsonObject& add(std::string_view name, const JsonText& value);
  JsonText written() const;

 private:
  std::string fields_;
};

// Knows where each item is, so that a later array can take one without writing it again.
class JsonArray {
 public:
  // Makes room for `count` items, about as long as those of `like`.
  void reserve(size_t count, const JsonArray& like);
  void add(const Value& value);
  void add_from(const JsonArray& other, size_t item);

  size_t size() const { return starts_.size(); }
  JsonText written() const;

 private:
  void start_item();

  std::string items_;
  std::vector<size_t> starts_;
};

// Writes many objects that have the same names.
class JsonRows {
 public:
  void add_column(std::string_view name);
  // The next part of an array with an object on each line. It lasts until the next call.
  std::string_view row(std::span<const Value> values);
  std::string_view ending() const { return line_.empty() ? "[]\n" : "\n]\n"; }

 private:
  std::vector<std::string> names_;
  std::string line_;
};

}  // namespace tare
