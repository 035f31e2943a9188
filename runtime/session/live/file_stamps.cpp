// A stamp is text that differs whenever reading the file again might give something else.
#include "runtime/session/live/file_stamps.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <ranges>
#include <sstream>
#include <utility>
#include <vector>

#include "support/platform/files.h"
#include "support/platform/glob.h"

namespace tare {
namespace {

// A file's clock ticks as seldom as this, so a second save within it can leave the times alone.
constexpr std::chrono::seconds kCoarsestTick{2};
// A larger file takes longer than the usual tick to write.
constexpr uint64_t kLargestHashed = uint64_t{4} << 20;

struct Stamp {
  std::string outside;
  // Only while the file is so new that its times prove nothing.
  std::optional<size_t> contents;
};

size_t hash_of_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(std::filesystem::path(path), std::ios::binary).rdbuf();
  return std::hash<std::string_view>()(bytes.view());
}

Stamp stamp_of_pattern(const std::string& pattern, const std::string& overlooked) {
  std::vector<std::string> matches = io::matching_files(pattern);
  std::erase_if(matches, [&](const std::string& match) {
    std::error_code ignored;
    return !overlooked.empty() && std::filesystem::equivalent(match, overlooked, ignored);
  });
  return {fmt::format("matches {}", fmt::join(matches, "\n"))};
}

Stamp stamp_of_path(const std::string& path, const std::string& overlooked) {
  const std::optional<io::FileStatus> status = io::file_status(path);
  if (!status) return stamp_of_pattern(path, overlooked);
  Stamp stamp{fmt::format("{} {} {} {}.{} {}.{}", path, status->identity, status->size,
                          status->modified.time_since_epoch().count(), status->modified_nanoseconds,
                          status->changed.time_since_epoch().count(), status->changed_nanoseconds)};
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (status->is_regular && status->size <= kLargestHashed &&
      now - status->changed <= kCoarsestTick)
    stamp.contents = hash_of_file(path);
  return stamp;
}

Stamp stamp_of(const std::string& path, const FileAnswer& answer, const std::string& overlooked) {
  if (answer.refusal) return {"refused"};
  if (answer.contents) return {fmt::format("given {}", std::hash<std::string>()(*answer.contents))};
  return stamp_of_path(answer.other_path.value_or(path), overlooked);
}

}  // namespace

struct FileStamps::Record {
  FileAccess files;
  std::string overlooked;
  std::mutex mutex;
  std::map<std::string, Stamp> stamps;

  FileAnswer ask(const std::string& path) const { return files ? files(path) : FileAnswer(); }

  std::vector<std::string> paths() {
    const std::lock_guard lock(mutex);
    const auto keys = std::views::keys(stamps);
    return {keys.begin(), keys.end()};
  }

  // The host is asked with no lock held, since it may use another evaluation of the same model.
  bool has_changed(const std::string& path) {
    const FileAnswer answer = ask(path);
    const std::lock_guard lock(mutex);
    Stamp& before = stamps.at(path);
    const Stamp now = stamp_of(path, answer, overlooked);
    if (now.outside != before.outside) return true;
    if (!before.contents) return false;
    if (now.contents) return now.contents != before.contents;
    if (hash_of_file(answer.other_path.value_or(path)) != before.contents) return true;
    before = now;
    return false;
  }
};

FileStamps::FileStamps(FileAccess files) : record_(std::make_shared<Record>()) {
  record_->files = std::move(files);
}

FileAccess FileStamps::recorder() const {
  return [record = record_](const std::string& path) {
    FileAnswer answer = record->ask(path);
    const std::lock_guard lock(record->mutex);
    if (path != "-" && !record->stamps.contains(path))
      record->stamps.emplace(path, stamp_of(path, answer, record->overlooked));
    return answer;
  };
}

FileStamps FileStamps::renewed() const {
  FileStamps now(record_->files);
  now.overlook(record_->overlooked);
  std::ranges::for_each(record_->paths(), now.recorder());
  return now;
}

void FileStamps::overlook(std::string path) { record_->overlooked = std::move(path); }

bool FileStamps::any_changed() const {
  return std::ranges::any_of(record_->paths(),
                             [&](const std::string& path) { return record_->has_changed(path); });
}

}  // namespace tare
