// An import ends with a file's name and a quote, which is far quicker to find than to parse.
#include "tools/lsp/importers.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "support/diagnostics/limits.h"
#include "support/platform/paths.h"

namespace tare::lsp {
namespace {

namespace fs = std::filesystem;

void add_rule_files_in(const fs::path& folder, bool deep, std::set<std::string>& found) {
  std::error_code problem;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    const std::string name = entry->path().filename().string();
    if (name.ends_with(".tare") && entry->is_regular_file(ignored) &&
        entry->file_size(ignored) <= limits::kSourceBytes) {
      found.insert(path_text(entry->path()));
    } else if (deep && !name.starts_with('.') && name != "node_modules" &&
               !entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      add_rule_files_in(entry->path(), deep, found);
    }
  }
}

}  // namespace

std::string current_text(const std::string& path, const FileAccess& files) {
  const FileAnswer answer = files(path);
  if (answer.refusal) return {};
  if (answer.contents) return *answer.contents;
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void add_rule_files_near(const std::string& file, std::set<std::string>& found) {
  const fs::path folder = fs::path(file).parent_path();
  add_rule_files_in(folder, false, found);
  add_rule_files_in(folder.parent_path(), false, found);
}

void add_rule_files_under(const std::string& folder, std::set<std::string>& found) {
  add_rule_files_in(folder, true, found);
}

std::vector<std::string> possible_importers(const std::string& file,
                                            const std::set<std::string>& candidates,
                                            const FileAccess& files) {
  std::map<std::string, std::string> unmatched;
  for (const std::string& path : candidates) {
    if (path != file) unmatched.emplace(path, current_text(path, files));
  }
  std::vector<std::string> found = {file};
  for (size_t next = 0; next < found.size(); ++next) {
    const std::string mention = fs::path(found[next]).filename().string() + '"';
    std::erase_if(unmatched, [&](const auto& candidate) {
      const bool mentions = candidate.second.find(mention) != std::string::npos;
      if (mentions) found.push_back(candidate.first);
      return mentions;
    });
  }
  found.erase(found.begin());
  return found;
}

}  // namespace tare::lsp
