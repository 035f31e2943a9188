// Keeps what the disk held at the drop, so that a later save there is never overwritten.
#include "tools/page/dropped_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "tools/assist/assist.h"
#include "tools/page/drafts.h"

namespace tare::page {
namespace {

Error broken_drop() {
  return Error(error("the file did not arrive whole").suggest("drop it again"));
}

}  // namespace

FileAccess DroppedFiles::files() const {
  return [this](const std::string& path) {
    FileAnswer answer = on_disk_ ? on_disk_(path) : FileAnswer();
    const std::lock_guard lock(mutex_);
    if (answer.refusal || placed_.empty()) return answer;
    if (const auto found = placed_.find(assist::identity_of(path)); found != placed_.end())
      answer.contents = found->second.after;
    return answer;
  };
}

std::vector<std::string> DroppedFiles::paths() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> all;
  for (const auto& [identity, file] : placed_) all.push_back(file.path);
  return all;
}

void DroppedFiles::receive(const std::string& name, uint64_t offset, std::string_view bytes) {
  if (offset == 0) {
    arriving_name_ = name;
    arriving_.clear();
  }
  if (name != arriving_name_ || offset != arriving_.size()) throw broken_drop();
  uint64_t held = offset + bytes.size();
  for (const auto& [identity, file] : placed_) held += file.after->size();
  if (held > kMostMegabytesOfFiles << 20) {
    arriving_name_.clear();
    arriving_ = std::string();
    throw Error(error(fmt::format("the page holds at most {} MB of files that are not saved",
                                  kMostMegabytesOfFiles))
                    .suggest("put the file beside the rules, and name it in a `table`"));
  }
  arriving_ += bytes;
}

std::shared_ptr<const std::string> DroppedFiles::bytes_on_disk(const std::string& path) const {
  const io::DataFile file(path, on_disk_);
  std::error_code ignored;
  if (!may_write_ || !std::filesystem::exists(file.location(), ignored)) return nullptr;
  return std::make_shared<const std::string>(whole_file(file));
}

std::string DroppedFiles::free_path(const std::string& wanted,
                                    const std::vector<std::string>& taken) const {
  const std::filesystem::path first = wanted;
  std::string path = wanted;
  for (int count = 2;; ++count) {
    const std::string identity = assist::identity_of(path);
    const auto is_it = [&](const std::string& other) {
      return assist::identity_of(other) == identity;
    };
    if (std::ranges::none_of(taken, is_it)) {
      // It may have been dragged from that very place.
      const std::shared_ptr<const std::string> there = bytes_on_disk(path);
      if (!there || *there == arriving_) return path;
    }
    path = path_text(first.parent_path() / fmt::format("{}_{}{}", first.stem().string(), count,
                                                       first.extension().string()));
  }
}

void DroppedFiles::place(const std::string& name, const std::string& path) {
  if (name != std::exchange(arriving_name_, {})) throw broken_drop();
  apply::NewFile file{path, io::DataFile(path, on_disk_).location(), bytes_on_disk(path),
                      std::make_shared<const std::string>(std::exchange(arriving_, {}))};
  forget(path);
  const std::lock_guard lock(mutex_);
  if (!file.before || *file.before != *file.after)
    placed_[assist::identity_of(path)] = std::move(file);
}

void DroppedFiles::forget(const std::string& path) {
  const std::lock_guard lock(mutex_);
  placed_.erase(assist::identity_of(path));
}

void DroppedFiles::clear() {
  const std::lock_guard lock(mutex_);
  placed_.clear();
}

void DroppedFiles::add_to(std::vector<apply::NewFile>& files) const {
  for (const auto& entry : placed_) {
    apply::NewFile file = entry.second;
    const FileAnswer answer = io::DataFile(file.path, on_disk_).answer;
    if (const auto& reason = answer.refusal ? answer.refusal : answer.write_refusal)
      throw Error(error(fmt::format("cannot write `{}`: {}", printable(file.path), *reason)));
    std::erase_if(files, [&](const apply::NewFile& later) {
      if (assist::identity_of(later.path) != entry.first) return false;
      file.after = later.after;
      return true;
    });
    files.push_back(std::move(file));
  }
}

}  // namespace tare::page
