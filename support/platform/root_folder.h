// Keeps the files that rules read inside one folder.
#pragma once

#include <string>
#include <vector>

#include "support/platform/file_access.h"

namespace tare::io {

// Refuses every path that leaves `folder`, in the same words whatever lies outside. The `named`
// files and patterns may be anywhere, but not even they lead out through a link in the folder.
// Any thread may ask. Throws `Error` if `folder` is not one.
FileAccess confined_to(const std::string& folder, const std::vector<std::string>& named);

}  // namespace tare::io
