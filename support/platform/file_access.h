// A host's say over every file that a rule file reads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace tare {

// With nothing set, the file is read as usual.
struct FileAnswer {
  std::optional<std::string> refusal;  // the reason, which may be empty
  std::optional<std::string> other_path;
  std::shared_ptr<const std::string> contents;
  // Why it may only be read.
  std::optional<std::string> write_refusal;
};

// Asked before a file is read or looked at; for a pattern, about the pattern and then about each
// match. It is called only on the thread that asked for the work. An empty one allows everything.
using FileAccess = std::function<FileAnswer(const std::string& path)>;

}  // namespace tare
