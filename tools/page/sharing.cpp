// Follows no link, so that each file is still where the rules look for it.
#include "tools/page/sharing.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/model/model.h"
#include "support/platform/file_bytes.h"
#include "support/platform/paths.h"
#include "tools/page/drafts.h"

namespace tare::page {
namespace {

std::filesystem::path whole_path(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

}  // namespace

std::vector<SharedFile> files_to_share(const std::string& rule_path, Evaluation& evaluation,
                                       const FileAccess& files) {
  evaluation.load();
  std::vector<std::string> paths = evaluation.input_files();
  for (const Definition& param : evaluation.model().params) {
    if (param.source) paths.push_back(param.source->path);
  }
  paths.insert(paths.begin(), rule_path);
  std::vector<SharedFile> shared;
  std::set<std::filesystem::path> seen;
  std::filesystem::path top = whole_path(rule_path).parent_path();
  uint64_t total = 0;
  for (const std::string& path : paths) {
    const io::DataFile file(path, files);
    const std::filesystem::path whole = whole_path(path);
    std::error_code ignored;
    // The standard library is on no disk.
    if (!file.answer.contents && !std::filesystem::is_regular_file(file.location(), ignored))
      continue;
    if (!seen.insert(whole).second) continue;
    shared.push_back({.path = path});
    total += io::FileBytes(file, {}).size();
    while (top.has_relative_path() && std::ranges::mismatch(top, whole).in1 != top.end())
      top = top.parent_path();
  }
  if (total > kMostMegabytesOfFiles << 20)
    throw Error(
        error(fmt::format("a working copy holds at most {} MB of files", kMostMegabytesOfFiles)));
  for (SharedFile& file : shared)
    file.shared_path = path_text(whole_path(file.path).lexically_proximate(top));
  return shared;
}

}  // namespace tare::page
