// A baseline as a file: JSON with a version, and one failure a line.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/baseline/baseline.h"
#include "support/platform/file_access.h"

namespace tare::baseline {

// Throws `Error` if it is missing, damaged, not a baseline or of a newer version.
Baseline read_baseline(const std::string& path, const FileAccess& files);

// Writes it whole or not at all. Throws `Error` rather than replace anything but a baseline.
void write_baseline(const std::string& path, const Baseline& baseline,
                    std::span<const std::string> inputs);

}  // namespace tare::baseline
