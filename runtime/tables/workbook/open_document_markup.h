// What the reader and the editor of an `.ods` file must take the same way.
#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/tables/workbook/xml.h"
#include "support/text/strings.h"

namespace tare::io {

// The count in that attribute, from 1 to `most`.
inline size_t repeats_in(const XmlAttributes& attributes, std::string_view name, size_t most) {
  return std::clamp<size_t>(parse_count(attributes[name]).value_or(1), 1, most);
}

// A cell that a merged one covers still takes up its column.
inline bool is_cell_element(std::string_view name) {
  return name == "table-cell" || name == "covered-table-cell";
}

// Of a cell's `value-type`.
inline bool is_number_type(std::string_view type) {
  return type == "float" || type == "percentage" || type == "currency";
}

}  // namespace tare::io
