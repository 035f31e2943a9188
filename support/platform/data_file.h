// A data file as a rule file names it, with what the host has said about it.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/diagnostics/source.h"
#include "support/platform/file_access.h"

namespace tare::io {

struct DataFile {
  // A file that no host has a say over.
  DataFile(std::string name) : path(std::move(name)) {}  // NOLINT(*explicit*)
  DataFile(const char* name) : path(name) {}             // NOLINT(*explicit*)
  // Asks the host.
  DataFile(std::string name, FileAccess files);

  // Where it is on disk.
  const std::string& location() const { return answer.other_path ? *answer.other_path : path; }

  // What messages call it, which also gives its format.
  std::string path;
  FileAccess access;
  FileAnswer answer;
};

// The file, or those that a pattern matches. Throws `Error` if a pattern matches none.
std::vector<DataFile> data_files(const std::string& path, const FileAccess& files, Span declared);

// The cause in "cannot read FILE: CAUSE", given the refusal: itself, unless it is empty.
std::string refusal_cause(const std::string& reason);

}  // namespace tare::io
