// Works out the version that a comparison starts from, which reads only its own data files.
#pragma once

#include <string>

#include "runtime/analysis/diff/snapshot.h"

namespace tare::diff {

void take_old_file(SnapshotPair& pair, const std::string& file, EvaluationOptions options);

// `allowed` is as for `CommitFiles`. Warns of each file that git does not hold.
void take_old_commit(SnapshotPair& pair, const std::string& file, const std::string& reference,
                     FileAccess allowed, EvaluationOptions options, Diagnostics& warnings);

}  // namespace tare::diff
