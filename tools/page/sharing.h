// The files that go into a copy for a teammate.
#pragma once

#include <string>
#include <vector>

#include "runtime/session/evaluation.h"

namespace tare::page {

struct SharedFile {
  std::string path;
  // From the nearest folder that holds them all, which tells nothing more of this computer.
  std::string shared_path;
};

// All that the rules read, with `rule_path` first. Throws `Error` if one cannot be read, or they
// are too large.
std::vector<SharedFile> files_to_share(const std::string& rule_path, Evaluation& evaluation,
                                       const FileAccess& files);

}  // namespace tare::page
