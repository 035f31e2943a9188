// Works out the version that a comparison starts from, which reads only its own data files.
#pragma once

#include <string>

#include "runtime/analysis/diff/snapshot.h"

namespace tare::diff {

Snapshot snapshot_of_file(const std::string& file, EvaluationOptions options);

// `allowed` is as for `CommitFiles`. Warns of each file that git does not hold.
Snapshot snapshot_of_commit(const std::string& file, const std::string& reference,
                            FileAccess allowed, EvaluationOptions options, Diagnostics& warnings);

}  // namespace tare::diff
