// From a data file to a first rule file that runs: the work of `tare init`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/file_options.h"
#include "support/platform/file_access.h"

namespace tare::init {

// Types are chosen from this many rows, and then tried on all.
inline constexpr size_t kSampledRows = 10'000;

struct Request {
  std::string data_path;
  // Where the rules will be kept; without it, in the working folder.
  std::optional<std::string> rule_path;
  std::optional<std::string> table_name;
  // `sheet` or `path`, to pick one of several tables, and `encoding`.
  FileOptions options;
  // A host may supply the file from memory.
  FileAccess files;
};

// What became of a workbook's formulas.
struct FormulaReport {
  // A column or a lone formula that was not carried over.
  struct Left {
    std::string name;
    std::string cell;  // "Units!F2"
    size_t cells = 0;
    std::string reason;
  };

  size_t carried = 0;
  size_t total = 0;
  std::vector<Left> left;

  // "carried 24 of 25 formula cells"
  std::string summary() const;
};

struct Starter {
  std::string text;
  // Guesses that the designer should know of. The text has them as comments.
  std::vector<std::string> notes;
  FormulaReport formulas;
};

// Writes no file. Throws `Error` if the data cannot be read or holds no table.
Starter make_starter(const Request& request);

}  // namespace tare::init
