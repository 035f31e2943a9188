// Opens only regular files, and notices one that changes while it is read.
#include "support/platform/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/paths.h"
#include "support/platform/streams.h"
#include "support/platform/system_error.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

constexpr std::string_view kLfsPointer = "version https://git-lfs.";
constexpr size_t kLongestLfsPointer = 1024;
constexpr size_t kMostNeighbours = 2'000;

FileVersion version_of(const FileStatus& status) {
  return {status.identity, status.size, status.modified.time_since_epoch().count(),
          status.modified_nanoseconds};
}

// To the host, a look around the folder is the pattern `*`, of which only one match is used.
std::optional<std::string> nearest_file(const DataFile& file) {
  const std::filesystem::path path = file.path;
  const auto ask = [&](const std::string& name) {
    return DataFile(path_text(path.parent_path() / name), file.access).answer;
  };
  if (file.answer.other_path) return {};
  const FileAnswer folder = ask("*");
  if (folder.refusal || folder.other_path || folder.contents) return {};
  std::vector<std::string> names;
  std::error_code failure;
  std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".",
                                            failure);
  for (; !failure && entry != end(entry) && names.size() < kMostNeighbours;
       entry.increment(failure)) {
    if (entry->path().filename() != path.filename())
      names.push_back(path_text(entry->path().filename()));
  }
  std::ranges::sort(names);
  std::optional<std::string> nearest = nearest_name(path.filename().string(), names);
  if (nearest && ask(*nearest).refusal) return {};
  return nearest;
}

Diagnostic cannot_open(const DataFile& file, const std::string& title, std::error_code code) {
  if (code != std::errc::no_such_file_or_directory)
    return cannot_read(title, system_cause(code.value()));
  Diagnostic problem = error(fmt::format("there is no file {}", title));
  if (const auto nearest = nearest_file(file)) {
    problem.suggest(fmt::format("did you mean `{}`?", printable(*nearest)));
  }
  return problem;
}

Diagnostic not_a_file(const std::string& title, std::filesystem::file_status status) {
  if (is_directory(status))
    return cannot_read(title, "it is a folder").suggest("name a file inside it");
  if (is_socket(status)) return cannot_read(title, "it is a socket, not a file");
  return cannot_read(title,
                     is_fifo(status) ? "it is a pipe, not a file" : "it is a device, not a file")
      .offer(Hint::Kind::PipeData);
}

}  // namespace

bool FileVersion::operator==(const FileVersion& other) const {
  if (contents && other.contents) return contents == other.contents || *contents == *other.contents;
  return contents == other.contents && identity == other.identity && size == other.size &&
         modified_seconds == other.modified_seconds &&
         modified_nanoseconds == other.modified_nanoseconds;
}

FileVersion version_now(const DataFile& file) {
  if (file.answer.refusal || file.answer.contents) return {.contents = file.answer.contents};
  const std::optional<FileStatus> status = file_status(file.location());
  return status ? version_of(*status) : FileVersion{};
}

std::string line_place(const std::string& file, uint64_t line) {
  return fmt::format("{}:{}", file, line);
}

Diagnostic cannot_read(const std::string& title, std::string_view cause) {
  return error(fmt::format("cannot read {}: {}", title, cause));
}

FileBytes::FileBytes(const DataFile& file, Span declared)
    : name_(file.path == "-" ? "standard input" : file.path),
      title_(file.path == "-" ? name_ : fmt::format("`{}`", printable(file.path))) {
  open_file(file, declared);
  if (size() > kLongestLfsPointer || !text(0, size()).starts_with(kLfsPointer)) return;
  throw Error(cannot_read(title_, "it is only a Git LFS pointer, which stands in for the real file")
                  .at(declared)
                  .suggest("fetch the real one with `git lfs pull`"));
}

void FileBytes::open_file(const DataFile& file, Span declared) {
  if (file.answer.refusal) {
    throw Error(cannot_read(title_, refusal_cause(*file.answer.refusal)).at(declared));
  }
  if (file.answer.contents) {
    memory_ = version_.contents = file.answer.contents;
    return;
  }
  const std::string& path = file.location();
  std::error_code failure;
  if (path == "-" && !file.answer.other_path) {
    replace(read_standard_input(failure));
    if (failure) throw Error(cannot_read(title_, system_cause(failure.value())));
    version_.contents = memory_;
    return;
  }
  // Merely opening a pipe or a device can wait for ever, so it is looked at first.
  const std::filesystem::file_status kind = std::filesystem::status(path, failure);
  if (failure) throw Error(cannot_open(file, title_, failure).at(declared));
  if (!is_regular_file(kind)) throw Error(not_a_file(title_, kind).at(declared));
  file_.emplace(path, failure);
  if (failure) throw Error(cannot_open(file, title_, failure).at(declared));
  const std::optional<FileStatus> status = file_->status();
  if (!status) fail_as_changed();
  version_ = version_of(*status);
}

void FileBytes::read(uint64_t offset, std::span<char> into) const {
  if (memory_) {
    memory_->copy(into.data(), into.size(), offset);
    return;
  }
  while (!into.empty()) {
    std::error_code failure;
    const size_t count = file_->read_some(offset, into, failure);
    if (failure) throw Error(cannot_read(title_, system_cause(failure.value())));
    if (count == 0) fail_as_changed();

    offset += count;
    into = into.subspan(count);
  }
}

std::string FileBytes::text(uint64_t offset, uint64_t most) const {
  std::string bytes(std::min(most, size() - offset), '\0');
  read(offset, bytes);
  return bytes;
}

void FileBytes::replace(std::string bytes) {
  memory_ = std::make_shared<const std::string>(std::move(bytes));
}

void FileBytes::require_unchanged() const {
  const std::optional<FileStatus> status = file_ ? file_->status() : std::nullopt;
  if (status && version_of(*status) != version_) fail_as_changed();
}

void FileBytes::fail_as_changed() const {
  throw Error(error(fmt::format("{} changed while it was being read", title_))
                  .suggest("run again once it has been saved"));
}

}  // namespace tare::io
