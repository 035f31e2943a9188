// Keeps the bytes of the files that an evaluation may read twice, so that it sees one version.
#pragma once

#include "runtime/session/evaluation.h"

namespace tare {

// Answers as `options.files` does. A table with a `where` is read again when a param changes, by
// which time its file may be broken, so each such file is given as it was the first time.
FileAccess keeping_filtered_files(const Model& model, const EvaluationOptions& options);

}  // namespace tare
