// Asks the host about a path before anything on disk is looked at.
#include "support/platform/data_file.h"

#include "support/platform/glob.h"

namespace tare::io {

DataFile::DataFile(std::string name, FileAccess files)
    : path(std::move(name)), access(std::move(files)) {
  if (access) answer = access(path);
}

std::vector<DataFile> data_files(const std::string& path, const FileAccess& files, Span declared) {
  const DataFile whole(path, files);
  if (whole.answer.refusal || whole.answer.contents) return {whole};
  const std::vector<std::string> matches = require_matching_files(whole.location(), declared, path);
  if (matches.size() == 1 && matches.front() == whole.location()) return {whole};
  std::vector<DataFile> found;
  found.reserve(matches.size());
  for (const std::string& match : matches) found.emplace_back(match, files);
  return found;
}

std::string refusal_cause(const std::string& reason) {
  return reason.empty() ? "the program that runs these rules does not allow it" : reason;
}

}  // namespace tare::io
