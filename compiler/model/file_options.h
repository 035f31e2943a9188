// The options after a table's `from "file"`. Whatever is left out is found from the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics/source.h"

namespace tare {

struct FileOptions {
  struct Rows {
    int first = 1;
    int last = 1;
  };

  std::optional<std::string> sheet;
  std::optional<std::string> table;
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

// The place in a data file that holds a param's value: `cell`, or else the `path:` of the options.
struct ParamSource {
  std::string path;  // already joined to the rule file's folder
  Span span;
  FileOptions options;
  std::optional<std::string> cell;
};

}  // namespace tare
