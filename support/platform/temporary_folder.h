// A private folder that goes with all that it holds, even on Ctrl-C.
#pragma once

#include <filesystem>
#include <string_view>

#include "support/platform/unfinished.h"

namespace tare::io {

class TemporaryFolder {
 public:
  // Throws `Error`, which says that it was for `purpose`.
  explicit TemporaryFolder(std::string_view purpose);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Unfinished unfinished_;
};

}  // namespace tare::io
