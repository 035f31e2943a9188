// A JSON file as a tree that keeps numbers as they were written, and each value's line.
#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/io/delimited/file_bytes.h"
#include "runtime/io/table_spec.h"

namespace tare::io::json {

enum class Dialect : uint8_t { OneValue, Lines };

// A field's name, and the form of it that headers are matched by.
using Name = std::pair<const std::string, std::string>;

struct Node {
  enum Kind : uint8_t { Null, Bool, Number, Text, Array, Object };

  Kind kind = Null;
  uint32_t line = 1;
  const Name* name = nullptr;  // of an object's member
  std::string text;
  std::vector<Node> items;  // a name may be repeated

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
  std::unordered_map<std::string, std::string> names;
  Node root;
};

}  // namespace tare::io::json
