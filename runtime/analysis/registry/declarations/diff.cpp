// Declares `diff`: what changed since an old version, and what followed from it.
#include <array>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/diff_record.h"
#include "runtime/analysis/diff/old_version.h"
#include "runtime/analysis/records/diagnostics.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/registry/request.h"

namespace tare::registry {
namespace {

// With no other version named, it is the same rules and data with no knob set.
void take_old_version(diff::SnapshotPair& pair, Evaluation& evaluation, const Request& request,
                      Diagnostics& warnings) {
  const EvaluationOptions& options = evaluation.options();
  if (request.has("against")) {
    const std::string file =
        request.has("old") ? request.text("old") : evaluation.model().files.front()->source->name();
    return diff::take_old_commit(pair, file, request.text("against"), options.files, options,
                                 warnings);
  }
  if (request.has("old")) return diff::take_old_file(pair, request.text("old"), options);
  const std::unique_ptr<Evaluation> plain = evaluation.copy();
  plain->unset_all();
  pair.take_old(*plain);
}

Record run_diff(Evaluation& evaluation, const Request& request) {
  diff::SnapshotPair pair(evaluation);
  Diagnostics warnings;
  take_old_version(pair, evaluation, request, warnings);
  const diff::Diff changes = diff::compare(pair.before, pair.after, request.number("large"));
  List changed;
  size_t not_listed = 0;
  diff::each_change_record(changes, [&](Record change) {
    if (changed.size() < request.most_listed) {
      changed.emplace_back(std::move(change));
    } else {
      ++not_listed;
    }
  });
  Record result = diff::summary_record(changes, diff::margins_of(evaluation));
  result.insert(result.begin(), Field{"changed", std::move(changed)});
  if (not_listed > 0) result.push_back({"not_listed", records::count(not_listed)});
  result.push_back({"warnings", records::diagnostics_list(warnings)});
  return result;
}

constexpr auto kDiffOptions = std::to_array<Option>({
    {.name = "old",
     .value = "FILE",
     .help = "Compare with this rule file and its data",
     .example = "old/balance.tare",
     .as_word = "a rule file",
     .reads_files = true},
    {.name = "against",
     .value = "GIT_REF",
     .help = "Compare with the rules and data of a commit, branch or tag",
     .example = "HEAD",
     .reads_files = true},
    {.name = "large",
     .kind = OptionKind::Share,
     .value = "PERCENT",
     .help = "Mark any change of more than this (default: 10%)",
     .example = "25%",
     .usual = diff::kUsualLarge},
});

}  // namespace

extern constexpr Analysis kDiff = {
    .name = "diff",
    .summary = "Show what changed between two versions, and what followed",
    .options = kDiffOptions,
    .run = run_diff,
};

}  // namespace tare::registry
