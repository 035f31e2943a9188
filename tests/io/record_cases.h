// Reads small files of records, and compares the columns or the messages.
#pragma once

#include <catch2/catch.hpp>

#include "fixtures.h"

namespace tare::test {

// A column's name is its `from:`.
inline TableSpec fields(std::string_view columns, const std::string& path = {}) {
  TableSpec spec = declare(columns);
  for (ColumnSpec& column : spec.columns) {
    column.header = column.name;
    // As in a rule file, the `?` of a list is that of its items.
    if (column.list) column.optional_items = std::exchange(column.optional, false);
  }
  if (!path.empty()) spec.options.path = path;
  return spec;
}

inline std::string read_path(const TableSpec& spec, const std::string& path,
                             const RowFilter& filter = {}) {
  Workers workers(1);
  return outcome(spec, [&] { return read_table_file(spec, path, filter, workers); });
}

struct Case {
  std::string text;
  std::string columns;
  std::string expected;
  std::string path = {};
};

inline void check_cases(const std::string& file, const std::vector<Case>& cases) {
  const Scratch scratch;
  for (const Case& one : cases) {
    INFO(one.text);
    put_file(file, one.text);
    CHECK(read_path(fields(one.columns, one.path), file) == one.expected);
  }
}

}  // namespace tare::test
