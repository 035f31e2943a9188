// What the plain values of a tree mean, in each syntax's own spellings.
#pragma once

#include <vector>

#include "runtime/tables/tree/document.h"

namespace tare::io::tree {

// Text without its backslash escapes: JSON's, and Godot's `\U`. Any other letter after a backslash
// is itself. Half a surrogate pair comes out as bytes that are not UTF-8.
std::string unescaped(std::string_view text);

// What YAML takes a value without quotes for. `no` and `007` are text.
Node::Kind kind_of_bare_yaml(std::string_view text);

// A plain value as a cell of numbers would hold it. Numbers get `mark` as their decimal mark.
std::string plain_cell(const Node& value, char mark);
// Whether a number surely needs no `plain_cell`.
inline bool is_spelt_as_cell(std::string_view number, char mark) {
  for (const char letter : number) {
    if ((letter < '0' || letter > '9') && letter != '-' && (letter != '.' || mark != '.'))
      return false;
  }
  return true;
}
// A list of plain values, written as a cell would hold it.
std::string list_cell(const std::vector<const Node*>& items, char mark);

// Unity writes a list of whole numbers or of bools as one run of hexadecimal bytes. This is how
// many each item has, or 0 if the value is not such a run.
size_t packed_item_bytes(const Node& value, CellKind kind);
std::vector<std::string> unpacked_items(std::string_view run, size_t item_bytes);

}  // namespace tare::io::tree
