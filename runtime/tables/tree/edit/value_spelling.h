// Spells a new value in a document's syntax.
#pragma once

#include "runtime/tables/edit/cell_edit.h"
#include "runtime/tables/tree/document.h"

namespace tare::io::tree {

// What is to stand for `old`, a plain value that is `Null` if there was none, in the manner that
// `old` shows. XML's text is escaped, but has no tags or quotes. A list is written on one line.
// Throws `Error` if the syntax has no such value.
std::string spelled_in(const Document& document, const Node& old, const Value& value,
                       const CellEdit& edit);

// The name of a field, in quotes if it needs them.
std::string spelled_name(const Document& document, std::string_view name);

}  // namespace tare::io::tree
