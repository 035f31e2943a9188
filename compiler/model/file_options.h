// The options after a table's `from "file"`. Whatever is left out is found from the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tare {

struct FileOptions {
  struct Rows {
    int first = 1;
    int last = 1;
  };

  std::optional<std::string> sheet;
  std::optional<std::string> cells;
  std::optional<Rows> header;
  int skip = 0;
  std::optional<std::string> comment;
  std::vector<std::string> missing;
  bool transpose = false;
  bool grid = false;
  std::optional<std::string> path;
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<std::string> encoding;
  std::optional<std::string> format;
};

}  // namespace tare
