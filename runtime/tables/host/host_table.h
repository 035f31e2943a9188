// A host's own rows, which a declared table can be read from in place of a file.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/tables/host/host_array.h"

namespace tare {

class HostTable {
 public:
  struct Column {
    std::string name;
    bool lists = false;
    // It says that it holds percentages, as a table from Tare does, so that 1.5 is 150%.
    bool percentages = false;
    // What it holds, such as "dates", if no table can read that.
    std::string unreadable;
  };

  struct Chunk {
    size_t rows = 0;
    // Rows in which every cell is missing.
    io::Gaps gaps;
    std::vector<io::HostArray> arrays;  // one for each column
  };

  std::vector<Column> columns;
  std::vector<Chunk> chunks;
  // Keeps alive what the arrays point to.
  std::shared_ptr<const void> owner;
};

}  // namespace tare
