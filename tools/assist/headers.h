// The headers of a table's data, and which of them its columns read.
#pragma once

#include "tools/assist/knowledge.h"

namespace tare::assist {

struct DataColumn {
  std::string header;
  std::vector<std::string> cells;  // its first ones that are not blank
  bool has_blanks = false;
  bool declared = false;
};

// From the rows written in place, or the first rows of its file. None if that cannot be read.
std::vector<DataColumn> data_columns(const Knowledge& knowledge, const Table& table);

const syntax::Option* find_option(const syntax::Options& options, std::string_view name);

// The cell above rows written in place that the column reads by its own name; null if none.
const syntax::Name* written_header(const syntax::Table& table, const syntax::Binding& column);

}  // namespace tare::assist
