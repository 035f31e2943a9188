// A file is kept when it is first asked about, and only once the host has allowed it.
#include "runtime/session/live/kept_files.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "compiler/model/model.h"
#include "support/platform/glob.h"

namespace tare {
namespace {

// A `where` on a larger file is there to save memory.
constexpr uintmax_t kLargestKept = uintmax_t{64} << 20;

using KeptBytes = std::shared_ptr<const std::string>;

// Null if it is better left to the reader, which says what is wrong.
KeptBytes bytes_to_keep(const std::string& path) {
  std::error_code problem;
  const uintmax_t size = std::filesystem::file_size(path, problem);
  if (problem || size > kLargestKept) return nullptr;
  std::string bytes(size, '\0');
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes)) ||
      file.peek() != std::ifstream::traits_type::eof())
    return nullptr;
  return std::make_shared<const std::string>(std::move(bytes));
}

struct KeptFiles {
  std::mutex mutex;
  // Null for a pattern, and for a file that has not been read.
  std::map<std::string, KeptBytes> bytes;

  KeptBytes of(const std::string& path, const std::string& location) {
    const std::lock_guard lock(mutex);
    const auto kept = bytes.find(path);
    if (kept == bytes.end()) return nullptr;
    if (!kept->second) kept->second = bytes_to_keep(location);
    if (!kept->second) {
      for (const std::string& match : io::matching_files(location)) bytes.try_emplace(match);
    }
    return kept->second;
  }
};

}  // namespace

FileAccess keeping_filtered_files(const Model& model, const EvaluationOptions& options) {
  const auto kept = std::make_shared<KeptFiles>();
  for (const Table& table : model.tables) {
    if (!table.filter) continue;
    const auto other = options.data.find(table.name);
    const std::string& path = other == options.data.end() ? table.path : other->second;
    if (path != "-") kept->bytes.try_emplace(path);
  }
  return [kept, files = options.files](const std::string& path) {
    FileAnswer answer = files ? files(path) : FileAnswer();
    if (!answer.refusal && !answer.contents)
      answer.contents = kept->of(path, answer.other_path.value_or(path));
    return answer;
  };
}

}  // namespace tare
