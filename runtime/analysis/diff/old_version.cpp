// Loads a rule file as it is on disk, or as it was in a commit.
#include "runtime/analysis/diff/old_version.h"

#include <fmt/format.h>

#include <utility>

#include "runtime/analysis/diff/commit_files.h"
#include "support/text/wording.h"

namespace tare::diff {

void take_old_file(SnapshotPair& pair, const std::string& file, EvaluationOptions options) {
  options.data.clear();
  const std::shared_ptr<const Model> model = load_model(file, options.files);
  Evaluation evaluation(model, std::move(options));
  pair.take_old(evaluation);
}

void take_old_commit(SnapshotPair& pair, const std::string& file, const std::string& reference,
                     FileAccess allowed, EvaluationOptions options, Diagnostics& warnings) {
  CommitFiles commit(file, reference, std::move(allowed));
  options.files = commit.access();
  try {
    take_old_file(pair, file, std::move(options));
    for (const std::string& path : commit.outside()) {
      warnings.push_back(warning(
          fmt::format("`{}` is outside the git repository, so both versions read it as it is today",
                      printable(path))));
    }

  } catch (const Cancelled&) {
    throw;
  } catch (const Error& failure) {
    throw commit.in_commit(failure.diagnostics());
  }
}

}  // namespace tare::diff
