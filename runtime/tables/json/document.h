// A JSON file as a tree that keeps numbers as they were written, and where each value is.
#pragma once

#include <algorithm>
#include <deque>
#include <memory_resource>
#include <span>
#include <string>

#include "runtime/tables/table_spec.h"
#include "support/platform/file_bytes.h"

namespace tare::io::json {

enum class Dialect : uint8_t { OneValue, Lines };

// A field's name, and the form of it that headers are matched by.
using Name = std::pair<const std::string, std::string>;

struct Node {
  enum Kind : uint8_t { Null, Bool, Number, Text, Array, Object };

  Kind kind = Null;
  uint32_t line = 1;
  const Name* name = nullptr;   // of an object's member
  std::string_view text;        // of a plain value, without quotes and escapes
  std::span<const Node> items;  // a name may be repeated
  std::string_view written;     // the stretch of `Document::text` that is the whole value

  bool nested() const { return kind == Array || kind == Object; }
  bool is_object() const { return kind == Object; }
  bool holds_only_objects() const { return std::ranges::all_of(items, &Node::is_object); }
};

struct Document {
  // The values of JSON Lines become one array. Throws `Error` if the file is not JSON.
  Document(FileBytes& file, const TableSpec& spec, Dialect dialect);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::string name;   // what comes before the `:` of a place
  std::string title;  // how a sentence refers to it
  std::string text;   // decoded; its strings may still hold bytes that are not UTF-8
  // Holds the nodes, and the strings that had escapes.
  std::pmr::monotonic_buffer_resource memory;
  std::deque<Name> names;  // each one once
  Node root;
};

}  // namespace tare::io::json
