// What the commands that write a table share: where it goes, and in which format.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/session/evaluation.h"
#include "runtime/tables/write_table.h"
#include "support/platform/output_file.h"
#include "tools/command/options/command.h"

namespace tare::cli {

inline constexpr Option kOutputOption = {
    .name = "--output",
    .brief = "-o",
    .value = "PATH",
    .help = "The file to write (default: `-`, standard output)"};
inline constexpr Option kRawOption = {
    .name = "--raw", .help = "Put no `'` before text that a spreadsheet would take for a formula"};

struct TableOutput {
  std::string path;
  WriteOptions options;

  bool is_standard_output() const { return path == "-"; }
  // Throws `Error` if the rules read the file, or would once it is there.
  OutputFile open(Evaluation& evaluation) const;
  // Says so, if the rows went to a file.
  void note_written(int64_t rows, Console& console) const;
};

// From `--output`, `--format` and `--raw`. Throws `Error` if they make no sense together.
TableOutput table_output(const Arguments& arguments, const std::string& table_name);

}  // namespace tare::cli
