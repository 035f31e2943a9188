// Matches one name of a file against a pattern.
#pragma once

#include <string>

namespace tare::io {

// `*`, `?` and `[...]` stand for whole letters, but not for a leading `.`. There is no escape.
bool name_matches(const std::string& pattern, const std::string& name);

}  // namespace tare::io
